// A tenant's history by date, each entry with its evidence.
import type { Tone } from "../../../base/text/blocks.ts";
import { digestOf } from "../../../base/digest.ts";
import { clip } from "../../../base/text/escape.ts";
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { badge, bullets, facts, notice, table } from "../../../base/text/html/parts.ts";
import type { TunerContext } from "../../policy/context.ts";
import type { Recorded } from "../../history/history.ts";
import { type HistoryQuery, searchHistory } from "../../history/search.ts";
import type { HistoryEntry } from "../../ras/outputs.ts";
import { diffOf } from "../../policy/policy_diff.ts";
import { offenceInWords } from "../../evaluation/case_text.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import type { ShownEvidence } from "../../evaluation/evidence.ts";
import { headlineOf } from "../../evaluation/evaluation_text.ts";
import { kindInWords, leavesInWords, proposedInWords } from "../../history/history_text.ts";
import { labelOf, timeInWords } from "../../locales/settings_in_words.ts";
import {
  comparison,
  evidencePart,
  limitsOf,
  riskBadge,
  risksPart,
  settingsTable,
  titledList,
  verdictPart,
} from "./change.ts";
import { type EvidenceFile, evidenceFile, withoutToken } from "./file.ts";
import { pageWords } from "../../locales/page_words.ts";

/** How entries are shown. */
export interface HistoryView {
  /** Whether each entry starts opened to its evidence. */
  open: boolean;
  /** Whether a table of the changes comes first, and each evaluation is shown only once. */
  summarised?: boolean;
  /** Controls to put below an entry's facts. */
  controls?(entry: HistoryEntry): Content;
  /** What ends a list that was cut, given the first entry that was left out. */
  more?(next: HistoryEntry): Content;
}

function toneOf({ kind, outcome, code }: HistoryEntry): Tone | undefined {
  if (code === "approval_expired") return undefined;
  if (kind === "write") return outcome === "saved" ? "good" : "warning";
  return kind === "refusal" ? "bad" : undefined;
}

/** What became of a change, whether it is risky, and whether it still stands. */
function badgesOf({ entry, evidence }: Recorded, text: Catalogue): Content {
  const { kind, verdict, undone, undoTakes } = entry;
  const headline = kind === "evaluation" && verdict && headlineOf(verdict, evidence, text);
  const { marks } = text.history;
  const since = undone ? marks.undone : undoTakes && marks.changedLater;
  return [
    // Green is kept for a change that is in force.
    headline
      ? badge(headline.text, headline.tone === "good" ? undefined : headline.tone)
      : badge(kindInWords(entry, text), undone ? undefined : toneOf(entry)),
    since && badge(since),
    riskBadge(entry, text),
  ];
}

function topicOf(entry: HistoryEntry, text: Catalogue): string {
  const paths = (entry.diff ?? diffOf({}, entry.patch ?? {})).map(({ path }) => path);
  return clip(entry.reason ?? text.list(paths.map((path) => labelOf(path, text))), 120);
}

function deciderOf({ approvedBy, rejectedBy }: HistoryEntry, text: Catalogue): Content {
  if (approvedBy) return text.pair(text.history.approvedBy, approvedBy);
  return rejectedBy && text.pair(text.history.rejectedBy, rejectedBy);
}

/** The line that stands for a closed entry. */
function headline(recorded: Recorded, text: Catalogue): Content {
  const { entry } = recorded;
  const clock = timeInWords(entry.at).split(" ")[1];
  return markup`<time class="muted" datetime="${entry.at}">${clock}</time>${
    badgesOf(recorded, text)
  }
    <span class="about">${topicOf(entry, text)}
      <span class="muted">${deciderOf(entry, text)}</span></span>`;
}

/** The change as the service reported it or, where it did not, as it was proposed. */
function changePart(entry: HistoryEntry, text: Catalogue): Content {
  return entry.diff ? settingsTable(entry.diff, text) : bullets(proposedInWords(entry, text));
}

/** An older entry has its verdict and its replies at most. */
function olderEvidence({ verdict, replies = [] }: HistoryEntry, text: Catalogue): Content {
  const cases = replies.map(({ candidateMessage: question, before, after }) =>
    comparison({ question, before, after }, text)
  );
  return [verdict && verdictPart(verdict, undefined, [], text), cases];
}

/** Evidence without the replies that did not change, and the limits that the summary gives once. */
function briefly(evidence: ShownEvidence): ShownEvidence {
  const limits = limitsOf(evidence);
  return {
    ...evidence,
    guidance: limits.reduce((rest, limit) => rest.replace(limit, ""), evidence.guidance),
    notChecked: [],
    warnings: evidence.warnings.filter((warning) => !limits.includes(warning)),
    cases: evidence.cases.filter(({ before, after, blocks }) => blocks || before !== after),
  };
}

function entryPart(recorded: Recorded, view: HistoryView, text: Catalogue): Content {
  const { entry, evidence } = recorded;
  const say = text.history;
  const about = facts([
    [text.confirm.reason, entry.reason],
    [say.proposedBy, entry.proposedBy],
    [say.approvedBy, entry.approvedBy],
    [say.rejectedBy, entry.rejectedBy],
    [say.rejectionReason, entry.rejectionReason],
    [text.terminal.id, entry.id],
  ]);
  // An evaluation's message is its guidance, which the evidence holds too.
  const repeatsEvidence = evidence && entry.kind === "evaluation";
  const message = entry.message && !repeatsEvidence && notice(entry.message, toneOf(entry));
  const shown = evidence && view.summarised ? briefly(evidence) : evidence;
  const offences = entry.offences?.map((each) => notice(offenceInWords(each, text), "bad"));
  return markup`<details class="card entry" id="entry-${entry.id}" ${view.open && markup`open`}>
    <summary>${headline(recorded, text)}</summary>
    <div>
      ${risksPart(entry, text)}${about}${message}${offences}
      ${changePart(entry, text)}
      ${bullets(leavesInWords(entry, text))}
      ${view.controls?.(entry)}
      ${shown ? evidencePart(shown, text) : olderEvidence(entry, text)}
    </div>
  </details>`;
}

function entriesByDay(found: readonly Recorded[], view: HistoryView, text: Catalogue): Content {
  const days = found.map(({ entry }) => timeInWords(entry.at).split(" ")[0]);
  return found.map((recorded, at) => [
    days[at] !== days[at - 1] && markup`<h2>${days[at]}</h2>`,
    entryPart(recorded, view, text),
  ]);
}

/** Leaves out each evaluation that a later entry, which rested on it, shows in full. */
function withoutRepeats(found: readonly Recorded[]): Recorded[] {
  const shown = new Set<string>();
  return found.filter(({ entry, evidence }) => {
    const key = digestOf(entry.basePolicyVersion, entry.patch, evidence?.cases);
    if (entry.kind === "evaluation") return !shown.delete(key);
    if (evidence) shown.add(key);
    return true;
  });
}

/** How many changes were saved, and a line for each entry. */
function summaryOf(found: readonly Recorded[], text: Catalogue): Content {
  const words = pageWords(text).history;
  const saved = found.filter(({ entry }) => entry.outcome === "saved");
  const risky = saved.filter(({ entry }) => riskBadge(entry, text)).length;
  const rows = found.map((recorded) => [
    timeInWords(recorded.entry.at),
    topicOf(recorded.entry, text),
    [badgesOf(recorded, text), recorded.entry.kind === "evaluation" && badge(words.onlyEvaluated)],
    deciderOf(recorded.entry, text),
  ]);
  const limits = found.flatMap(({ evidence }) => evidence ? limitsOf(evidence) : []);
  const counts = words.counts(found.length, saved.length, risky);
  return markup`<section class="card summary">
    ${notice(markup`<strong>${counts}</strong>`, risky > 0 ? "warning" : undefined)}
    ${table(words.columns, rows)}
    ${titledList(words.limits, [...new Set(limits)])}
    <p class="muted">${words.sameLeftOut}</p>
  </section>`;
}

/** The entries that fit `query` under their dates, or undefined when there is nothing to show. */
export async function historyPart(
  context: TunerContext,
  tenantId: string,
  query: HistoryQuery & { limit: number },
  view: HistoryView,
): Promise<Content> {
  const { text } = context;
  // One more than the limit shows whether there are more.
  const searched = await searchHistory(context, tenantId, { ...query, limit: query.limit + 1 });
  const { found, unreadable } = withoutToken(context, searched);
  if (found.length === 0 && unreadable === 0) return undefined;

  const next = found[query.limit]?.entry;
  const wanted = found.slice(0, query.limit);
  const shown = view.summarised ? withoutRepeats(wanted) : wanted;
  return [
    unreadable > 0 && notice(text.history.unreadable(unreadable), "warning"),
    view.summarised && summaryOf(shown, text),
    entriesByDay(shown, view, text),
    next && (view.more?.(next) ?? notice(pageWords(text).history.cut(query.limit))),
  ];
}

/** A tenant's history as one self-contained page, with every entry open. */
export async function historyFile(
  context: TunerContext,
  tenantId: string,
  query: HistoryQuery & { limit: number },
): Promise<EvidenceFile> {
  const words = pageWords(context.text).history;
  const entries = await historyPart(context, tenantId, query, { open: true, summarised: true });
  const bound = (label: string, time?: number): [string, Content] => [
    label,
    time !== undefined && timeInWords(time),
  ];
  const period = facts([bound(words.since, query.since), bound(words.until, query.until)]);
  const about = { tenantId, kind: "history", at: context.now() } as const;
  return await evidenceFile(context, about, [period, entries ?? notice(words.none)]);
}

/** One entry as a self-contained page. */
export function entryFile(
  context: TunerContext,
  tenantId: string,
  recorded: Recorded,
): Promise<EvidenceFile> {
  const { text } = context;
  const content = entriesByDay([withoutToken(context, recorded)], { open: true }, text);
  return evidenceFile(context, { tenantId, kind: "history", at: recorded.entry.at }, content);
}
