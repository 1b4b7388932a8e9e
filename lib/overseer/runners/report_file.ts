// Reads a JUnit XML or TAP file. This is the one place that names their libraries.
import { parseXml, XmlElement } from "npm:@rgrove/parse-xml@^4.2.0";
import { type FinalResults, Parser, type Result } from "npm:tap-parser@^18.3.0";
import { GROUP_SEPARATOR, type RunnerReport, type TestResult } from "./results.ts";

function childrenOf(element: XmlElement): XmlElement[] {
  return element.children.filter((child) => child instanceof XmlElement);
}

function junitCase(element: XmlElement, suite: string | undefined): TestResult {
  const { name = "", classname, file, line } = element.attributes;
  const inside = childrenOf(element);
  const failure = inside.find((child) => child.name === "failure" || child.name === "error");
  const isSkipped = inside.some((child) => child.name === "skipped");
  const test: TestResult = {
    name,
    file,
    suite: classname || suite,
    line: Number(line) || undefined,
    outcome: isSkipped ? "skipped" : failure ? "failed" : "passed",
    message: failure && (failure.attributes.message || failure.text.trim()),
  };
  // This is how pytest reports a file that it could not import.
  if (test.message !== "collection failure") return test;
  const message = failure?.text.trim().split("\n").at(-1);
  return { name: "", suite: name, outcome: "failed", message, unloaded: true };
}

function junitCases(element: XmlElement, suite?: string): TestResult[] {
  if (element.name === "testcase") return [junitCase(element, suite)];
  return childrenOf(element).flatMap((child) => junitCases(child, element.attributes.name));
}

function readJunit(text: string): RunnerReport {
  // Runners copy colour codes into messages, and XML allows no such character.
  const allowed = text.replace(/[^\P{Cc}\t\n\r]|&#(27|x1b);/giu, "");
  const { root } = parseXml(allowed, { ignoreUndefinedEntities: true });
  if (!root?.name.startsWith("testsuite")) throw new Error("it holds no <testsuite>");
  return { runner: "junit", tests: junitCases(root), finished: true };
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

/** Reads a report in either format. Throws if it is in neither. */
export function readReport(bytes: Uint8Array): RunnerReport {
  // PowerShell's ">" writes UTF-16.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  const text = new TextDecoder(encoding).decode(bytes).replaceAll("\r\n", "\n").trimStart();
  return text.startsWith("<") ? readJunit(text) : readTap(`${text}\n`);
}
