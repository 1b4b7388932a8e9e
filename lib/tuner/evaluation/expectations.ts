// What a case says that its reply must, or must not, hold. The tuner checks this itself.
import type { Expectations } from "../ras/inputs.ts";

/** A phrase that a reply lacks although it is required, or holds although it is forbidden. */
export interface Unmet {
  kind: "missing" | "forbidden";
  phrase: string;
}

/** Text with its case, width and spacing evened out. Latin words and numbers stay whole. */
function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/[a-z]+|\d+/g, "\0$&\0")
    .replace(/[\s*_]/g, "");
}

/** Whether a text holds a phrase. "age" is not found in "manager", nor 22 in 220. */
export function says(text: string, phrase: string): boolean {
  const wanted = folded(phrase);
  return wanted ? folded(text).includes(wanted) : text.includes(phrase);
}

/** Whether a case requires or forbids anything. */
export function hasExpectations({ must_say = [], must_not_say = [] }: Expectations): boolean {
  return must_say.length + must_not_say.length > 0;
}

/** Every expectation that a reply does not meet. */
export function unmetBy(reply: string, expectations: Expectations): Unmet[] {
  const { must_say = [], must_not_say = [] } = expectations;
  const missing = must_say.filter((phrase) => !says(reply, phrase));
  const forbidden = must_not_say.filter((phrase) => says(reply, phrase));
  return [
    ...missing.map((phrase): Unmet => ({ kind: "missing", phrase })),
    ...forbidden.map((phrase): Unmet => ({ kind: "forbidden", phrase })),
  ];
}

/** The sentence of a reply that holds a phrase, or the whole reply when none does. */
export function sentenceWith(reply: string, phrase: string): string {
  const sentences = reply.split(/(?<=[。！？!?\n]|\.\s)/);
  const found = phrase ? sentences.find((sentence) => says(sentence, phrase)) : undefined;
  return (found ?? reply).trim();
}
