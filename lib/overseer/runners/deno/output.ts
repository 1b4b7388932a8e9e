// Reads what `deno test` prints.
import {
  GROUP_SEPARATOR,
  type RunnerReport,
  type TestOutcome,
  type TestResult,
} from "../results.ts";

const OUTCOMES: Record<string, TestOutcome> = {
  ok: "passed",
  FAILED: "failed",
  cancelled: "failed",
  ignored: "skipped",
};
const FILE_START = /^running \d+ tests? from (.+)$/;
/** With `--parallel` each line starts with its file, and a step follows its test's name. */
const TEST =
  /^( *)(?:(\.\.?\/\S+) => )?(.{1,1000}?) \.\.\.(?: (ok|FAILED|ignored|cancelled)( \(.*\))?)?$/;
const RETRY = /^(?:(\.\.?\/\S+) => )?(.{1,1000}?) \.\.\. retrying \(attempt /;
const FAILURE = /^(.{1,1000}) => (\S+):(\d+):\d+$/;
const UNCAUGHT = /^(\S+) \(uncaught error\)$/;
const OUTPUT_EDGE = /----- (\w+-test )?output (-------|end -----)$/;
const PARALLEL_LINE = /^\.\.?\/\S+ => /;
const SUMMARY = /^(ok|FAILED) \| \d+ passed/;
const CANNOT_START =
  /^error: (Type checking failed|Module not found "file:|SyntaxError: |The module.s source code)/;

/** Reads the lines of a verify command's output. Undefined if Deno ran no tests in it. */
export function readDeno(lines: readonly string[]): RunnerReport | undefined {
  const tests: TestResult[] = [];
  const failed = new Map<string, TestResult>();
  const groups: string[] = [];
  let file: string | undefined;
  let isRunning = false;
  let isOutput = false;
  let hasRun = false;
  /** Where the tests of the latest `deno test` start. */
  let first = 0;

  function drop(isVoid: (test: TestResult) => boolean): void {
    for (const test of tests.splice(first)) if (!isVoid(test)) tests.push(test);
  }

  for (const [at, line] of lines.entries()) {
    if (OUTPUT_EDGE.test(line)) isOutput = !line.endsWith(" end -----");
    // With `--parallel`, the line that ends a test's own output may never come.
    if (file === undefined && PARALLEL_LINE.test(line)) isOutput = false;
    if (isOutput) continue;
    const started = FILE_START.exec(line)?.[1];
    if (started) [file, isRunning] = [started, true];
    if (SUMMARY.test(line)) {
      // A failure in a run that passed was printed by a test.
      if (line.startsWith("ok")) drop(({ outcome }) => outcome === "failed");
      hasRun ||= isRunning;
      [file, isRunning, first] = [undefined, false, tests.length];
    }
    // Only the last try of a test stands.
    const [, itsFile = file, retried] = RETRY.exec(line) ?? [];
    if (retried) {
      drop((test) => test.file === itsFile && test.name.startsWith(retried + GROUP_SEPARATOR));
    }
    if (CANNOT_START.test(line) && tests.length === 0) {
      const message = lines.find((each) => /^(error: )?TS\d+/.test(each)) ?? line;
      tests.push({ name: "", outcome: "failed", message, unloaded: true });
    }

    const [, indent = "", ownFile, name, word, note = ""] = TEST.exec(line) ?? [];
    if (name && (isRunning || ownFile)) {
      isRunning = true;
      groups.length = indent.length >> 1;
      groups.push(name.replaceAll(" ... ", GROUP_SEPARATOR));
      const outcome = OUTCOMES[word ?? ""];
      if (!outcome || note.includes("due to")) continue;
      const test = { name: groups.join(GROUP_SEPARATOR), file: ownFile ?? file, outcome };
      tests.push(test);
      if (outcome === "failed") failed.set(test.name, test);
      continue;
    }

    if (!isRunning || !lines[at + 1]?.startsWith("error: ")) continue;
    const [message] = lines.slice(at + 1, at + 12).join("\n").slice("error: ".length)
      .split("\n    at ");
    const broken = UNCAUGHT.exec(line)?.[1];
    if (broken) tests.push({ name: "", file: broken, outcome: "failed", message, unloaded: true });
    const explained = failed.get(
      FAILURE.exec(line)?.[1]?.replaceAll(" ... ", GROUP_SEPARATOR) ?? "",
    );
    if (!explained) continue;
    explained.message = message;
    if (!/^\w*Assertion/.test(message!)) explained.errored = true;
  }
  if (!hasRun && !isRunning && tests.length === 0) return undefined;
  return { runner: "deno", tests, finished: !isRunning };
}
