// The questions that a tenant's candidates really ask, kept for replaying a change on all of them.
import { digestOf } from "../../../base/digest.ts";
import { CountersignError } from "../../../base/errors.ts";
import { parseJson } from "../../../base/json.ts";
import * as z from "../../../base/zod.ts";
import { recordNames, type TunerContext } from "../../policy/context.ts";
import type { Expectations } from "../../ras/inputs.ts";
import { bothExpectations } from "../saved_cases.ts";
import { commandWords } from "../../locales/command_words.ts";
import { masked } from "./masking.ts";

/** The most questions that a tenant keeps. */
export const MAX_QUESTIONS = 2000;

/** A question as it was read from a file. */
export interface AskedQuestion extends Expectations {
  candidateMessage: string;
}

/** A question as it is kept: masked, and with an id that its repeats share. */
export interface Question extends AskedQuestion {
  id: string;
}

/** What an import did. */
export interface Imported {
  added: number;
  /** Repeats within the file, and questions that were kept already. */
  repeats: number;
  /** Questions in which a number was masked. */
  masked: number;
  total: number;
}

function keyOf(context: TunerContext, tenantId: string): string {
  return `questions/${recordNames(context, tenantId)[0]}.json`;
}

/** Questions that differ only in case, width, spacing or closing marks are the same question. */
function idOf(message: string): string {
  const plain = message.normalize("NFKC").toLowerCase().replace(/\s+/g, "");
  let end = plain.length;
  while (end > 1 && "?!.。~,、…".includes(plain[end - 1]!)) end--;
  return digestOf(plain.slice(0, end)).slice(0, 12);
}

/** A tenant's questions, in the order of their import. Throws `damaged_questions`. */
export async function keptQuestions(context: TunerContext, tenantId: string): Promise<Question[]> {
  const stored = await context.records.read(keyOf(context, tenantId));
  if (stored === undefined) return [];
  const phrases = z.array(z.string()).optional();
  const question = z.object({
    id: z.string(),
    candidateMessage: z.string().min(1),
    must_say: phrases,
    must_not_say: phrases,
  });
  const schema = z.object({ format: z.literal(1), questions: z.array(question) });
  const questions = schema.safeParse(parseJson(stored)).data?.questions;
  if (questions) return questions;
  const message = commandWords(context.text).questions.damaged;
  throw new CountersignError("failed", "damaged_questions", message);
}

/** Sets a tenant's questions, all at once. */
export function keepQuestions(
  context: TunerContext,
  tenantId: string,
  questions: readonly Question[],
): Promise<void> {
  return context.records.replace(
    keyOf(context, tenantId),
    JSON.stringify({ format: 1, questions }),
  );
}

/** Adds questions to those that are kept, or replaces them. Past the limit it changes nothing. */
export async function importQuestions(
  context: TunerContext,
  tenantId: string,
  asked: readonly AskedQuestion[],
  { replace = false } = {},
): Promise<Imported> {
  const before = replace ? [] : await keptQuestions(context, tenantId);
  const byId = new Map(before.map((question) => [question.id, question]));
  let maskedCount = 0;
  for (const question of asked) {
    const candidateMessage = masked(question.candidateMessage);
    if (candidateMessage !== question.candidateMessage) maskedCount++;
    const id = idOf(candidateMessage);
    const first = byId.get(id) ?? { id, candidateMessage };
    byId.set(id, { ...first, ...bothExpectations(first, question) });
  }
  if (byId.size > MAX_QUESTIONS) {
    const say = commandWords(context.text).questions;
    const message = say.tooMany(byId.size, before.length, MAX_QUESTIONS);
    throw new CountersignError("invalid", "too_many_cases", message, { limit: MAX_QUESTIONS });
  }
  await keepQuestions(context, tenantId, [...byId.values()]);
  const added = byId.size - before.length;
  return { added, repeats: asked.length - added, masked: maskedCount, total: byId.size };
}
