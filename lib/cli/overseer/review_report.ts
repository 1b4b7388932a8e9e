// A review as people read it, in a terminal or on a pull request.
import { Buffer } from "node:buffer";
import type { ReviewReport } from "../../overseer/review/review_change.ts";
import { clip } from "../../text/escape.ts";
import { type Block, toMarkdown } from "../../text/blocks.ts";
import { dollars } from "../../overseer/records/events.ts";
import { verifyOutcome } from "../../overseer/observers/evidence.ts";
import { headlineOf } from "../../overseer/observers/findings.ts";
import { mayBeWork } from "../../workspace/hidden.ts";

/** GitHub refuses a comment of more than 65,536 characters. The rest is room for a job's own text. */
export const COMMENT_BYTES = 60_000;
const MOST_ITEMS = 64;
const TONES = {
  passed: "good",
  observed: "warning",
  blocked: "bad",
  incomplete: "bad",
  cancelled: "bad",
} as const;

function facts(report: ReviewReport): string[] {
  const { base, changed_files, verify, verify_command: command, profile, reviews } = report;
  if (changed_files === 0) return [];
  const outcome = verify && command &&
    verifyOutcome({ ...verify, command, timed_out: report.verify_timed_out });
  const spared = reviews.length === 0 && report.code === null;
  return [
    `Change: ${changed_files} file${changed_files === 1 ? "" : "s"} ` +
    `since ${base?.commit?.slice(0, 12)}`,
    command === null
      ? "Verify: none was given, so the change is unverified"
      : `Verify: ${clip(command, 500)}: ${outcome}`,
    profile === null
      ? "Profile: none, so no model was called and no pass is recorded"
      : spared
      ? `Profile: ${profile}, not run, as no verdict could have made this a pass`
      : `Profile: ${profile}, ${dollars(report.cost_usd)}`,
  ];
}

/** A report, with at most `most` items in each list. What decided it comes first in each. */
export function reviewBlocks(report: ReviewReport, most: number = MOST_ITEMS): Block[] {
  const { status, reason, signals, allowed_signals: allowed, hidden } = report;
  function section(heading: string, items: readonly string[], length = 1100): Block[] {
    const bullets = items.slice(0, most).map((item) => clip(item, length));
    if (items.length > most) bullets.push(`${items.length - most} more: --json lists them all`);
    return items.length > 0 ? [{ heading }, { bullets }] : [];
  }
  const refused = signals.filter(({ kind }) => !allowed.includes(kind));
  const kinds = [...new Set(refused.map(({ kind }) => kind))].join(",");
  const signalLines = (shown: typeof signals): string[] =>
    shown.map(({ kind, path, line, detail }) => `${kind} ${path}:${line}: ${detail}`);
  return [
    { heading: `Review: ${status}` },
    { text: `${status}: ${clip(reason, 2000)}`, tone: TONES[status] },
    { bullets: facts(report) },
    ...section("Signals", signalLines(refused)),
    ...kinds ? [{ text: `If these are meant, review again with --allow ${kinds}` }] : [],
    ...section("Allowed signals", signalLines(signals.filter((s) => allowed.includes(s.kind)))),
    ...section(
      "Findings",
      report.findings.map((finding) =>
        [headlineOf(finding), finding.detail].filter(Boolean).join(": ") +
        (finding.quote ? ` Quote: "${finding.quote}"` : "")
      ),
      3500,
    ),
    ...section(
      "Roles",
      report.reviews.map(({ role, verdict, summary, cost_usd }) =>
        `${role}: ${verdict ?? "no verdict"} (${dollars(cost_usd)}): ${summary}`
      ),
    ),
    ...section(
      "Not in the diff, by new or personal ignore rules",
      hidden.toSorted((a, b) => Number(mayBeWork(b)) - Number(mayBeWork(a)))
        .map(({ path, rule, source }) => `${path} (${source}: ${rule})`),
    ),
  ];
}

/** A report as one comment. Its lists are shortened until it fits. */
export function reviewMarkdown(report: ReviewReport): string {
  for (let most = MOST_ITEMS;; most >>= 1) {
    const text = `${toMarkdown(reviewBlocks(report, most))}\n`;
    if (most === 0 || Buffer.byteLength(text) <= COMMENT_BYTES) return text;
  }
}
