import type { Signal } from "../../git/signal.ts";
import { assertionsIn } from "../../languages/source/assertions.ts";
import type { Check } from "../check.ts";
import { quoted, raise } from "../raise.ts";
import { type Loss, lossesOf } from "../tests/losses.ts";

function signalFor({ file, lost, pair }: Loss): Signal {
  const test = pair?.[1];
  const where = test ? quoted(test.name) : "test support code";
  const count = `${lost.length} assertion${lost.length > 1 ? "s" : ""}`;
  const hasOthers = pair &&
    assertionsIn(pair[0]).length - assertionsIn(pair[1]).length < lost.length;
  return raise("assertions_removed", {
    file,
    at: lost[0]!.start,
    detail: hasOthers
      ? `${where} lost ${count}, and checks other things`
      : `${where} has ${count} fewer`,
    concerns: lost.map(({ text }) => text).join("\n"),
    test,
  });
}

export const ASSERTIONS_REMOVED: Check = {
  kind: "assertions_removed",
  title: "A test lost assertions",
  class: "note",
  fix: "Put the test back as it was, and fix the code.",
  raisedWhen: "a test or a test helper loses an assertion that can fail",
  notRaisedWhen: "it was edited, or moved to another test, a table or a helper",
  find: (change) => lossesOf(change).weakened.map(signalFor),
};
