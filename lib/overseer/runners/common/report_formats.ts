// Reads a JUnit XML or TAP file. This is the one place that names their libraries.
import { decodeText } from "../../../base/text/decode.ts";
import { parseXml, XmlElement } from "../../../base/formats/xml.ts";
import { type FinalResults, Parser, type Result } from "npm:tap-parser@^18.3.0";
import { GROUP_SEPARATOR, type RunnerReport, type TestResult } from "../results.ts";

/** One `<testcase>`. */
export interface JunitCase {
  /** Its usual reading. */
  test: TestResult;
  /** The names of the `<testsuite>` elements around it, outermost first. */
  suites: string[];
  /** The text inside its failure. */
  details: string;
  /** What it printed. */
  printed: string;
}

/** Corrects the usual reading of a case, for a runner that has ways of its own. */
export type Describe = (found: JunitCase) => TestResult;

function childrenOf(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => child instanceof XmlElement);
}

/** Values of `status` and `result` for a test that never ran, and has no `<skipped>`. */
const NOT_RUN = /^(disabled|notrun|skipped|suppressed|ignored)$/i;
const EXCEPTION = /^(?!.*(Assert|Expect|Comparison|Failure)).*(Exception|Error)$/;

function junitCase(element: XmlElement, suites: string[]): JunitCase {
  const { name = "", classname, file, line, status = "", result = "" } = element.attributes;
  const inside = childrenOf(element);
  const failure = inside.find((child) => child.name === "failure" || child.name === "error");
  const isSkipped = inside.some((child) => child.name === "skipped") ||
    (!failure && (NOT_RUN.test(status) || NOT_RUN.test(result)));
  const isErrored = failure?.name === "error" || EXCEPTION.test(failure?.attributes.type ?? "");
  const details = failure?.text.trim() ?? "";
  const printed = inside.filter((child) => child.name.startsWith("system-"))
    .map((child) => child.text).join("\n");
  const test: TestResult = {
    name,
    file,
    suite: classname || suites.at(-1),
    line: Number(line) || undefined,
    outcome: isSkipped ? "skipped" : failure ? "failed" : "passed",
    message: failure && (failure.attributes.message || details),
    errored: (isErrored && !isSkipped) || undefined,
  };
  if (test.message !== "collection failure") return { test, suites, details, printed };
  // This case stands for a module that could not be imported.
  const message = details.split("\n").at(-1);
  const unloaded = {
    name: "",
    file,
    suite: name,
    outcome: "failed",
    message,
    unloaded: true,
  } as const;
  return { test: unloaded, suites, details, printed };
}

function junitCases(element: XmlElement, suites: string[]): JunitCase[] {
  if (element.name === "testcase") return [junitCase(element, suites)];
  const own = element.name === "testsuite" ? element.attributes.name : undefined;
  return childrenOf(element).flatMap((child) => junitCases(child, own ? [...suites, own] : suites));
}

function readJunit(text: string, describe: Describe): RunnerReport | undefined {
  // Runners copy colour codes into messages, and XML allows no such character.
  const allowed = text.replace(/[^\P{Cc}\t\n\r]|&#(27|x1b);/giu, "");
  const { root } = parseXml(allowed, { ignoreUndefinedEntities: true });
  if (!root?.name.startsWith("testsuite")) return undefined;
  return { runner: "junit", tests: junitCases(root, []).map(describe), finished: true };
}

type TapEvent = [type: string, data: unknown];

/** A group's own line follows its subtests, and is a test only if it has none. */
function tapTests(events: readonly TapEvent[]): TestResult[] {
  const tests: TestResult[] = [];
  let inner: TestResult[] = [];
  for (const [type, data] of events) {
    if (type === "child") inner = tapTests(data as TapEvent[]);
    if (type !== "assert") continue;
    const { name, id, ok, skip, todo, diag } = data as Result;
    const title = name || `test ${id}`;
    for (const test of inner) tests.push({ ...test, name: title + GROUP_SEPARATOR + test.name });
    const failedAlone = !ok && inner.every((test) => test.outcome !== "failed");
    if (inner.length === 0 || failedAlone) {
      const outcome = skip || todo ? "skipped" : ok ? "passed" : "failed";
      const message = diag?.message ?? diag?.error;
      tests.push({ name: title, outcome, message: message && String(message) });
    }
    inner = [];
  }
  return tests;
}

function readTap(text: string): RunnerReport {
  if (!/^(TAP version \d|(not )?ok\b|1\.\.\d)/m.test(text)) {
    throw new Error("it is neither JUnit XML nor TAP");
  }
  const events = Parser.parse(text) as TapEvent[];
  const { plan, count, bailout } = events.findLast(([type]) =>
    type === "complete"
  )![1] as FinalResults;
  const finished = !bailout && plan.end !== null && count >= plan.end;
  return { runner: "tap", tests: tapTests(events), finished };
}

/** Reads a report in either format. Undefined for XML of another kind. Throws for other text. */
export function readReport(bytes: Uint8Array, describe: Describe): RunnerReport | undefined {
  const text = decodeText(bytes).trimStart();
  return text.startsWith("<") ? readJunit(text, describe) : readTap(`${text}\n`);
}
