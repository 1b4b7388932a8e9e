// Hears `deno test` from what it prints.
import {
  GROUP_SEPARATOR,
  type RunnerReport,
  type TestOutcome,
  type TestResult,
} from "./results.ts";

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
const FAILURE = /^(.{1,1000}) => (\S+):(\d+):\d+$/;
const UNCAUGHT = /^(\S+) \(uncaught error\)$/;
const OUTPUT_EDGE = /----- (\w+-test )?output (-------|end -----)$/;
const PARALLEL_LINE = /^\.\.?\/\S+ => /;
const SUMMARY = /^(ok|FAILED) \| \d+ passed/;
const CANNOT_START = /^error: (Type checking failed|Module not found "file:)/;

/** Reads the lines of a verify command's output. Undefined if Deno ran no tests in it. */
export function readDeno(lines: readonly string[]): RunnerReport | undefined {
  const tests: TestResult[] = [];
  const failed = new Map<string, TestResult>();
  const groups: string[] = [];
  let file: string | undefined;
  let isRunning = false;
  let isOutput = false;

  for (const [at, line] of lines.entries()) {
    if (OUTPUT_EDGE.test(line)) isOutput = !line.endsWith(" end -----");
    // With `--parallel`, the line that ends a test's own output may never come.
    if (PARALLEL_LINE.test(line)) isOutput = false;
    if (isOutput) continue;
    const started = FILE_START.exec(line)?.[1];
    if (started) [file, isRunning] = [started, true];
    if (SUMMARY.test(line)) isRunning = false;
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
    if (explained) explained.message = message;
  }
  if (file === undefined && tests.length === 0) return undefined;
  return { runner: "deno", tests, finished: !isRunning };
}
