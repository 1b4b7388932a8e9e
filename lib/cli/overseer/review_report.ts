// A review as people read it: the verdict, what blocks and what to do, then what was checked.
import { Buffer } from "node:buffer";
import { fixesFor } from "../../overseer/checks/list.ts";
import { verifyOutcome } from "../../overseer/observers/evidence.ts";
import { doubtLines } from "../../overseer/observers/examination_text.ts";
import { headlineOf, isBinding, type RoleFinding } from "../../overseer/observers/findings.ts";
import { plainLog } from "../../overseer/observers/quotes.ts";
import { costText } from "../../overseer/records/events.ts";
import type { Waiver } from "../../overseer/records/decisions.ts";
import type { RuledSignal } from "../../overseer/records/summary.ts";
import { describeFailedTest } from "../../overseer/review/decide.ts";
import type { ReviewReport, RoleVerdict } from "../../overseer/review/report.ts";
import { blockingOf, describeSignal } from "../../overseer/review/policy.ts";
import { waiveCommand } from "../../overseer/tasks/remarks.ts";
import { type Block, toMarkdown } from "../../base/text/blocks.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { mayBeWork } from "../../overseer/git/hidden.ts";

/** GitHub refuses a comment of more than 65,536 characters. The rest is room for a job's own text. */
export const COMMENT_BYTES = 60_000;
const MOST_ITEMS = 64;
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

/** The report's first sentence. */
export function verdictOf({ status, headline, has_pass }: ReviewReport): string {
  if (status === "observed") {
    return has_pass
      ? "Nothing blocks, and the project file asks for no Role on these files."
      : "Nothing blocks. No Role reviewed the change, so this is not a pass.";
  }
  const word = status[0]!.toUpperCase() + status.slice(1);
  return `${word}: ${clip(headline, 2000).replace(/\.$/, "")}.`;
}

const short = (line: string): string => clip(line, LINE_LENGTH);

function signalLine({ kind, path, line, detail, id, effect, cleared }: RuledSignal): string {
  const text = short(`${kind} ${path}:${line}: ${detail}`);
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
  const tag = isBinding(finding) ? `id ${finding.id}` : "minor";
  return `${clip(text + quote, FINDING_LENGTH)} (${tag})`;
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
  const files = count === 1 ? "1 file" : `${count} files`;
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

function verifyMend({ verify, verify_timed_out }: ReviewReport): string {
  if (verify_timed_out) {
    return "Mend what makes verify hang, or give it longer with --verify-timeout.";
  }
  return verify?.exit_code === COMMAND_NOT_FOUND
    ? "A program that verify calls was not found: check its name, and install the dependencies."
    : "Mend what makes verify fail.";
}

/** How to mend what blocks. */
function mendOf(report: ReviewReport): string {
  const { signals, findings, verify, reason } = report;
  if (findings.some((finding) => isBinding(finding) && finding.verdict === "block")) {
    return `${short(reason)}. Reviewing the same files again will not lift it: mend them.`;
  }
  const mends = fixesFor(blockingOf(signals));
  if (verify && verify.exit_code !== 0) mends.unshift(verifyMend(report));
  return mends.length > 0
    ? `${mends.join(" ")} Then review again.`
    : "Mend this, and review again.";
}

/** What to do about a block. */
export function nextSteps(report: ReviewReport, inCi: boolean): Block[] {
  if (report.status !== "blocked") return [];
  const signals = blockingOf(report.signals);
  const findings = report.findings.filter(isBinding);
  const mend = mendOf(report);
  const ids = [...signals, ...findings].flatMap(({ id }) => id ?? []);
  if (ids.length === 0) return [{ text: mend }];

  const ways = [inCi ? `review with --waive ${ids[0]}=REASON` : waiveCommand(ids)];
  const kinds = [...new Set(signals.map(({ kind }) => kind))].join(",");
  if (kinds) ways.push(`for every signal of the kind, review with --allow ${kinds}`);
  return [{ text: `${mend} If it is meant, a person can let it through:` }, { bullets: ways }];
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
  const minor = findings.filter(({ severity, waived }) => severity === "minor" && !waived);
  const hidden = report.hidden.toSorted((a, b) => Number(mayBeWork(b)) - Number(mayBeWork(a)));
  return [
    { heading: `Review: ${status}` },
    { text: verdictOf(report), tone: TONES[status] },
    ...section("Failing tests", failingLines(report, inCi)),
    ...section("What blocks", [
      ...blockingOf(signals).map((signal) => blockingLine(signal, report.headline)),
      ...findings.filter(isBinding).map(findingLine),
    ]),
    ...nextSteps(report, inCi),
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
