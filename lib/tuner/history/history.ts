// A tenant's log of evaluations, refusals and writes. It is only appended to, and read backwards.
import { newId } from "../../base/ids.ts";
import { parseJson } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import { linesBackwards } from "../../store/store.ts";
import { recordNames, type RecordPlace } from "../policy/context.ts";
import {
  ACTIONS,
  diffSchema,
  evidenceSchema,
  offencesSchema,
  type ShownEvidence,
} from "../evaluation/evidence.ts";
import { risksSchema } from "../policy/risks.ts";
import type { HistoryEntry } from "../ras/outputs.ts";
import { storeCauseInWords } from "../locales/store_text.ts";

/** How many characters of a line's id make the id that people see and type. */
const SHORT_ID_LENGTH = 8;
/** A line and the one that replaces it are written within one request, so they stand close. */
const REPLACEMENT_WINDOW = 10_000;

/** What is kept beside an entry. */
export interface Attachments {
  /** A later line with the same id replaces the earlier: a write is noted before it is sent. */
  id: string;
  /** The evaluation that a write rested on. */
  evaluationId?: string;
  /** Every case's replies and every check. It is too long to hand to a calling model. */
  evidence?: ShownEvidence;
}

/** An entry, with what is kept beside it. */
export interface Recorded extends Attachments {
  entry: HistoryEntry;
}

function lineSchema(): z.ZodType<Recorded> {
  const object = z.record(z.string(), z.unknown()).optional();
  const text = z.string().optional();
  const reply = z.object({ candidateMessage: z.string(), before: z.string(), after: z.string() });
  const entry = z.object({
    kind: z.enum(["evaluation", "refusal", "write"]),
    at: z.iso.datetime(),
    tool: z.string(),
    basePolicyVersion: z.string(),
    patch: object,
    reason: text,
    verdict: z.enum(ACTIONS).optional(),
    message: text,
    code: text,
    proposedBy: text,
    approvedBy: text,
    rejectedBy: text,
    rejectionReason: text,
    offences: offencesSchema().optional(),
    replies: z.array(reply).optional(),
    outcome: z.enum(["saved", "unknown"]).optional(),
    policyVersion: text,
    diff: diffSchema().optional(),
    risks: risksSchema().optional(),
    undoes: text,
    undoPatch: object,
    undoLeaves: z.array(z.string()).optional(),
  });
  return z.object({
    format: z.literal(1),
    id: z.string(),
    evaluationId: text,
    evidence: evidenceSchema(),
    entry,
  }).transform((line) => {
    const id = line.id.slice(0, SHORT_ID_LENGTH);
    return { ...line, entry: { id, ...line.entry } };
  });
}

function keysOf(place: RecordPlace, tenantId: string): string[] {
  return recordNames(place, tenantId).map((name) => `history/${name}.jsonl`);
}

/** Adds to a tenant's history. A failure is never thrown: it comes back as a warning. */
export async function record(
  place: RecordPlace,
  tenantId: string,
  entry: Omit<HistoryEntry, "at" | "id">,
  { id = newId(), evaluationId, evidence }: Partial<Attachments> = {},
): Promise<string[]> {
  try {
    const at = new Date(place.now()).toISOString();
    const line = { format: 1, id, tenantId, evaluationId, entry: { at, ...entry }, evidence };
    await place.records.append(keysOf(place, tenantId)[0]!, JSON.stringify(line));
    return [];
  } catch (error) {
    return [place.text.history.notRecorded(storeCauseInWords(error, place.text))];
  }
}

/** One log's entries, newest first. A line that cannot be read yields undefined. */
async function* entriesOfLog(
  place: RecordPlace,
  key: string,
): AsyncGenerator<Recorded | undefined> {
  const schema = lineSchema();
  // Two generations of ids, so that memory stays flat however long the log is.
  let recentIds = new Set<string>();
  let olderIds = new Set<string>();
  for await (const line of linesBackwards(place.records, key)) {
    const recorded = schema.safeParse(parseJson(line)).data;
    if (recorded && (recentIds.has(recorded.id) || olderIds.has(recorded.id))) continue;
    if (recorded) recentIds.add(recorded.id);
    if (recentIds.size === REPLACEMENT_WINDOW) {
      olderIds = recentIds;
      recentIds = new Set();
    }
    yield recorded;
  }
}

/**
 * A tenant's entries, newest first, from the logs under all of its service's names.
 * `onUnreadable` is called for each damaged line that is passed.
 */
export async function* newestFirst(
  place: RecordPlace,
  tenantId: string,
  onUnreadable: () => void = () => {},
): AsyncGenerator<Recorded> {
  const logs = keysOf(place, tenantId).map((key) => entriesOfLog(place, key));
  async function nextOf(log: typeof logs[number]): Promise<Recorded | undefined> {
    for (let next = await log.next(); !next.done; next = await log.next()) {
      if (next.value) return next.value;
      onUnreadable();
    }
  }
  try {
    const heads: (Recorded | undefined)[] = [];
    for (const log of logs) heads.push(await nextOf(log));
    while (heads.some(Boolean)) {
      const times = heads.map((head) => head ? Date.parse(head.entry.at) : -Infinity);
      const newest = times.indexOf(Math.max(...times));
      yield heads[newest]!;
      heads[newest] = await nextOf(logs[newest]!);
    }
  } finally {
    for (const log of logs) await log.return(undefined);
  }
}

/** The tenants of this service whose newest entry names them. Older releases' entries do not. */
export async function tenantsWithHistory(place: RecordPlace): Promise<string[]> {
  const named = z.object({ tenantId: z.string() });
  const tenants = new Set<string>();
  for (const name of await place.records.list("history")) {
    const key = `history/${name}`;
    const [line = ""] = await place.records.tail(key, 1);
    const tenantId = named.safeParse(parseJson(line)).data?.tenantId;
    if (tenantId && keysOf(place, tenantId).includes(key)) tenants.add(tenantId);
  }
  return [...tenants].sort();
}
