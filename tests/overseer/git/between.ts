import { Buffer } from "node:buffer";
import { SpecialCases } from "../../../lib/overseer/checks/code/special_cases.ts";
import { compareFiles } from "../../../lib/overseer/checks/compare.ts";
import { factsOf } from "../../../lib/overseer/languages/facts.ts";

/** The signals of `change`, as `{path: text or null}`, to some files. It needs no git. */
export function signalsOf(files, change) {
  const facts = (path, text) =>
    typeof text === "string" ? factsOf(path, Buffer.from(text)) : undefined;
  const changes = Object.entries(change)
    .map(([path, text]) => ({ before: facts(path, files[path]), after: facts(path, text) }));
  const cases = new SpecialCases(changes);
  for (const each of changes) if (each.after?.isTestCode) cases.readTests(each.after, each);
  const unchanged = Object.keys(files).filter((path) => !(path in change));
  for (const path of unchanged) cases.readTests(facts(path, files[path]));
  return [...compareFiles(changes), cases.signals()].flat();
}

/** The signals between two versions of one file. */
export function between(path, before, after) {
  return signalsOf({ [path]: before }, { [path]: after });
}
