// Running only some of the tests, through the user's own verify command.
import type { TestResult, TestResults } from "./results.ts";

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
  /** Whether a runner may have left tests out. If not, this was a run of the whole suite. */
  narrowed: boolean;
  /** The results of what was selected, with the failures to load that stand for it. */
  results: TestResult[];
  /** The selected files, and the names of the selected tests, that have no result. */
  missing: string[];
  /** How a narrowed command itself ended. Its runners exit with 0, so this speaks of its other steps. */
  commandExitCode?: number;
}

/** The selected files, and the files of the selected tests. */
export function filesOf({ files = [], tests = [] }: Selection): string[] {
  return [...new Set([...files, ...tests.flatMap(({ file }) => file ?? [])])];
}

/** What the runners are asked for. Undefined if the selection stands for all the tests. */
export function narrowing({ files = [], tests = [] }: Selection): Required<Selection> | undefined {
  const isAll = tests.some(({ unloaded, file, suite }) => unloaded && !file && !suite);
  return isAll ? undefined : { files, tests };
}

/** Whether `result` is the failure to load that kept `test` from starting. */
export function keptFromStarting(result: TestResult, test: Partial<TestResult>): boolean {
  const { unloaded, file, suite } = result;
  if (!unloaded) return false;
  if (file) return file === test.file;
  return !suite || suite === test.suite || Boolean(test.suite?.startsWith(`${suite}.`));
}

/** A run with a selection. */
export interface SelectedRun {
  tests: TestResults | null;
  narrowed: boolean;
  /** Whether a result that names no file comes from this one. */
  isInFile(test: TestResult, file: string): boolean;
}

/** Compares a run's results with what was selected. */
export function outcomeOfSelection(
  { files = [], tests = [] }: Selection,
  { tests: run, narrowed, isInFile }: SelectedRun,
): SelectionOutcome {
  const all = run?.tests ?? [];
  const unloaded = all.filter((result) => result.unloaded);
  const byPlace = new Map<string | undefined, TestResult[]>();
  for (const result of all) {
    const place = result.file ?? result.suite;
    if (!byPlace.has(place)) byPlace.set(place, []);
    byPlace.get(place)!.push(result);
  }
  const found = new Set<TestResult>();
  const missing: string[] = [];

  function expect(label: string, own: TestResult[], place: Partial<TestResult>): void {
    const results = own.length > 0 ? own : unloaded.filter((each) => keptFromStarting(each, place));
    if (results.length === 0) missing.push(label);
    for (const result of results) found.add(result);
  }

  for (const file of files) {
    const own = byPlace.get(file) ?? all.filter((result) => !result.file && isInFile(result, file));
    expect(file, own, { file });
  }
  for (const test of tests) {
    const place = test.file ?? test.suite;
    const beside = test.unloaded && !place ? all : byPlace.get(place) ?? [];
    expect(test.name, beside.filter(({ name }) => test.unloaded || name === test.name), test);
  }
  const isComplete = run !== null && run.unfinished.length + run.gaps.length === 0;
  return { honoured: isComplete && missing.length === 0, narrowed, results: [...found], missing };
}
