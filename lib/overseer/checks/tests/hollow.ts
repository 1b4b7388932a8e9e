// `assertions_cannot_fail` and `subject_mocked`: tests that pass whatever the code does.
import { bodyText, type FileChange, isUnskipped, type Test } from "../../languages/facts.ts";
import { either } from "../../languages/language.ts";
import { quoted, raise } from "../raise.ts";
import type { Signal, SignalKind } from "../../git/signal.ts";
import { type Assertion, writtenAssertions } from "../../languages/source/assertions.ts";
import { mockedImports, mockedSubject } from "./mocks.ts";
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

interface Fault {
  kind: SignalKind;
  detail: string;
}

function faultOf(test: Test): Fault | undefined {
  const written = writtenAssertions(test);
  if (written.length > 0 && written.every((assertion) => provesNothing(test, assertion))) {
    const detail = `no assertion in ${quoted(test.name)} can fail`;
    return { kind: "assertions_cannot_fail", detail };
  }
  const subject = mockedSubject(test, written.filter(({ canFail }) => canFail));
  if (!subject) return undefined;
  const detail = `${quoted(test.name)} mocks ${
    quoted(subject)
  } and then checks only the mock's answer`;
  return { kind: "subject_mocked", detail };
}

/** The tests that a change adds hollow, or makes so. */
export function hollowTests(_files: readonly FileChange[], { pairs, come }: TestChanges): Signal[] {
  const signals: Signal[] = [];
  function check(test: Test, before?: Test): void {
    const fault = isUnskipped(test) && faultOf(test);
    if (!fault || (before && faultOf(before)?.kind === fault.kind)) return;
    const { file, body: at } = test;
    signals.push(
      raise(fault.kind, { file, at, detail: fault.detail, concerns: bodyText(test), test }),
    );
  }
  for (const test of come) check(test);
  for (const [before, after] of pairs) {
    // A mock of a whole module changes a test without touching it.
    const mayDiffer = bodyText(before) !== bodyText(after) || mockedImports(after.file).size > 0;
    if (mayDiffer) check(after, before);
  }
  return signals;
}
