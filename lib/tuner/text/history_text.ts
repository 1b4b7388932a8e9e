// A tenant's history, for the operator.
import type { Block } from "../../text/blocks.ts";
import type { HistoryEntry, PolicyHistory } from "../outputs.ts";
import { diffOf } from "../policy_diff.ts";
import type { Catalogue } from "./catalogue.ts";
import { changeBlocks } from "./policy_text.ts";
import { labelOf, timeInWords, valueInWords } from "./settings_in_words.ts";

/** What an undo of this write leaves behind, if anything. */
export function leavesInWords({ undoLeaves = [] }: HistoryEntry, text: Catalogue): string[] {
  const labels = undoLeaves.map((path) => labelOf(path, text));
  return labels.length > 0 ? [text.history.leaves(labels)] : [];
}

function kindOf({ kind, outcome, tool }: HistoryEntry): keyof Catalogue["history"]["kinds"] {
  if (kind !== "write") return kind;
  return outcome !== "saved" ? "unknown" : tool === "reset_policy" ? "reset" : "saved";
}

function entryBlocks(entry: HistoryEntry, text: Catalogue): Block[] {
  const { reason, verdict, message, diff, patch, undoPatch = {} } = entry;
  const proposed = diff ? [] : diffOf({}, patch ?? {}).map(({ path, after }) =>
    text.pair(
      text.aside(text.history.proposed, labelOf(path, text)),
      valueInWords(path, after, text),
    )
  );
  const bullets = [
    ...reason ? [text.pair(text.confirm.reason, reason)] : [],
    ...proposed,
    ...verdict ? [text.pair(text.headings.evaluation, text.evaluation.actions[verdict])] : [],
    ...message ? [message] : [],
    ...Object.keys(undoPatch).length > 0 ? [text.history.canUndo] : [],
    ...leavesInWords(entry, text),
  ];
  return [
    { heading: `${timeInWords(entry.at)} ${text.history.kinds[kindOf(entry)]}` },
    ...diff ? changeBlocks(diff, text) : [],
    { bullets },
  ];
}

/** The gate's state, then the entries as they are given. */
export function historyBlocks(
  { state, expiresAt }: PolicyHistory["gate"],
  entries: readonly HistoryEntry[],
  text: Catalogue,
): Block[] {
  const until = state === "passed" && expiresAt
    ? [text.pair(text.history.validUntil, timeInWords(expiresAt))]
    : [];
  return [
    { text: text.sentences([text.history.gate[state], ...until]) },
    ...entries.length === 0 ? [{ text: text.history.empty }] : [],
    ...entries.flatMap((entry) => entryBlocks(entry, text)),
  ];
}
