// A tenant's history, for the operator.
import type { Block } from "../../base/text/blocks.ts";
import type { Recorded } from "./history.ts";
import type { HistoryEntry, PolicyHistory } from "../ras/outputs.ts";
import { diffOf } from "../policy/policy_diff.ts";
import { risksOfRecord } from "../policy/risks.ts";
import { offenceInWords } from "../evaluation/case_text.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { evidenceBlocks, headlineOf } from "../evaluation/evaluation_text.ts";
import { changeBlocks, riskBlocks } from "../policy/policy_text.ts";
import { labelOf, timeInWords, valueInWords } from "../locales/settings_in_words.ts";

/** What an undo of this write leaves behind, if anything. */
export function leavesInWords({ undoLeaves = [] }: HistoryEntry, text: Catalogue): string[] {
  const labels = undoLeaves.map((path) => labelOf(path, text));
  return labels.length > 0 ? [text.history.leaves(labels)] : [];
}

/** What happened, in a word or two. */
export function kindInWords({ kind, outcome, tool, code }: HistoryEntry, text: Catalogue): string {
  const { kinds } = text.history;
  if (code === "approval_rejected") return kinds.rejected;
  if (code === "approval_expired") return kinds.expired;
  if (kind !== "write") return kinds[kind];
  if (outcome !== "saved") return kinds.unknown;
  return tool === "reset_policy" ? kinds.reset : kinds.saved;
}

/** Each setting of an entry's patch, for an entry that has no diff. */
export function proposedInWords({ patch = {} }: HistoryEntry, text: Catalogue): string[] {
  return diffOf({}, patch).map(({ path, after }) => {
    const label = text.aside(text.history.proposed, labelOf(path, text));
    return text.pair(label, valueInWords(path, after, text));
  });
}

function undoInWords(entry: HistoryEntry, text: Catalogue): string[] {
  const { undoPatch = {}, undoTakes = [], undone } = entry;
  if (undone) return [text.history.marks.undone];
  const lines = Object.keys(undoPatch).length > 0 ? [text.history.canUndo] : [];
  if (undoTakes.length > 0) {
    lines.push(text.history.takes(undoTakes.map((path) => labelOf(path, text))));
  }
  return [...lines, ...leavesInWords(entry, text)];
}

/** One entry: when and what, the change, and who stands behind it. */
export function entryBlocks({ entry, evidence }: Recorded, text: Catalogue): Block[] {
  const say = text.history;
  const { verdict, diff, offences = [] } = entry;
  const line = (label: string, value?: string): string[] => value ? [text.pair(label, value)] : [];
  // An evaluation's own message holds what was not checked. A write has no message.
  const notChecked = entry.kind === "write" ? evidence?.notChecked ?? [] : [];
  const bullets = [
    ...line(text.confirm.reason, entry.reason),
    ...diff ? [] : proposedInWords(entry, text),
    ...line(say.proposedBy, entry.proposedBy),
    ...line(say.approvedBy, entry.approvedBy),
    ...entry.kind === "write" && !entry.approvedBy ? [say.relayed] : [],
    ...line(say.rejectedBy, entry.rejectedBy),
    ...line(say.rejectionReason, entry.rejectionReason),
    ...line(text.headings.evaluation, verdict && headlineOf(verdict, evidence, text).text),
    ...entry.message ? [entry.message] : [],
    ...offences.map((offence) => offenceInWords(offence, text)),
    ...notChecked,
    ...evidence?.warnings ?? [],
    ...undoInWords(entry, text),
  ];
  const risks = risksOfRecord(entry);
  const title = `${timeInWords(entry.at)} ${kindInWords(entry, text)}`;
  return [
    { heading: text.aside(title, text.pair(text.terminal.id, entry.id)) },
    ...diff ? changeBlocks(diff, text, risks) : riskBlocks(risks, text),
    { bullets },
  ];
}

/** The evidence behind an entry. An entry of an older release has its replies at most. */
export function entryEvidenceBlocks({ entry, evidence }: Recorded, text: Catalogue): Block[] {
  if (evidence) return evidenceBlocks(evidence, text);
  if (!entry.replies) return [{ text: text.history.noEvidence }];
  const rows = entry.replies.map((each) => [each.candidateMessage, each.before, each.after]);
  return [{ columns: [text.preview.asked, text.preview.before, text.preview.after], rows }];
}

/** The gate's state, then the entries as they are given, or `ifEmpty` when there are none. */
export function historyBlocks(
  { state, expiresAt }: PolicyHistory["gate"],
  found: readonly Recorded[],
  ifEmpty: string,
  text: Catalogue,
): Block[] {
  const standing = [text.history.gate[state]];
  if (state === "passed" && expiresAt) {
    standing.push(text.pair(text.history.validUntil, timeInWords(expiresAt)));
  }
  const entries = found.flatMap((recorded) => entryBlocks(recorded, text));
  return [{ text: text.sentences(standing) }, ...found.length > 0 ? entries : [{ text: ifEmpty }]];
}
