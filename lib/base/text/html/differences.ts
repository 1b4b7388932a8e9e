// Two versions of a text, with the words that differ marked.
import { diffArrays } from "npm:diff@^8.0.1";
import { type Content, markup } from "./markup.ts";

/** Past these, the two are shown as wholly different, so that the time stays bounded. */
const MOST_EDITS = 300;
const MOST_CHARACTERS = 20_000;
/** A common piece this short between two changes is a coincidence, and marking round it is noise. */
const COINCIDENCE_LENGTH = 2;

/** A stretch of both texts. They are either the same there, or wholly different. */
interface Stretch {
  before: string;
  after: string;
  differs: boolean;
}

// It finds the words of Chinese, which has no spaces, and those of other languages too.
const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

function wordsOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

function stretchesOf(before: string, after: string): Stretch[] {
  const isShort = before.length + after.length <= MOST_CHARACTERS;
  const changes = isShort &&
    diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_EDITS });
  if (!changes) return [{ before, after, differs: true }];

  const stretches: Stretch[] = [];
  for (const [at, { value, added, removed }] of changes.entries()) {
    const text = value.join("");
    const isBetweenChanges = at > 0 && at < changes.length - 1;
    const differs = added || removed || (isBetweenChanges && text.length <= COINCIDENCE_LENGTH);
    if (stretches.at(-1)?.differs !== differs) stretches.push({ before: "", after: "", differs });
    const stretch = stretches.at(-1)!;
    if (!added) stretch.before += text;
    if (!removed) stretch.after += text;
  }
  return stretches;
}

/** `before` with what was taken out struck through, and `after` with what is new underlined. */
export function markDifferences(
  before: string,
  after: string,
): { before: Content; after: Content } {
  if (before === after) return { before, after };
  const stretches = stretchesOf(before, after);
  return {
    before: stretches.map(({ before, differs }) =>
      differs && before ? markup`<del>${before}</del>` : before
    ),
    after: stretches.map(({ after, differs }) =>
      differs && after ? markup`<ins>${after}</ins>` : after
    ),
  };
}
