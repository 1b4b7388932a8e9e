// Hears `cargo test` from what it prints.
import {
  GROUP_SEPARATOR,
  type RunnerReport,
  type TestOutcome,
  type TestResult,
} from "./results.ts";

/** Stands in for `cargo` on the PATH. A quiet `cargo test` prints dots for names, so it is not quiet. */
export const CARGO_SHIM: string = String.raw`
case " $* " in *" test "* | " t "*) [ -n "$results" ] || exec cargo "$@" ;; *) exec cargo "$@" ;; esac
unset COUNTERSIGN_RESULTS
for word do
  shift
  case "$word" in -q | --quiet) ;; *) set -- "$@" "$word" ;; esac
done
exec cargo "$@"
`;

const OUTCOMES: Record<string, TestOutcome> = {
  ok: "passed",
  FAILED: "failed",
  ignored: "skipped",
};
const PROGRAM =
  /^ +(?:Running (?:unittests )?(\S+) \(.*?([\w-]+)-[0-9a-f]{16}\S*\)|(Doc-tests \S+))$/;
const TEST = /^test (.{1,1000}?)(?: - should panic| - compile(?: fail)?)? \.\.\. (.*)/;
const OUTCOME = /^(ok|FAILED|ignored)(,|$)/;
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
  let isRunning = false;
  let finished = true;
  /** With one thread, a test's own output comes between its name and its outcome. */
  let waiting: string | undefined;

  for (const [at, line] of lines.entries()) {
    const [, source, program, documentation] = PROGRAM.exec(line) ?? [];
    if (source || documentation) {
      suite = documentation ?? `${program} ${source}`;
      finished &&= !isRunning;
      isRunning = false;
      failed = new Map();
    }
    if (/^error: could not compile `/.test(line) && tests.length === 0) {
      const message = lines.find((each) => /^error(\[E\d+\])?: /.test(each));
      tests.push({ name: "", outcome: "failed", message, unloaded: true });
    }
    if (suite === undefined) continue;
    if (/^running \d+ tests?$/.test(line)) isRunning = true;
    if (line.startsWith("test result: ")) isRunning = false;
    if (!isRunning) continue;

    const [, name = waiting, rest = line] = TEST.exec(line) ?? [];
    const outcome = OUTCOMES[OUTCOME.exec(rest)?.[1] ?? ""];
    waiting = outcome ? undefined : name;
    if (name && outcome) {
      tests.push({ name: nameOf(name), suite, outcome });
      if (outcome === "failed") failed.set(name, tests.at(-1)!);
    }
    const explained = failed.get(FAILURE.exec(line)?.[1] ?? "");
    if (explained) {
      const words = lines.slice(at + 1, at + 7).filter((each) =>
        !/^(thread '|note: |$)/.test(each)
      );
      explained.message = words.slice(0, 3).join("\n");
    }
  }
  if (suite === undefined && tests.length === 0) return undefined;
  return { runner: "cargo", tests, finished: finished && !isRunning };
}
