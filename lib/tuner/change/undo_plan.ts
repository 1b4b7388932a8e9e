// The change that takes one write back and keeps everything that came after it.
import { CountersignError } from "../../base/errors.ts";
import type { TunerContext } from "../policy/context.ts";
import { newestFirst } from "../history/history.ts";
import type { HistoryEntry, SavedPolicy } from "../ras/outputs.ts";
import { type Plan, stockCases } from "./plan.ts";
import { patchOf, valueAt } from "../policy/policy_diff.ts";
import { leavesInWords } from "../history/history_text.ts";
import { labelOf, timeInWords } from "../locales/settings_in_words.ts";
import { LaterWrites } from "../history/undo.ts";

function nothingToUndo(message: string): CountersignError {
  return new CountersignError("refused", "nothing_to_undo", message);
}

/**
 * The plan that undoes the write with this id or, with none, the newest write.
 * Throws `unknown_entry` or `nothing_to_undo`.
 */
export async function undoPlan(
  context: TunerContext,
  { tenantId, policy, policyVersion }: SavedPolicy,
  id?: string,
): Promise<Plan> {
  const { text } = context;
  // A write whose answer was lost did not happen if its base is still in force.
  const landed = ({ kind, outcome, basePolicyVersion }: HistoryEntry): boolean =>
    kind === "write" && (outcome === "saved" || basePolicyVersion !== policyVersion);
  const wantedId = id?.normalize("NFKC").trim().toLowerCase();

  let entry: HistoryEntry | undefined;
  const later = new LaterWrites();
  let unreadable = 0;
  for await (const { entry: each } of newestFirst(context, tenantId, () => unreadable++)) {
    if (wantedId === undefined ? landed(each) : each.id === wantedId) {
      entry = each;
      break;
    }
    if (landed(each)) later.note(each);
  }
  const damage = unreadable > 0 ? [text.history.unreadable(unreadable)] : [];
  if (!entry && id !== undefined) {
    const message = text.sentences([...damage, text.history.unknownEntry(id, tenantId)]);
    throw new CountersignError("invalid", "unknown_entry", message, { id });
  }
  if (!entry) throw nothingToUndo(text.sentences([...damage, text.terminal.nothingToUndo]));
  if (!landed(entry)) throw nothingToUndo(text.history.notAWrite);
  if (!entry.undoPatch) throw nothingToUndo(text.history.noUndo);

  const { safe, contested } = later.undoOf(entry, (keys) => valueAt(policy, keys));
  const kept = contested.map(({ keys }) => labelOf(keys.join("."), text));
  if (safe.length === 0 && kept.length > 0) throw nothingToUndo(text.history.allChangedSince(kept));
  const patch = patchOf(safe);
  const reason = text.terminal.undoing(timeInWords(entry.at), entry.reason ?? "");
  const notes = [reason, ...leavesInWords(entry, text), ...damage];
  if (kept.length > 0) notes.push(text.history.keptLater(kept));
  else if (entry.policyVersion !== policyVersion) notes.push(text.terminal.changedSince);
  return {
    basePolicyVersion: policyVersion,
    patch,
    reason,
    cases: stockCases(patch, text),
    notes,
    undoes: entry.id,
  };
}
