// Reads what `go test -v` prints.
import {
  GROUP_SEPARATOR,
  type RunnerReport,
  type TestOutcome,
  type TestResult,
} from "../results.ts";

const OUTCOMES: Record<string, TestOutcome> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };
const TEST_START = /^=== (RUN|CONT|NAME) +(\S+)/;
const TEST_END = /--- (PASS|FAIL|SKIP): (\S+) \(/;
const PACKAGE_END = /^(ok|FAIL) *\t(\S+)/;

/** The text that `-json` wrapped, one package after another. Plain output stays as it is. */
function plainText(output: string): string {
  const byPackage = new Map<string, string[]>();
  for (const line of output.split("\n")) {
    const isEvent = /^\{"(Time|Action|ImportPath)":.*\}$/.test(line);
    const event = isEvent ? JSON.parse(line) : { Output: `${line}\n` };
    const parts = byPackage.get(event.Package) ?? [];
    byPackage.set(event.Package, parts);
    parts.push(event.Output ?? "");
  }
  return [...byPackage.values()].flat().join("");
}

/** A parent fails with its subtest, and would only repeat it. */
function withoutFailedParents(tests: TestResult[]): TestResult[] {
  const parents = new Set(
    tests.filter((test) => test.outcome === "failed")
      .map((test) => test.name.split(GROUP_SEPARATOR).slice(0, -1).join(GROUP_SEPARATOR)),
  );
  return tests.filter((test) => test.unloaded || !parents.has(test.name));
}

/** Reads the output of one `go test -v`. */
export function readGo(output: string): RunnerReport {
  const report: RunnerReport = { runner: "go", tests: [], finished: true };
  let ended: TestResult[] = [];
  /** The tests that have started and not ended, with the first line that each logged. */
  const running = new Map<string, string>();
  let current = "";
  /** The test function that is running, unless it runs in parallel with others. */
  let alone: string | undefined;

  const lines = plainText(output).split("\n");

  /** Whether a running test ends further on. If so, a line here is only something that it printed. */
  function isInsideTest(at: number): boolean {
    const [name] = running.keys();
    for (let next = at + 1; name && next < lines.length; next++) {
      if (lines[next] === `=== RUN   ${name}`) return false;
      if (TEST_END.exec(lines[next]!)?.[2] === name) return true;
    }
    return false;
  }

  function end(name: string, outcome: TestOutcome): void {
    const message = outcome === "failed" ? running.get(name) : undefined;
    ended.push({ name: name.replaceAll("/", GROUP_SEPARATOR), outcome, message });
    running.delete(name);
  }

  /** A panic is printed after the end of its test, and of that test's parents. */
  function notePanic(message: string): void {
    const failed = ended.filter((test) => test.outcome === "failed");
    const top = (test: TestResult) => test.name.split(GROUP_SEPARATOR)[0];
    for (const test of failed.filter((each) => top(each) === top(failed.at(-1)!))) {
      if (!test.message) Object.assign(test, { message, errored: true });
    }
  }

  function endPackage(suite: string, passed: boolean): void {
    if (passed && running.size > 0) report.finished = false;
    // A panic or a time-out ends the program in the middle of a test.
    for (const name of passed ? [] : [...running.keys()]) {
      end(name, "failed");
      ended.at(-1)!.errored = true;
    }
    if (!passed && !ended.some((test) => test.outcome === "failed")) {
      ended.push({ name: "", outcome: "failed", unloaded: true });
    }
    for (const test of withoutFailedParents(ended)) report.tests.push({ ...test, suite });
    ended = [];
    running.clear();
    alone = undefined;
  }

  for (const [at, line] of lines.entries()) {
    const [, verb, started] = TEST_START.exec(line) ?? [];
    const [, outcome, name] = TEST_END.exec(line) ?? [];
    const [, verdict, suite] = PACKAGE_END.exec(line) ?? [];
    if (line === `=== PAUSE ${alone}` || (name && name === alone)) alone = undefined;
    // While one test runs alone, the start of another is only something that it printed.
    if (started && alone && started.split("/")[0] !== alone) continue;
    if (started) {
      if (verb === "RUN" && !started.includes("/")) alone = started;
      current = started;
      if (verb === "RUN") running.set(started, "");
    } else if (name && running.has(name)) end(name, OUTCOMES[outcome!]!);
    else if (suite && !isInsideTest(at)) endPackage(suite, verdict === "ok");
    else if (line.startsWith("panic: ") && TEST_END.test(lines[at - 1] ?? "")) notePanic(line);
    else if (running.get(current) === "") running.set(current, line.trim());
  }
  return report;
}
