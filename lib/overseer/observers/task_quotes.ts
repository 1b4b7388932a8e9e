// Whether a Role's quote is really what the person wrote.

/** An ideograph, a word or number, or a sign such as `<` that changes the meaning. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}])+|[<>=+]/gu;
const ELLIPSIS = /\[?(?:\.{3}|…)\]?/;

/** Case, spacing, punctuation and Markdown are set aside, because models retype them. */
function tokensOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().replace(/^\s*>+/gm, "").match(TOKEN) ?? [];
}

const spaced = (tokens: readonly string[]): string => ` ${tokens.join(" ")} `;

/**
 * Gives a function that says whether a quote is whole words of `task`, in their order.
 * An ellipsis may stand for words that were left out. One word alone could be found in any task,
 * so it counts only where it is a whole line, such as the answer "yes".
 */
export function quotesTask(task: string): (quote: string) => boolean {
  const text = spaced(tokensOf(task));
  const lines = new Set(task.split("\n").map((line) => tokensOf(line).join(" ")));
  return (quote) => {
    const whole = tokensOf(quote);
    if (whole.length === 0) return false;
    if (whole.length === 1) return lines.has(whole[0]!);
    if (text.includes(spaced(whole))) return true;

    let from = 0;
    for (const piece of quote.split(ELLIPSIS).map(tokensOf).filter(({ length }) => length > 0)) {
      const at = piece.length > 1 ? text.indexOf(spaced(piece), from) : -1;
      if (at < 0) return false;
      from = at + spaced(piece).length - 1;
    }
    return true;
  };
}
