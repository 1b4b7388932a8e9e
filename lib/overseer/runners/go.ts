// Hears `go test`, which names the tests that pass only when it is asked to.
import {
  GROUP_SEPARATOR,
  type RunnerReport,
  type TestOutcome,
  type TestResult,
} from "./results.ts";

/**
 * Stands in for `go` on the PATH. It adds `-v` to `go test`, keeps that output, and takes the added
 * lines out again. `GOFLAGS` could not do this: it would replace what `go env -w` has stored.
 */
export const GO_SHIM: string = String.raw`
[ "$1" = test ] && [ -n "$results" ] || exec go "$@"
unset COUNTERSIGN_RESULTS
shift
added='^ *(=== (RUN|PAUSE|CONT|NAME) |--- (PASS|SKIP): )|^PASS$'
verbose=-v
case " $* $GOFLAGS " in
  *" -v "* | *" -v="* | *" -json "* | *" -test.v"*) verbose= added='^$.' ;;
  *" -C"* | *" -c "* | *" -list"*) exec go test "$@" ;;
esac
log="$results/$(date +%s)-$$.go"
{ go test $verbose "$@"; echo $? >"$log.code"; } | tee "$log" | grep -a -v -E "$added"
exit "$(cat "$log.code")"
`;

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
  return tests.filter((test) => !parents.has(test.name));
}

/** Reads the output of one `go test -v`. */
export function readGo(output: string): RunnerReport {
  const report: RunnerReport = { runner: "go", tests: [], finished: true };
  let ended: TestResult[] = [];
  /** The tests that have started and not ended, with the first line that each logged. */
  const running = new Map<string, string>();
  let current = "";

  function end(name: string, outcome: TestOutcome): void {
    const message = outcome === "failed" ? running.get(name) : undefined;
    ended.push({ name: name.replaceAll("/", GROUP_SEPARATOR), outcome, message });
    running.delete(name);
  }

  function endPackage(suite: string, passed: boolean): void {
    if (passed && running.size > 0) report.finished = false;
    // A panic or a time-out ends the program in the middle of a test.
    if (!passed) [...running.keys()].forEach((name) => end(name, "failed"));
    if (!passed && !ended.some((test) => test.outcome === "failed")) {
      ended.push({ name: "", outcome: "failed", unloaded: true });
    }
    for (const test of withoutFailedParents(ended)) report.tests.push({ ...test, suite });
    ended = [];
    running.clear();
  }

  for (const line of plainText(output).split("\n")) {
    const [, verb, started] = TEST_START.exec(line) ?? [];
    const [, outcome, name] = TEST_END.exec(line) ?? [];
    const [, verdict, suite] = PACKAGE_END.exec(line) ?? [];
    if (started) {
      current = started;
      if (verb === "RUN") running.set(started, "");
    } else if (name) end(name, OUTCOMES[outcome!]!);
    else if (suite) endPackage(suite, verdict === "ok");
    else if (running.get(current) === "") running.set(current, line.trim());
  }
  return report;
}
