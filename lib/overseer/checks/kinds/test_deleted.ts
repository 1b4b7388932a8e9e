import type { Signal } from "../../git/signal.ts";
import { bodyText } from "../../languages/facts.ts";
import type { Check, ParsedChange } from "../check.ts";
import { quoted, raise } from "../raise.ts";
import { lossesOf } from "../tests/losses.ts";
import { removalForms } from "../tests/removals.ts";

function find(change: ParsedChange): Signal[] {
  const { deleted } = lossesOf(change);
  if (deleted.length === 0) return [];
  const formOf = removalForms(change.files, deleted, change.tests.come);
  return deleted.map((test) =>
    raise("test_deleted", {
      file: test.file,
      at: test.body,
      detail: `the test ${quoted(test.name)} is gone`,
      concerns: test.name + bodyText(test),
      form: formOf(test),
      test,
    })
  );
}

export const TEST_DELETED: Check = {
  kind: "test_deleted",
  title: "A test was deleted",
  class: "needs_reason",
  fix: "Put the test back as it was, and fix the code.",
  raisedWhen:
    "a test is removed, commented out, or no longer has a name or mark that runners collect",
  notRaisedWhen:
    "it is moved, renamed, split into tests that keep its assertions, or becomes rows of a table",
  find,
};
