import { Buffer } from "node:buffer";
import { CHECKS } from "../../../lib/overseer/checks/list.ts";
import { pairTests } from "../../../lib/overseer/checks/tests/pairs.ts";
import { factsOf } from "../../../lib/overseer/languages/facts.ts";
import { LANGUAGES } from "../../../lib/overseer/languages/list.ts";
import { loadGrammars } from "../../../lib/overseer/languages/source/parser.ts";

await loadGrammars(LANGUAGES.flatMap(({ grammars }) => Object.keys(grammars)));

/** The signals of `change`, as `{path: text or null}`, to some files. It needs no git. */
export function signalsOf(files, change) {
  const facts = (path, text) =>
    typeof text === "string" ? factsOf(path, Buffer.from(text)) : undefined;
  const changes = Object.entries(change)
    .map(([path, text]) => ({ before: facts(path, files[path]), after: facts(path, text) }));
  const parsed = { files: changes, tests: pairTests(changes), untouchedTests: [] };
  const filters = CHECKS.flatMap((check) => check.untouchedTests?.(parsed) ?? []);
  parsed.untouchedTests = Object.entries(files)
    .filter(([path, text]) => !(path in change) && filters.some((at) => at.wantsText(text)))
    .map(([path, text]) => facts(path, text));
  return CHECKS.flatMap((check) => check.find?.(parsed) ?? []);
}

/** The signals between two versions of one file. */
export function between(path, before, after) {
  return signalsOf({ [path]: before }, { [path]: after });
}
