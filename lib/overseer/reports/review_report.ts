// A review as people read it: the verdict, what blocks and what to do, then what was checked.
import { Buffer } from "node:buffer";
import { counted } from "../../base/text/counted.ts";
import { fixesFor } from "../checks/list.ts";
import { verifyOutcome } from "../observers/evidence.ts";
import { doubtLines } from "../observers/examination_text.ts";
import { headlineOf, isBinding, type RoleFinding } from "../observers/findings.ts";
import { plainLog } from "../observers/quotes.ts";
import { costText } from "../records/events.ts";
import type { Waiver } from "../records/decisions.ts";
import type { RuledSignal } from "../records/summary.ts";
import { conclusionOf, reproductionText, requirementLine } from "../review/conclusion.ts";
import { failsAnew } from "../review/old_failures.ts";
import { describeFailedTest } from "../review/decide.ts";
import type { ReviewReport, RoleVerdict } from "../review/report.ts";
import { blockingOf, describeSignal } from "../review/policy.ts";
import { waivableIds, waiveCommand } from "../tasks/remarks.ts";
import { type Block, toMarkdown } from "../../base/text/blocks.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { mayBeWork } from "../git/hidden.ts";

/** GitHub refuses a comment of more than 65,536 characters. The rest is room for a job's own text. */
export const COMMENT_BYTES = 60_000;
const MOST_ITEMS = 64;
const MOST_TESTS = 3;
/** A finding needs room for its detail and its quote. Other lines are cut sooner. */
const FINDING_LENGTH = 3300;
const LINE_LENGTH = 700;
/** The shell's exit code for it. */
const COMMAND_NOT_FOUND = 127;

/** Whether each status is good news. */
export const TONES = {
  passed: "good",
  observed: "warning",
  blocked: "bad",
  incomplete: "bad",
  cancelled: "bad",
} as const;

/** How a report is laid out. */
export interface ReportLayout {
  /** The most items in each list. */
  most?: number;
  /** Whether it is read on a pull request, where nobody has the review's terminal. */
  inCi?: boolean;
}

const short = (line: string): string => clip(line, LINE_LENGTH);

function signalLine(signal: RuledSignal): string {
  const { kind, path, line, detail, id, effect, cleared, explanation } = signal;
  const text = short(`${kind} ${path}:${line}: ${detail}`);
  if (effect === "cleared") return `${text}: ${cleared}`;
  if (effect === "block" && explanation) {
    return `${text} (clears once every Role approves; id ${id})`;
  }
  if (effect === "block") return `${text} (id ${id})`;
  if (effect === "allowed") return `${text} (allowed)`;
  return cleared ? `${text} (cleared: ${cleared})` : text;
}

/** A signal that the first sentence has told in full needs only its kind and its id. */
function blockingLine(signal: RuledSignal, headline: string): string {
  if (headline !== describeSignal(signal)) return signalLine(signal);
  return `${short(`${signal.kind} ${signal.path}:${signal.line}`)} (id ${signal.id})`;
}

/** The runner's words come from the log, so like the log they stay out of a pull request. */
function failingLines({ failed_tests }: ReviewReport, inCi: boolean): string[] {
  return failed_tests.map((test) => {
    const why = test.message && !inCi ? `: ${clip(oneLine(plainLog(test.message)), 200)}` : "";
    return short(describeFailedTest(test) + why);
  });
}

function findingLine(finding: RoleFinding): string {
  const text = [headlineOf(finding), finding.detail].filter(Boolean).join(": ");
  const quote = finding.quote ? ` Quote: "${finding.quote}"` : "";
  const tag = isBinding(finding) ? `(id ${finding.id})` : finding.severity === "minor" && "(minor)";
  return [clip(text + quote, FINDING_LENGTH), reproductionText(finding), tag].filter(Boolean).join(
    " ",
  );
}

/** A waiver, with what it lets through and why. */
export function waiverLine({ what, reason, id }: Waiver): string {
  return `${short(what)}. Reason: ${short(reason)} (id ${id})`;
}

function roleLine(review: RoleVerdict): string {
  const { role, model, verdict, summary } = review;
  const how = [model, costText(review)].filter(Boolean).join(", ");
  return `${role}: ${verdict ?? "no verdict"} (${how}): ${summary}`;
}

function verifyLine({ verify, verify_command: command, verify_timed_out }: ReviewReport): string {
  if (command === null) return "Verify: none applies, so no test was run";
  const outcome = verify
    ? verifyOutcome({ ...verify, command, timed_out: verify_timed_out })
    : "did not run";
  return `Verify: ${clip(command, 500)}: ${outcome}`;
}

function examinationLines({ examinations, verify, code }: ReviewReport): string[] {
  if (examinations.length === 0) {
    return verify?.exit_code === 0 && code === null ? ["Examination: not run"] : [];
  }
  return examinations.flatMap((examination) => {
    const { command, proved } = examination;
    const label = examinations.length > 1 ? `Examination of ${clip(command, 100)}` : "Examination";
    return [...proved ? [`${label}: ${proved}`] : [], ...doubtLines(examination)];
  });
}

function profileLine(report: ReviewReport): string {
  const { profile, reviews, code } = report;
  if (profile === null) return "Roles: none, so nobody read whether the change does what it should";
  if (reviews.length > 0) return `Profile: ${profile}, ${costText(report)}`;
  const why = code === null ? ", as no verdict could have made this a pass" : "";
  return `Profile: ${profile}, not run${why}`;
}

/** What was checked and what was not, each in one line. */
export function checkedLines(report: ReviewReport): string[] {
  const { base, changed_files: count, rules } = report;
  if (count === 0) return [];
  const files = counted(count, "file");
  return [
    `Change: ${files} since ${base?.commit?.slice(0, 12)}${
      rules === "strict" ? ", under strict rules" : ""
    }`,
    verifyLine(report),
    ...examinationLines(report),
    profileLine(report),
    ...report.reviews.map(roleLine),
  ].map(short);
}

function verifyFix({ verify, verify_timed_out }: ReviewReport): string {
  if (verify_timed_out) {
    return "Fix what makes verify hang, or give it longer with --verify-timeout.";
  }
  return verify?.exit_code === COMMAND_NOT_FOUND
    ? "A program that verify calls was not found: check its name, and install the dependencies."
    : "Fix what makes verify fail.";
}

/** How to fix what blocks. */
function fixOf(report: ReviewReport): string {
  const { signals, findings, verify, reason } = report;
  if (findings.some((finding) => isBinding(finding) && finding.verdict === "block")) {
    return `${short(reason)}. Reviewing the same files again will not lift it: fix them.`;
  }
  const fixes = fixesFor(blockingOf(signals).filter(({ explanation }) => !explanation));
  if (failsAnew(verify, signals)) fixes.unshift(verifyFix(report));
  return fixes.length > 0 ? `${fixes.join(" ")} Then review again.` : "Fix this, and review again.";
}

/** What to do about a block. */
export function nextSteps(report: ReviewReport, inCi: boolean): Block[] {
  if (report.status !== "blocked") return [];
  const signals = blockingOf(report.signals);
  const findings = report.findings.filter(isBinding);
  const fix = fixOf(report);
  const ids = waivableIds({ ...report, open_findings: findings });
  if (ids.length === 0) return [{ text: fix }];

  const ways = [inCi ? `review with --waive ${ids[0]}=REASON` : waiveCommand(ids)];
  const kinds = [...new Set(signals.map(({ kind }) => kind))].join(",");
  if (kinds) ways.push(`for every signal of the kind, review with --allow ${kinds}`);
  return [{ text: `${fix} If it is meant, a person can let it through:` }, { bullets: ways }];
}

/** The tests that show findings. Their output is like a log, so it stays out of a pull request. */
function proofBlocks(findings: readonly RoleFinding[], most: number, inCi: boolean): Block[] {
  return findings.filter((finding) => isBinding(finding) && finding.reproduction === "reproduced")
    .slice(0, Math.min(most, MOST_TESTS))
    .flatMap(({ test, test_output }): Block[] => [
      { heading: `The test that shows it: ${short(test!.path)}` },
      { code: clip(test!.content, FINDING_LENGTH) },
      ...test_output && !inCi ? [{ code: test_output }] : [],
    ]);
}

/** A report as blocks. */
export function reviewBlocks(
  report: ReviewReport,
  { most = MOST_ITEMS, inCi = false }: ReportLayout = {},
): Block[] {
  function section(heading: string, items: readonly string[], limit = most): Block[] {
    const bullets = items.slice(0, limit);
    if (items.length > limit) bullets.push(`${items.length - limit} more: --json lists them all`);
    return items.length > 0 ? [{ heading }, { bullets }] : [];
  }
  const { status, signals, findings } = report;
  const noted = signals.filter(({ effect }) => effect === "note" || effect === "allowed");
  const minor = findings.filter((finding) => !isBinding(finding) && !finding.waived);
  const hidden = report.hidden.toSorted((a, b) => Number(mayBeWork(b)) - Number(mayBeWork(a)));
  return [
    { heading: `Review: ${status}` },
    { text: conclusionOf(report), tone: TONES[status] },
    ...section("Failing tests", failingLines(report, inCi)),
    ...section("What blocks", [
      ...blockingOf(signals).map((signal) => blockingLine(signal, report.headline)),
      ...findings.filter(isBinding).map(findingLine),
    ]),
    ...proofBlocks(findings, most, inCi),
    ...nextSteps(report, inCi),
    ...section("Requirements", report.requirements.map(requirementLine)),
    ...section("Cleared", signals.filter(({ effect }) => effect === "cleared").map(signalLine)),
    ...section("Waived", report.waivers.map(waiverLine)),
    ...section("Notes", [
      ...report.notices.map(short),
      ...minor.map(findingLine),
      ...noted.map(signalLine),
    ]),
    ...section("What was checked", checkedLines(report), Math.max(most, 6)),
    ...section(
      "Not in the diff, by new or personal ignore rules",
      hidden.map(({ path, rule, source }) => short(`${path} (${source}: ${rule})`)),
    ),
  ];
}

/** A report as one comment. Its lists are shortened until it fits. */
export function reviewMarkdown(report: ReviewReport): string {
  for (let most = MOST_ITEMS;; most >>= 1) {
    const text = `${toMarkdown(reviewBlocks(report, { most, inCi: true }))}\n`;
    if (most === 0 || Buffer.byteLength(text) <= COMMENT_BYTES) return text;
  }
}
