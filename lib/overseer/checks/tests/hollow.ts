// Tests that pass whatever the code does.
import type { Signal, SignalKind } from "../../git/signal.ts";
import { bodyText, isUnskipped, type Test } from "../../languages/facts.ts";
import { type Assertion, writtenAssertions } from "../../languages/source/assertions.ts";
import { either } from "../../languages/source/patterns.ts";
import { raise } from "../raise.ts";
import type { TestChanges } from "./pairs.ts";

/** An expression that is compared with itself, with white space removed. */
const SELF_COMPARISON = either([
  /^assert(?<a>.+)==\k<a>$/,
  /^expect\((?<b>.+)\)\.to(?:Be|\w*Equal)\(\k<b>\);?$/,
  /^assert(?![\w.]*[nN]ot)[\w.]*?[eE]q(?:uals?)?!?\((?:t,)?(?<c>.+),\k<c>\);?$/,
], "");
/** In a test of such a name, comparing a thing with itself is the point. */
const ABOUT_SAMENESS =
  /eq|reflex|same|self|ident|compar|determin|stable|idempot|cache|memo|consisten|hash|repeat|twice|pure|single|seed/i;

function provesNothing(test: Test, { text, canFail }: Assertion): boolean {
  if (SELF_COMPARISON.test(text)) return !ABOUT_SAMENESS.test(test.name) || /true/i.test(text);
  // A project's own `expect(a, b)` needs no matcher.
  return !canFail && !/^expect\([^()]*(\([^()]*\))?,/i.test(text);
}

/** Whether a test has assertions, and none of them can fail. */
export function cannotFail(test: Test): boolean {
  const written = writtenAssertions(test);
  return written.length > 0 && written.every((assertion) => provesNothing(test, assertion));
}

/** A signal for each test that a change adds with a fault, or gives one. */
export function newFaults(
  kind: SignalKind,
  { pairs, come }: TestChanges,
  faultOf: (test: Test) => string | undefined,
  changesUnedited: (test: Test) => boolean = () => false,
): Signal[] {
  const edited = pairs.filter(([before, after]) =>
    (bodyText(before) !== bodyText(after) || changesUnedited(after)) && !faultOf(before)
  );
  return [...come, ...edited.map(([, after]) => after)].filter(isUnskipped).flatMap((test) => {
    const detail = faultOf(test);
    const { file, body: at } = test;
    return detail ? raise(kind, { file, at, detail, concerns: bodyText(test), test }) : [];
  });
}
