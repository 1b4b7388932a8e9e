// Reads what `cargo test` prints.
import {
  GROUP_SEPARATOR,
  type RunnerReport,
  type TestOutcome,
  type TestResult,
} from "../results.ts";
import { rustFailure } from "../common/crates.ts";

const OUTCOMES: Record<string, TestOutcome> = {
  ok: "passed",
  FAILED: "failed",
  ignored: "skipped",
};
const PROGRAM =
  /^ +(?:Running (?:unittests )?(\S+) \(.*?([\w-]+)-[0-9a-f]{16}\S*\)|(Doc-tests \S+))$/;
/** With `--verbose`, where no shim took that flag away. */
const VERBOSE_PROGRAM = /^ +Running `(?:\S+=\S* )*\S*\/deps\/([\w-]+)-[0-9a-f]{16}[` ]/;
const TEST = /^test (.{1,1000}?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)/;
const OUTCOME = /^(ok|FAILED|ignored)(,|$)/;
const SUMMARY = /^test result: (ok|FAILED)\./;
const FAILURE = /^---- (.+) stdout ----$/;

/** A documentation test is named after its line, which any edit above it moves. */
function nameOf(printed: string): string {
  return printed.replace(/ \(line \d+\)$/, "").replaceAll("::", GROUP_SEPARATOR);
}

/** Reads the lines of a verify command's output. Undefined if Cargo ran no tests in it. */
export function readCargo(lines: readonly string[]): RunnerReport | undefined {
  const tests: TestResult[] = [];
  let failed = new Map<string, TestResult>();
  let suite: string | undefined;
  /** Where the tests of the running program start. */
  let first = 0;
  let isRunning = false;
  /** After the results, the output of each failed test is shown. */
  let isExplaining = false;
  let finished = true;
  /** With one thread, a test's own output comes between its name and its outcome. */
  let waiting: string | undefined;

  let hasPassed = false;

  /** A failure in a program whose last word is "ok" was printed by a test. */
  function endProgram(): void {
    for (const test of hasPassed ? tests.splice(first) : []) {
      if (test.outcome !== "failed") tests.push(test);
    }
    [first, hasPassed] = [tests.length, false];
  }

  for (const [at, line] of lines.entries()) {
    const [, source, program, documentation] = PROGRAM.exec(line) ?? [];
    const started = documentation ?? (source && `${program} ${source}`) ??
      VERBOSE_PROGRAM.exec(line)?.[1];
    if (started) {
      endProgram();
      suite = started;
      finished &&= !isRunning;
      isRunning = false;
      isExplaining = false;
      failed = new Map();
    }
    if (/^error: could not compile `/.test(line) && tests.length === 0) {
      const message = lines.find((each) => /^error(\[E\d+\])?: /.test(each));
      tests.push({ name: "", outcome: "failed", message, unloaded: true });
    }
    if (suite === undefined) continue;
    if (/^running \d+ tests?$/.test(line)) isRunning = true;
    if (SUMMARY.test(line)) [isRunning, hasPassed] = [false, line.startsWith("test result: ok")];
    if (line === "failures:") isExplaining = true;

    const [, name = waiting, rest = line] = TEST.exec(line) ?? [];
    const outcome = isExplaining ? undefined : OUTCOMES[OUTCOME.exec(rest)?.[1] ?? ""];
    waiting = outcome ? undefined : name;
    if (name && outcome) {
      tests.push({ name: nameOf(name), suite, outcome });
      if (outcome === "failed") failed.set(name, tests.at(-1)!);
    }
    const explained = failed.get(FAILURE.exec(line)?.[1] ?? "");
    if (explained) {
      Object.assign(explained, rustFailure(lines.slice(at + 1, at + 7)));
    }
  }
  endProgram();
  if (suite === undefined && tests.length === 0) return undefined;
  return { runner: "cargo", tests, finished: finished && !isRunning };
}
