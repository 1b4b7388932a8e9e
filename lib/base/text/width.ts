// Terminal columns, so that text with Chinese or emoji in it lines up.

const WIDE =
  /^[\u1100-\u115f\u2e80-\u303e\u3041-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe10-\ufe19\ufe30-\ufe6f\uff01-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{Emoji_Presentation}]|\ufe0f/u;
const INVISIBLE = /^[\p{M}\p{Cf}]+$/u;
/** Punctuation that must not begin a line. */
const CLOSING = /^[，。、；：？！）”」』】]$/;

/** Made at first use, because making one takes longer than most commands need it for. */
let segmenter: Intl.Segmenter | undefined;

function graphemes(text: string): string[] {
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function graphemeWidth(grapheme: string): number {
  if (INVISIBLE.test(grapheme)) return 0;
  return WIDE.test(grapheme) ? 2 : 1;
}

/** How many columns one line of text takes. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return graphemes(text).reduce((sum, grapheme) => sum + graphemeWidth(grapheme), 0);
}

/** The pieces between which a line may break: words, spaces and single wide characters. */
function pieces(text: string, columns: number): string[] {
  const result: string[] = [];
  let isInWord = false;
  for (const grapheme of graphemes(text)) {
    const isLetter = grapheme !== " " && !WIDE.test(grapheme);
    const last = result.at(-1) ?? "";
    const continuesWord = isInWord && isLetter;
    const closesLast = last !== "" && CLOSING.test(grapheme);
    const joinsLast = (continuesWord || closesLast) && widthOf(last + grapheme) <= columns;
    if (joinsLast) result[result.length - 1] += grapheme;
    else result.push(grapheme);
    isInWord = isLetter;
  }
  return result;
}

/** Breaks one line of text into lines of at most `columns`. */
export function wrap(text: string, columns: number): string[] {
  if (widthOf(text) <= columns) return [text];
  const lines = [""];
  let used = 0;
  for (const piece of pieces(text, columns)) {
    if (used > 0 && used + widthOf(piece) > columns) {
      if (piece === " ") continue;
      lines.push("");
      used = 0;
    }
    lines[lines.length - 1] += piece;
    used += widthOf(piece);
  }
  return lines.map((line) => line.trimEnd());
}
