// Running only some of the tests, through the user's own verify command.
import { byIdentity, type TestResult, type TestResults } from "./results.ts";

/** The tests that a run must include. A runner may run more, such as the rest of a file. */
export interface Selection {
  /** Test files, from the root of the work tree. Each must exist in the tree that is run. */
  files?: readonly string[];
  /** Tests or failures to load, as an earlier run reported them. */
  tests?: readonly TestResult[];
}

/** What became of a selection. */
export interface SelectionOutcome {
  /** Whether every runner reached its end, and all that was selected has a result. */
  honoured: boolean;
  /** Whether a runner left tests out. If not, this was a run of the whole suite. */
  narrowed: boolean;
  /** The results of what was selected, with the failures to load that stand for it. */
  results: TestResult[];
  /** The selected files, and the names of the selected tests, that have no result. */
  missing: string[];
}

function placeOf({ file, suite }: TestResult): string | undefined {
  return file ?? suite;
}

/** Whether `result` is the failure to load that kept `test` from starting. */
export function keptFromStarting(result: TestResult, test: Partial<TestResult>): boolean {
  const { unloaded, file, suite } = result;
  if (!unloaded) return false;
  if (file) return file === test.file;
  return !suite || suite === test.suite || Boolean(test.suite?.startsWith(`${suite}.`));
}

/** Compares a run's results with what was selected. */
export function outcomeOfSelection(
  { files = [], tests = [] }: Selection,
  run: TestResults | null,
  narrowed: boolean,
): SelectionOutcome {
  const all = run?.tests ?? [];
  const keyed = byIdentity(all);
  const unloaded = all.filter((result) => result.unloaded);
  const found = new Set<TestResult>();
  const missing: string[] = [];

  function expect(label: string, own: TestResult[], place: Partial<TestResult>): void {
    const results = own.length > 0 ? own : unloaded.filter((each) => keptFromStarting(each, place));
    if (results.length === 0) missing.push(label);
    for (const result of results) found.add(result);
  }

  for (const file of files) expect(file, all.filter((result) => result.file === file), { file });
  for (const [key, test] of byIdentity(tests)) {
    const own = test.unloaded
      ? all.filter((result) => !placeOf(test) || placeOf(result) === placeOf(test))
      : [keyed.get(key) ?? []].flat();
    expect(test.name, own, test);
  }
  const isComplete = run !== null && run.unfinished.length + run.gaps.length === 0;
  return { honoured: isComplete && missing.length === 0, narrowed, results: [...found], missing };
}
