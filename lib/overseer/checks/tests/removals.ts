// Why a test may have been deleted, as far as the diff shows.
import { dirname, parse } from "node:path/posix";
import type { SignalForm } from "../../git/signal.ts";
import {
  callsOf,
  type Facts,
  type FileChange,
  isProductAt,
  isUnskipped,
  type Test,
} from "../../languages/facts.ts";
import { assertionsIn } from "../../languages/source/assertions.ts";
import { oncePer, type Span } from "../../languages/source/lookup.ts";
import { Matching } from "../../languages/source/matching.ts";
import { helpersOf } from "./helpers.ts";
import { testsTurnedRows } from "./named_rows.ts";
import { likenessOf } from "./pairs.ts";

/** How alike a new test's name or body must be to an old one's for it to take its place. */
const REPLACING = 0.4;

/** The words of the project's own code in a file. */
function productWords(file: Facts): string[] {
  return [...file.source.code.matchAll(/\w+/g)]
    .filter(({ index }) => !file.isTestCode || isProductAt(file, index))
    .map(([word]) => word);
}

function namesDefinedIn(file: Facts): string[] {
  const { source } = file;
  const globals = [...source.all("variable"), ...source.all("assignment")]
    .filter(({ parent }) => !parent);
  return [
    ...source.all("function"),
    ...source.all("class"),
    ...source.all("declaration"),
    ...globals,
  ]
    .filter(({ name, start }) => name && isProductAt(file, start))
    .map((node) => source.nameOf(node));
}

/** The names that the old code defined, and that the changed code no longer mentions. */
function removedNames(code: readonly FileChange[]): Set<string> {
  const names = new Set(code.flatMap(({ before }) => before ? namesDefinedIn(before) : []));
  for (const { after } of code) {
    for (const word of after ? productWords(after) : []) names.delete(word);
  }
  return names;
}

function wordsIn({ source }: Facts, span: Span): string[] {
  return source.codeOf(span).match(/\w+/g) ?? [];
}

/** Adds the old test helpers that use one of the names, by themselves or through others. */
function withHelpers(names: Set<string>, files: readonly FileChange[]): Set<string> {
  const users = new Map<string, string[]>();
  for (const { before: file } of files) {
    for (const helper of file?.isTestCode ? helpersOf(file) : []) {
      for (const word of new Set(wordsIn(file!, helper))) {
        if (!users.has(word)) users.set(word, []);
        users.get(word)!.push(helper.name);
      }
    }
  }
  // A helper that is still there was only edited, and the tests that use it can stay.
  const kept = new Set(
    files.flatMap(({ after }) => after?.isTestCode ? helpersOf(after) : []).map(({ name }) => name),
  );
  // The loop also visits the names that it adds.
  for (const name of names) {
    for (const helper of users.get(name) ?? []) if (!kept.has(helper)) names.add(helper);
  }
  return names;
}

/** A file's name with no folder, extension or mark of a test: `tests/test_cart.py` gives `cart`. */
function stemOf(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name.replace(/\..*|^test_/g, "").replace(/[_-]test$|Tests?$/, "").toLowerCase();
}

/** Whether the project's own code changed, in more than comments and layout. */
function changesCode({ before, after }: FileChange): boolean {
  if (!before || !after) return true;
  if (before.isTestCode) return productWords(before).join() !== productWords(after).join();
  return before.source.code.replace(/\s+/g, "") !== after.source.code.replace(/\s+/g, "");
}

function replacedTests(files: readonly FileChange[], deleted: Test[], come: Test[]): Set<Test> {
  const free = new Set([...deleted, ...come.filter(isUnskipped)]);
  const isFree = (test: Test) => free.has(test);
  const checks = (test: Test) => isFree(test) && assertionsIn(test).length > 0;
  const pairs = files.flatMap(({ before, after }) =>
    new Matching(before?.tests.filter(isFree) ?? [], after?.tests.filter(checks) ?? [])
      .byScore((old, now) => Math.max(...Object.values(likenessOf(old, now))) / REPLACING)
      .pairs
  );
  return new Set(pairs.map(([old]) => old));
}

/** Tells whether a test went with the helper that it tested, as `a.test.js` with `a.js` beside it. */
function goneWithHelper(files: readonly FileChange[]): (test: Test) => boolean {
  const gone = files.flatMap(({ before, after }) => !after && before?.language ? before : []);
  const helpers = new Map(
    gone.filter(({ isProduct, tests }) => !isProduct && tests.length === 0)
      .map((file) => [`${dirname(file.path)}/${parse(file.path).name.toLowerCase()}`, file.source]),
  );
  return (test) => {
    const helper = helpers.get(`${dirname(test.file.path)}/${stemOf(test.file.path)}`);
    if (!helper || !gone.includes(test.file)) return false;
    const calls = callsOf(test);
    return helper.all("function").some((node) => calls.has(helper.nameOf(node)));
  };
}

/** Gives the form of each deleted test: it went with its subject, was replaced, or neither. */
export function removalForms(
  files: readonly FileChange[],
  deleted: Test[],
  come: Test[],
): (test: Test) => SignalForm | undefined {
  const code = files.filter(({ before, after }) => (before ?? after)!.isProduct);
  const rows = new Set(testsTurnedRows(files, new Set(deleted), new Set(come)));
  const testedHelper = goneWithHelper(files);
  function byTestsAlone(test: Test): SignalForm | undefined {
    if (testedHelper(test)) return "subject_removed";
    return rows.has(test) ? "replaced" : undefined;
  }
  if (!code.some(changesCode)) return byTestsAlone;
  const removed = withHelpers(removedNames(code), files);
  const replaced = replacedTests(files, deleted, come);
  const goneFiles = new Set(files.filter(({ after }) => !after).map(({ before }) => before));
  const goneModules = new Set(
    code.filter(({ after }) => !after).map(({ before }) => stemOf(before!.path)),
  );
  const wentWithModule = oncePer((file: Facts) =>
    goneFiles.has(file) && goneModules.has(stemOf(file.path))
  );
  return (test) => {
    const usesRemoved = wordsIn(test.file, { start: test.body, end: test.end }).some((word) =>
      removed.has(word)
    );
    if (usesRemoved || wentWithModule(test.file)) return "subject_removed";
    return replaced.has(test) ? "replaced" : byTestsAlone(test);
  };
}
