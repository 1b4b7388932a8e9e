// A tenant's history by date, each entry with its evidence.
import type { Tone } from "../../../base/text/blocks.ts";
import { clip } from "../../../base/text/escape.ts";
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { badge, bullets, facts, notice } from "../../../base/text/html/parts.ts";
import type { TunerContext } from "../../policy/context.ts";
import type { Recorded } from "../../history/history.ts";
import { type HistoryQuery, searchHistory } from "../../history/search.ts";
import type { HistoryEntry } from "../../ras/outputs.ts";
import { diffOf } from "../../policy/policy_diff.ts";
import { risksOfPast } from "../../policy/risks.ts";
import { offenceInWords } from "../../evaluation/case_text.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { TONES } from "../../evaluation/evaluation_text.ts";
import { kindInWords, leavesInWords, proposedInWords } from "../../history/history_text.ts";
import { riskInWords } from "../../policy/policy_text.ts";
import { labelOf, timeInWords } from "../../locales/settings_in_words.ts";
import { comparison, evidencePart, settingsTable } from "./change.ts";
import { evidenceFile, withoutToken } from "./file.ts";
import { pageWords } from "../../locales/page_words.ts";

/** How entries are shown. */
export interface HistoryView {
  /** Whether each entry starts opened to its evidence. */
  open: boolean;
  /** Controls to put below an entry's facts. */
  controls?(entry: HistoryEntry): Content;
  /** What ends a list that was cut, given the first entry that was left out. */
  more?(next: HistoryEntry): Content;
}

function toneOf({ kind, outcome }: HistoryEntry): Tone | undefined {
  if (kind === "write") return outcome === "saved" ? "good" : "warning";
  return kind === "refusal" ? "bad" : undefined;
}

/** The line that stands for a closed entry. */
function headline(entry: HistoryEntry, text: Catalogue): Content {
  const { kind, verdict, approvedBy, rejectedBy } = entry;
  const paths = (entry.diff ?? diffOf({}, entry.patch ?? {})).map(({ path }) => path);
  const about = entry.reason ?? text.list(paths.map((path) => labelOf(path, text)));
  const state = kind === "evaluation" && verdict
    ? badge(text.evaluation.actions[verdict], verdict === "rollback_to_propose" ? "bad" : undefined)
    : badge(kindInWords(entry, text), toneOf(entry));
  const decider = (approvedBy && text.pair(text.history.approvedBy, approvedBy)) ||
    (rejectedBy && text.pair(text.history.rejectedBy, rejectedBy));
  const clock = timeInWords(entry.at).split(" ")[1];
  return markup`<time class="muted" datetime="${entry.at}">${clock}</time>${state}
    <span class="about">${clip(about, 120)} <span class="muted">${decider}</span></span>`;
}

/** The change as the service reported it or, where it did not, as it was proposed. */
function changePart(entry: HistoryEntry, text: Catalogue): Content {
  if (!entry.diff) return bullets(proposedInWords(entry, text));
  const risks = risksOfPast(entry.patch ?? {}, entry.diff);
  return [
    risks.map((risk) => notice(riskInWords(risk, text), "bad")),
    settingsTable(entry.diff, text),
  ];
}

/** An entry of an older release has its verdict and its replies at most. */
function olderEvidence({ verdict, replies = [] }: HistoryEntry, text: Catalogue): Content {
  const cases = replies.map(({ candidateMessage: question, before, after }) =>
    comparison({ question, before, after }, text)
  );
  return [verdict && notice(text.evaluation.actions[verdict], TONES[verdict]), cases];
}

function entryPart({ entry, evidence }: Recorded, view: HistoryView, text: Catalogue): Content {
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
  const offences = entry.offences?.map((each) => notice(offenceInWords(each, text), "bad"));
  return markup`<details class="card entry" id="entry-${entry.id}" ${view.open && markup`open`}>
    <summary>${headline(entry, text)}</summary>
    <div>
      ${about}${message}${offences}
      ${changePart(entry, text)}
      ${bullets(leavesInWords(entry, text))}
      ${view.controls?.(entry)}
      ${evidence ? evidencePart(evidence, text) : olderEvidence(entry, text)}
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
  return [
    unreadable > 0 && notice(text.history.unreadable(unreadable), "warning"),
    entriesByDay(found.slice(0, query.limit), view, text),
    next && (view.more?.(next) ?? notice(pageWords(text).history.cut(query.limit))),
  ];
}

/** A tenant's history as one self-contained page, with every entry open. */
export async function historyFile(
  context: TunerContext,
  tenantId: string,
  query: HistoryQuery & { limit: number },
): Promise<string> {
  const words = pageWords(context.text).history;
  const entries = await historyPart(context, tenantId, query, { open: true });
  const bound = (label: string, time?: number): [string, Content] => [
    label,
    time !== undefined && timeInWords(time),
  ];
  const period = facts([bound(words.since, query.since), bound(words.until, query.until)]);
  return evidenceFile(context, words.title(tenantId), [period, entries ?? notice(words.none)]);
}

/** One entry as a self-contained page. */
export function entryFile(context: TunerContext, tenantId: string, recorded: Recorded): string {
  const { text } = context;
  const content = entriesByDay([withoutToken(context, recorded)], { open: true }, text);
  return evidenceFile(context, pageWords(text).history.title(tenantId), content);
}
