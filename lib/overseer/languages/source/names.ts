// The names that a file defines and calls.
import { lastAtOrBefore, oncePer } from "./lookup.ts";
import type { Masked } from "./mask.ts";

/** A function, method or class, by where its definition starts. */
export interface Definition {
  name: string;
  start: number;
}

const NOT_A_NAME = String.raw`(?!(?:if|for|while|switch|catch|return|function|match|assert)\b)`;
const DEFINITION = new RegExp(
  [
    String.raw`\b(?:function\*?|def|func(?: \([^)\n]{0,200}\))?|fn|class|struct|enum)\s+(\w+)`,
    String.raw`\b(\w+) = (?:async )?(?:function\b|(?:\w+|\([^()]{0,300}\)[^=\n]{0,80}) ?=>)`,
    // A method of JavaScript or Java: a name, its parameters, and a block.
    String.raw`(?<![\w.])${NOT_A_NAME}(\w+)\([^()]{0,300}\)(?:(?::| throws)[^{;=\n]{1,80})? ?\{`,
  ].join("|"),
  "g",
);

const CALL = /\b[A-Za-z_]\w*(?=!?\()/g;
const KEYWORD =
  /^(if|for|while|switch|catch|return|function|func|async|await|assert|in|not|and|or)$/;

/** A file's definitions, in order. */
export const definitionsOf: (source: Masked) => Definition[] = oncePer(({ code }) =>
  [...code.matchAll(DEFINITION)].map((found) => (
    { name: (found[1] ?? found[2] ?? found[3])!, start: found.index }
  ))
);

/** The last definition that starts before `at`, which most often is the one that holds it. */
export function definitionAt(source: Masked, at: number): Definition | undefined {
  const definitions = definitionsOf(source);
  return definitions[lastAtOrBefore(definitions, at, ({ start }) => start)];
}

/** The names that some masked code calls. */
export function callsIn(code: string): Set<string> {
  return new Set(code.match(CALL)?.filter((name) => !KEYWORD.test(name)));
}
