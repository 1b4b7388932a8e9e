// The conversations that every later patch of a tenant must get right.
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import { parseJson } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import { exclusively } from "../../store/exclusive.ts";
import { recordNames, type TunerContext } from "../policy/context.ts";
import { hasExpectations } from "./expectations.ts";
import type { Conversation, Expectations } from "../ras/inputs.ts";

/** Ten requests' worth, so that a replay leaves most of the service's 60 a minute to others. */
const MAX_SAVED_CASES = 30;

/** A conversation that every later patch must get right. */
export interface SavedCase extends Conversation, Expectations {
  id: string;
  /** Whether it blocked a patch, or a person added it. */
  origin: "blocked" | "added";
  savedAt: string;
}

const FILE = /^([0-9a-f]{8})\.json$/;

function foldersOf(context: TunerContext, tenantId: string): string[] {
  return recordNames(context, tenantId).map((name) => `cases/${name}`);
}

/** A conversation's id. The same one is saved only once. */
export function idOf({ candidateMessage, conversationHistory = [] }: Conversation): string {
  const messages = [...conversationHistory, candidateMessage];
  return digestOf(...messages.map((text) => text.trim().normalize())).slice(0, 8);
}

/** Each saved case's key in the Store, by its id. Of two with one id, the newer name's counts. */
async function savedKeys(context: TunerContext, tenantId: string): Promise<Map<string, string>> {
  const keys = new Map<string, string>();
  for (const folder of foldersOf(context, tenantId)) {
    for (const name of await context.records.list(folder)) {
      const id = FILE.exec(name)?.[1];
      if (id && !keys.has(id)) keys.set(id, `${folder}/${name}`);
    }
  }
  return keys;
}

/** A tenant's saved cases, oldest first, and the ids of those that cannot be read. */
export async function savedCases(
  context: TunerContext,
  tenantId: string,
): Promise<{ cases: SavedCase[]; damaged: string[] }> {
  const texts = z.array(z.string()).optional();
  const schema = z.object({
    format: z.literal([1, 2]),
    candidateMessage: z.string().min(1),
    conversationHistory: texts,
    must_say: texts,
    must_not_say: texts,
    origin: z.enum(["blocked", "added"]),
    savedAt: z.iso.datetime(),
  }).transform(({ format: _, ...saved }) => saved);
  const cases: SavedCase[] = [];
  const damaged: string[] = [];
  for (const [id, key] of await savedKeys(context, tenantId)) {
    const text = await context.records.read(key);
    const saved = schema.safeParse(parseJson(text ?? "")).data;
    if (saved) cases.push({ id, ...saved });
    else if (text !== undefined) damaged.push(id);
  }
  return { cases: cases.sort((a, b) => a.savedAt.localeCompare(b.savedAt)), damaged };
}

/** The phrases of both, each once. Adding a case again never drops what it required before. */
export function bothExpectations(first: Expectations, second: Expectations): Expectations {
  const both: Expectations = {};
  for (const key of ["must_say", "must_not_say"] as const) {
    const phrases = new Set([...first[key] ?? [], ...second[key] ?? []]);
    if (phrases.size > 0) both[key] = [...phrases];
  }
  return both;
}

/**
 * Saves the conversations that are new or bring new expectations, and returns their ids.
 * Past the limit it saves none.
 */
export function saveCases(
  context: TunerContext,
  tenantId: string,
  conversations: readonly (Conversation & Expectations)[],
  origin: SavedCase["origin"],
): Promise<string[]> {
  const lock = `cases-${recordNames(context, tenantId)[0]}`;
  return exclusively(
    context.records,
    lock,
    () => addCases(context, tenantId, conversations, origin),
  );
}

async function addCases(
  context: TunerContext,
  tenantId: string,
  conversations: readonly (Conversation & Expectations)[],
  origin: SavedCase["origin"],
): Promise<string[]> {
  const { cases, damaged } = await savedCases(context, tenantId);
  const known = new Map<string, Expectations>(cases.map((each) => [each.id, each]));
  const changed = new Map<string, Conversation & Expectations>();
  for (const each of conversations) {
    const id = idOf(each);
    const old = known.get(id);
    const expectations = bothExpectations(old ?? {}, each);
    if (old && digestOf(expectations) === digestOf(bothExpectations(old, {}))) continue;
    const { candidateMessage, conversationHistory } = each;
    changed.set(id, { candidateMessage, conversationHistory, ...expectations });
    known.set(id, expectations);
  }
  const total = new Set([...known.keys(), ...damaged]).size;
  if (total > MAX_SAVED_CASES && total > cases.length + damaged.length) {
    const message = context.text.cases.full(MAX_SAVED_CASES);
    throw new CountersignError("invalid", "too_many_cases", message, { limit: MAX_SAVED_CASES });
  }

  const [folder] = foldersOf(context, tenantId);
  const savedAt = new Date(context.now()).toISOString();
  for (const [id, each] of changed) {
    // A release that knows no expectations must take such a case as damaged, not as passed.
    const format = hasExpectations(each) ? 2 : 1;
    const text = JSON.stringify({ format, ...each, origin, savedAt });
    await context.records.replace(`${folder}/${id}.json`, text);
  }
  return [...changed.keys()];
}

/** Removes saved cases. If one of the ids is unknown it removes none. */
export async function removeCases(
  context: TunerContext,
  tenantId: string,
  ids: readonly string[],
): Promise<void> {
  const present = await savedKeys(context, tenantId);
  const id = ids.find((each) => !present.has(each));
  if (id !== undefined) {
    throw new CountersignError("invalid", "unknown_case", context.text.cases.unknown(id), { id });
  }
  for (const folder of foldersOf(context, tenantId)) {
    for (const each of ids) await context.records.take(`${folder}/${each}.json`);
  }
}
