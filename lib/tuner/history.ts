import { newId } from "../core/ids.ts";
import { digestOf } from "../core/digest.ts";
import { parseJson } from "../core/json.ts";
import * as z from "../core/zod.ts";
import { subjectOf, type TunerContext } from "./context.ts";
import type { HistoryEntry } from "./outputs.ts";

/** An entry, with what ties it to others. */
export interface Recorded {
  /** A later line with the same id replaces the earlier: a write is noted before it is sent. */
  id: string;
  /** The evaluation that a write rested on. */
  evaluationId?: string;
  entry: HistoryEntry;
}

function lineSchema(): z.ZodType<Recorded> {
  const object = z.record(z.string(), z.unknown()).optional();
  const text = z.string().optional();
  const side = z.unknown().optional();
  return z.object({
    format: z.literal(1),
    id: z.string(),
    evaluationId: text,
    entry: z.object({
      kind: z.enum(["evaluation", "refusal", "write"]),
      at: z.iso.datetime(),
      tool: z.string(),
      basePolicyVersion: z.string(),
      patch: object,
      reason: text,
      verdict: z.enum(["ready_to_publish", "decide_with_warnings", "rollback_to_propose"])
        .optional(),
      message: text,
      code: text,
      replies: z.array(
        z.object({ candidateMessage: z.string(), before: z.string(), after: z.string() }),
      ).optional(),
      outcome: z.enum(["saved", "unknown"]).optional(),
      policyVersion: text,
      diff: z.array(z.object({ path: z.string(), before: side, after: side })).optional(),
      undoPatch: object,
      undoLeaves: z.array(z.string()).optional(),
    }),
  });
}

function keyOf(context: TunerContext, tenantId: string): string {
  return `history/${digestOf(subjectOf(context, tenantId)).slice(0, 32)}.jsonl`;
}

/** Adds to a tenant's history. A failure is never thrown: it comes back as a warning. */
export async function record(
  context: TunerContext,
  tenantId: string,
  entry: Omit<HistoryEntry, "at">,
  { id = newId(), evaluationId }: Partial<Omit<Recorded, "entry">> = {},
): Promise<string[]> {
  try {
    const at = new Date(context.now()).toISOString();
    const line = JSON.stringify({ format: 1, id, evaluationId, entry: { at, ...entry } });
    await context.records.append(keyOf(context, tenantId), line);
    return [];
  } catch {
    return [context.text.history.notRecorded];
  }
}

/** The newest `limit` entries that are `wanted`, newest first, and how many lines were unreadable. */
export async function newest(
  context: TunerContext,
  tenantId: string,
  limit: number,
  wanted: (entry: HistoryEntry) => boolean = () => true,
): Promise<{ found: Recorded[]; unreadable: number }> {
  const schema = lineSchema();
  for (let count = 2 * limit + 2;; count *= 4) {
    const lines = await context.records.tail(keyOf(context, tenantId), count);
    const seen = new Set<string>();
    const found: Recorded[] = [];
    let unreadable = 0;
    for (const line of lines.toReversed()) {
      const recorded = schema.safeParse(parseJson(line)).data;
      if (!recorded) unreadable++;
      else if (!seen.has(recorded.id)) {
        seen.add(recorded.id);
        if (wanted(recorded.entry) && found.push(recorded) === limit) break;
      }
    }
    if (found.length === limit || lines.length < count) return { found, unreadable };
  }
}
