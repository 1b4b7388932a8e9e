// Finds entries in a tenant's history: by time, or by id.
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import { clip } from "../../base/text/escape.ts";
import type { RecordPlace } from "../policy/context.ts";
import { newestFirst, type Recorded } from "./history.ts";
import { LaterWrites } from "./undo.ts";

/** How many entries are given when no limit is named, and the most that may be named. */
export const HISTORY_LIMITS = { usual: 10, most: 1000 };

const DAY_MS = 86_400_000;
const DAYS_AGO = /^(\d{1,4}) ?(?:d|days?|天前?)$/i;
const LOCAL_TIME = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?(?:[ T]*(\d\d?):(\d\d)(?::(\d\d))?)?$/;
const ZONED_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/;

/** Which entries are wanted. `since` and `until` are milliseconds, and both count as inside. */
export interface HistoryQuery {
  limit?: number;
  since?: number;
  until?: number;
}

/**
 * The first or last millisecond of a day or minute as people type it, in the reader's time zone.
 * `7d` is seven days ago. Undefined when the text is no such thing.
 */
export function momentOf(typed: string, edge: "since" | "until", now: number): number | undefined {
  const text = typed.normalize("NFKC").trim();
  const daysAgo = DAYS_AGO.exec(text)?.[1];
  if (daysAgo) return now - Number(daysAgo) * DAY_MS;
  if (ZONED_TIME.test(text)) return Date.parse(text) || undefined;

  const parts = LOCAL_TIME.exec(text)?.slice(1).filter(Boolean).map(Number);
  if (!parts) return undefined;
  const rest = edge === "since" ? [0, 0, 0, 0] : [23, 59, 59, 999];
  const [year = 0, month = 0, day = 0, ...clock] = [...parts, ...rest.slice(parts.length - 3)];
  const [hour = 0, minute = 0, second = 0, millisecond = 0] = clock;
  const date = new Date(year, month - 1, day, hour, minute, second, millisecond);
  // A date such as 30 February rolls over into the next month.
  const exists = date.getMonth() === month - 1 && hour < 24 && minute < 60 && second < 60;
  return exists ? date.getTime() : undefined;
}

/** {@link momentOf} for a bound that may be absent. Throws `invalid_input` for a bad one. */
export function boundOf(
  place: RecordPlace,
  edge: "since" | "until",
  typed: string | undefined,
): number | undefined {
  if (typed === undefined) return undefined;
  const moment = momentOf(typed, edge, place.now());
  if (moment !== undefined) return moment;
  const issues = [{ path: edge, message: "must be a date such as 2026-11-03, or 7d" }];
  const message = place.text.history.badDate(clip(typed, 60));
  throw new CountersignError("invalid", "invalid_input", message, { issues });
}

/** A refusal is recorded without the policy at hand, so it takes its change's risks from the others. */
function withSharedRisks(found: Recorded[]): Recorded[] {
  const changeOf = ({ entry }: Recorded): string => digestOf(entry.basePolicyVersion, entry.patch);
  const known = new Map(
    found.filter(({ entry }) => entry.patch && entry.risks).map((
      each,
    ) => [changeOf(each), each.entry.risks]),
  );
  return found.map((each) => {
    const risks = each.entry.risks ?? known.get(changeOf(each));
    return risks ? { ...each, entry: { ...each.entry, risks } } : each;
  });
}

/**
 * The newest entries that fit, and how many damaged lines were passed on the way.
 * Each write's `undoPatch` is brought up to date with the writes that came after it.
 */
export async function searchHistory(
  place: RecordPlace,
  tenantId: string,
  { limit = HISTORY_LIMITS.usual, since = -Infinity, until = Infinity }: HistoryQuery = {},
): Promise<{ found: Recorded[]; unreadable: number }> {
  const found: Recorded[] = [];
  const later = new LaterWrites();
  let unreadable = 0;
  for await (const recorded of newestFirst(place, tenantId, () => unreadable++)) {
    const at = Date.parse(recorded.entry.at);
    if (at >= since && at <= until) {
      found.push({ ...recorded, entry: later.withPresentUndo(recorded.entry) });
    }
    if (found.length === limit) break;
    later.note(recorded.entry);
  }
  return { found: withSharedRisks(found), unreadable };
}

/** The entry with this id. Throws `unknown_entry`. */
export async function entryWithId(
  place: RecordPlace,
  tenantId: string,
  id: string,
): Promise<Recorded> {
  const wanted = id.normalize("NFKC").trim().toLowerCase();
  const later = new LaterWrites();
  for await (const recorded of newestFirst(place, tenantId)) {
    if (recorded.entry.id === wanted) {
      return { ...recorded, entry: later.withPresentUndo(recorded.entry) };
    }
    later.note(recorded.entry);
  }
  const message = place.text.history.unknownEntry(clip(id, 60), tenantId);
  throw new CountersignError("invalid", "unknown_entry", message, { id });
}
