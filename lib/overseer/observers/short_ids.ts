// The short ids by which a person waives a signal or a finding.
import { digestOf } from "../../base/digest.ts";

const LENGTH = 10;

/** Whether a text has the form of an id. */
export function isShortId(text: string): boolean {
  return text.length === LENGTH && /^[0-9a-f]+$/.test(text);
}

/**
 * Gives a function that makes an id from what something concerns.
 * Twins are numbered, so that a waiver of one never covers a second.
 */
export function shortIds(): (...concern: unknown[]) => string {
  const twins = new Map<string, number>();
  return (...concern) => {
    const digest = digestOf(concern);
    const earlier = twins.get(digest) ?? 0;
    twins.set(digest, earlier + 1);
    return digestOf(digest, earlier).slice(0, LENGTH);
  };
}
