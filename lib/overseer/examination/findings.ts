// What the parts that judge the runs are given, and how they word what they find.
import { posix } from "node:path";
import { sha256 } from "../../base/digest.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { lineOf, type Test } from "../languages/facts.ts";
import type { Signal, SignalKind } from "../git/signal.ts";
import { GROUP_SEPARATOR, type TestResult } from "../runners/results.ts";
import {
  type Definitions,
  nameOf,
  type Rewrite,
  rewriteOf,
  textOf,
  underNewName,
} from "./definitions.ts";
import type { NotExamined } from "./examination.ts";
import type { Run, Runs } from "./runs.ts";
import type { SortedChange } from "./sort.ts";
import { describeEdit } from "./values.ts";

/** All that is known about a change once its runs are made. */
export interface Comparison extends Runs {
  change: SortedChange;
  /** The tests as the old files define them, and as the new ones do. */
  before: Definitions;
  after: Definitions;
  /** The signals that were read from the diff. */
  diffSignals: readonly Signal[];
  /** The identities of tests that are flaky, or unsound. They show nothing. */
  unreliable: ReadonlySet<string>;
  /** The tests that do not end in the sandbox as they do in verify, by their identities. */
  unsound: ReadonlyMap<string, TestResult>;
  requireTests?: boolean;
}

/** The result of each test that was run on the old code as it was written. */
export function resultsBefore({ baseline, untouched }: Runs): [string, TestResult][] {
  return [...new Map([...untouched.tests, ...baseline.tests])];
}

/** The run of the whole old suite on the old code, if one was made. */
export function wholeBaseline({ baseline, untouched }: Runs): Run | undefined {
  return [baseline, untouched].find((run) => !run.isPartial);
}

/** What one part of the judging found. */
export interface Findings {
  signals: Signal[];
  gaps?: NotExamined[];
}

const MOST_SIGNALS = 10;

/** A test's name, safe to put in a sentence. */
export function quoted(name: string): string {
  return `"${clip(oneLine(name), 100)}"`;
}

/** The first few of some names, and how many more there are. */
export function listed(names: readonly string[]): string {
  const more = names.length > 3 ? ` and ${names.length - 3} more` : "";
  return names.slice(0, 3).map(quoted).join(", ") + more;
}

/** A digest for a signal's id, of whatever the signal concerns. */
export function fingerprintOf(...parts: (string | undefined)[]): string {
  return sha256(parts.join("\0")).slice(0, 16);
}

/** How the change rewrote the test behind a result. */
export function rewriteIn({ before, after, change }: Comparison, result: TestResult): Rewrite {
  const rewrite = rewriteOf(before.all(result), after.all(result));
  if (rewrite.after || !rewrite.before) return rewrite;
  return { ...rewrite, after: underNewName(rewrite.before, change) };
}

/** The changed file that most likely explains a result whose own test was not edited. */
function likelyCause({ change }: Comparison, file: string | undefined): string {
  const paths = [...change.tests, ...change.settings];
  const own = file && posix.basename(file).replace(/\.\w+$/, "");
  const snapshot = paths.find((path) => own && path !== file && path.includes(own));
  const ownFile = paths.find((path) => path === file);
  return snapshot ?? ownFile ?? change.settings[0] ?? paths[0] ?? change.code[0] ?? ".";
}

/** Where a signal points, what was edited there, and the texts that its id depends on. */
export interface Culprit {
  path: string;
  line: number;
  /** A clause such as "`2.5` became `2`". */
  edit: string;
  texts: (string | undefined)[];
}

/** What the change did to a test: to its own lines if it touched them, or else to what it uses. */
export function culpritOf(
  comparison: Comparison,
  { before, after }: Rewrite,
  file?: string,
): Culprit {
  if (before && !after) {
    const line = lineOf(before.file, before.body);
    return { path: before.file.path, line, edit: "it was removed", texts: [textOf(before)] };
  }
  const isRenamed = before?.name !== after?.name;
  const asOld = (test: Test) =>
    isRenamed ? textOf(test).replace(nameOf(test), nameOf(before!)) : textOf(test);
  const own = before && after && describeEdit(textOf(before), asOld(after));
  if (own) {
    const line = lineOf(after.file, after.start) + own.line;
    return { path: after.file.path, line, edit: own.words, texts: [textOf(before), textOf(after)] };
  }
  const path = likelyCause(comparison, file ?? before?.file.path);
  const texts = [comparison.change.old.text(path), comparison.change.now.text(path)];
  const edit = texts.includes(undefined) ? undefined : describeEdit(texts[0]!, texts[1]!);
  const whole = texts[0] === undefined
    ? "was added"
    : texts[1] === undefined
    ? "is gone"
    : "changed";
  const words = edit ? `${edit.words} in ${path}` : `${path} ${whole}`;
  return { path, line: (edit?.line ?? 0) + 1, edit: words, texts };
}

/** A signal about one test that the change edited, or whose surroundings it did. */
export function editSignal(
  comparison: Comparison,
  kind: SignalKind,
  result: TestResult,
  shown: string,
): Signal {
  const rewrite = rewriteIn(comparison, result);
  const { path, line, edit, texts } = culpritOf(comparison, rewrite, result.file);
  const test = rewrite.before ? nameOf(rewrite.before) : result.name.split(GROUP_SEPARATOR).at(-1);
  const detail = `${quoted(result.name)} ${shown}: ${edit}`;
  return { kind, path, line, detail, test, fingerprint: fingerprintOf(result.name, ...texts) };
}

/** Where a result's test is in the new files. */
export function placeOf(
  comparison: Comparison,
  result: TestResult,
): { path: string; line: number } {
  const [test] = comparison.after.all(result);
  if (test) return { path: test.file.path, line: lineOf(test.file, test.body) };
  return {
    path: comparison.after.fileOf(result) ?? likelyCause(comparison, undefined),
    line: result.line ?? 1,
  };
}

/** At most ten signals of one kind. The last then stands for the rest, in its id too. */
export function capped(signals: Signal[]): Signal[] {
  if (signals.length <= MOST_SIGNALS) return signals;
  const rest = signals.slice(MOST_SIGNALS - 1);
  const last = {
    ...rest[0]!,
    detail: `${rest[0]!.detail} (and ${rest.length - 1} more like it)`,
    fingerprint: fingerprintOf(rest.map((signal) => signal.fingerprint).join()),
  };
  return [...signals.slice(0, MOST_SIGNALS - 1), last];
}
