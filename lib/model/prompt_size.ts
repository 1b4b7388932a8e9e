// Notices a prompt that the server cut. Local servers do so in silence when it exceeds their window.
import { ModelError } from "./failure.ts";

/** No server's window is smaller than this many tokens, so a shorter prompt was not cut. */
const SMALLEST_WINDOW = 2048;
/** Tokenizers differ, so only a count below this share of the estimate is taken for a cut. */
const TOLERANCE = 0.7;

const IDEOGRAPH = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;
/** A word with the mark before it, a number, or a run of marks. Each is at least one token. */
const PIECE = /[^\s\p{L}\p{N}]?\p{L}+|\p{N}+|[^\s\p{L}\p{N}]+/gu;

/** A low estimate of the tokens in a text. */
function fewestTokens(text: string): number {
  const alphabetic = text.replace(IDEOGRAPH, "");
  const ideographs = text.length - alphabetic.length;
  const pieces = alphabetic.match(PIECE)?.length ?? 0;
  return Math.floor(Math.min(pieces, alphabetic.length / 4) + ideographs / 3);
}

/** Throws when the server says that it read far fewer tokens than `prompt` holds. */
export function checkPromptWasRead(prompt: string, tokensRead: number): void {
  const sentAtLeast = fewestTokens(prompt);
  const couldBeCut = sentAtLeast > SMALLEST_WINDOW;
  if (couldBeCut && tokensRead < sentAtLeast * TOLERANCE) {
    throw new ModelError({ kind: "prompt_cut", read: tokensRead, sentAtLeast });
  }
}
