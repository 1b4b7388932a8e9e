import { digestOf } from "../core/digest.ts";
import { CountersignError } from "../core/errors.ts";
import { parseJson } from "../core/json.ts";
import * as z from "../core/zod.ts";
import { subjectOf, type TunerContext } from "./context.ts";
import type { Conversation } from "./inputs.ts";

/** Ten requests' worth, so that a replay leaves most of the service's 60 a minute to others. */
export const MAX_SAVED_CASES = 30;

/** A conversation that every later patch must get right. */
export interface SavedCase extends Conversation {
  id: string;
  /** Whether it blocked a patch, or a person added it. */
  origin: "blocked" | "added";
  savedAt: string;
}

const FILE = /^([0-9a-f]{8})\.json$/;

function folderOf(context: TunerContext, tenantId: string): string {
  return `cases/${digestOf(subjectOf(context, tenantId)).slice(0, 32)}`;
}

/** A conversation's id. The same one is saved only once. */
export function idOf({ candidateMessage, conversationHistory = [] }: Conversation): string {
  return digestOf(
    ...[...conversationHistory, candidateMessage].map((text) => text.trim().normalize()),
  ).slice(0, 8);
}

async function savedIds(context: TunerContext, tenantId: string): Promise<string[]> {
  const names = await context.records.list(folderOf(context, tenantId));
  return names.flatMap((name) => FILE.exec(name)?.[1] ?? []);
}

/** A tenant's saved cases, oldest first, and the ids of those that cannot be read. */
export async function savedCases(
  context: TunerContext,
  tenantId: string,
): Promise<{ cases: SavedCase[]; damaged: string[] }> {
  const schema = z.object({
    format: z.literal(1),
    candidateMessage: z.string().min(1),
    conversationHistory: z.array(z.string()).optional(),
    origin: z.enum(["blocked", "added"]),
    savedAt: z.iso.datetime(),
  }).transform(({ format: _, ...saved }) => saved);
  const cases: SavedCase[] = [];
  const damaged: string[] = [];
  for (const id of await savedIds(context, tenantId)) {
    const text = await context.records.read(`${folderOf(context, tenantId)}/${id}.json`);
    const saved = schema.safeParse(parseJson(text ?? "")).data;
    if (saved) cases.push({ id, ...saved });
    else if (text !== undefined) damaged.push(id);
  }
  return { cases: cases.sort((a, b) => a.savedAt.localeCompare(b.savedAt)), damaged };
}

/** Saves the conversations that are new, and returns their ids. Past the limit it saves none. */
export async function saveCases(
  context: TunerContext,
  tenantId: string,
  conversations: readonly Conversation[],
  origin: SavedCase["origin"],
): Promise<string[]> {
  const present = await savedIds(context, tenantId);
  const fresh = new Map(conversations.map((each) => [idOf(each), each]));
  for (const id of present) fresh.delete(id);
  if (fresh.size > 0 && present.length + fresh.size > MAX_SAVED_CASES) {
    const message = context.text.cases.full(MAX_SAVED_CASES);
    throw new CountersignError("invalid", "too_many_cases", message, { limit: MAX_SAVED_CASES });
  }
  const savedAt = new Date(context.now()).toISOString();
  for (const [id, { candidateMessage, conversationHistory }] of fresh) {
    const text = JSON.stringify({
      format: 1,
      candidateMessage,
      conversationHistory,
      origin,
      savedAt,
    });
    await context.records.replace(`${folderOf(context, tenantId)}/${id}.json`, text);
  }
  return [...fresh.keys()];
}

/** Removes saved cases. If one of the ids is unknown it removes none. */
export async function removeCases(
  context: TunerContext,
  tenantId: string,
  ids: readonly string[],
): Promise<void> {
  const present = await savedIds(context, tenantId);
  const id = ids.find((each) => !present.includes(each));
  if (id !== undefined) {
    throw new CountersignError("invalid", "unknown_case", context.text.cases.unknown(id), { id });
  }
  for (const each of ids) await context.records.take(`${folderOf(context, tenantId)}/${each}.json`);
}
