// The questions that a tenant's candidates really ask, kept for replaying a change on all of them.
import { digestOf } from "../../../base/digest.ts";
import { CountersignError } from "../../../base/errors.ts";
import { parseJson } from "../../../base/json.ts";
import * as z from "../../../base/zod.ts";
import { exclusively } from "../../../store/exclusive.ts";
import { recordNames, type TunerContext } from "../../policy/context.ts";
import type { Conversation, Expectations } from "../../ras/inputs.ts";
import { historyLines } from "../../ras/chat_lines.ts";
import { bothExpectations } from "../saved_cases.ts";
import { commandWords } from "../../locales/command_words.ts";
import { keptChats, rewriteChats } from "./conversations.ts";
import { masked } from "./masking.ts";

/** The most questions that a tenant keeps. */
export const MAX_QUESTIONS = 2000;

/** A question as it was read from a file. */
export interface AskedQuestion extends Conversation, Expectations {
  /** The recruiter's question, if this is a short answer that means nothing without it. */
  answers?: string;
}

/** A question as it is kept: masked, and with an id that its repeats share. */
export interface Question extends Conversation, Expectations {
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
    // Masked again, because an earlier release missed some spellings.
    candidateMessage: z.string().min(1).transform(masked),
    conversationHistory: phrases,
    must_say: phrases,
    must_not_say: phrases,
  });
  const schema = z.object({ format: z.literal(1), questions: z.array(question) });
  const questions = schema.safeParse(parseJson(stored)).data?.questions;
  if (questions) return questions;
  const message = commandWords(context.text).questions.damaged;
  throw new CountersignError("failed", "damaged_questions", message);
}

/** Replaces a tenant's questions with what `next` returns. No other process writes meanwhile. */
function rewriteQuestions(
  context: TunerContext,
  tenantId: string,
  next: () => Promise<Question[]>,
): Promise<void> {
  const { records } = context;
  return exclusively(records, `questions-${recordNames(context, tenantId)[0]}`, async () => {
    const stored = JSON.stringify({ format: 1, questions: await next() });
    await records.replace(keyOf(context, tenantId), stored);
  });
}

/** Removes the questions with these ids, and their words from every chat and history. */
export async function removeQuestions(
  context: TunerContext,
  tenantId: string,
  ids: readonly string[],
): Promise<void> {
  const removed = new Set<string>();
  await rewriteQuestions(context, tenantId, async () => {
    const all = await keptQuestions(context, tenantId);
    for (const each of all) if (ids.includes(each.id)) removed.add(each.candidateMessage);
    const lines = historyLines([...removed].map((text) => ({ from: "candidate", text })));
    return all.filter(({ id }) => !ids.includes(id)).map((each) => (
      {
        ...each,
        conversationHistory: each.conversationHistory?.filter((line) => !lines.includes(line)),
      }
    ));
  });
  await rewriteChats(context, tenantId, async () =>
    (await keptChats(context, tenantId))
      .map((chat) => ({
        ...chat,
        messages: chat.messages.filter(({ text }) => !removed.has(text)),
      }))
      .filter(({ messages }) => messages.length > 0));
}

/** Adds questions to those that are kept, or replaces them. Past the limit it changes nothing. */
export async function importQuestions(
  context: TunerContext,
  tenantId: string,
  asked: readonly AskedQuestion[],
  { replace = false } = {},
): Promise<Imported> {
  let keptCount = 0;
  function add(byId: Map<string, Question>, question: Question): void {
    const first = byId.get(question.id) ?? question;
    const { must_say: _, must_not_say: __, ...rest } = first;
    byId.set(question.id, { ...rest, ...bothExpectations(first, question) });
    if (byId.size <= MAX_QUESTIONS) return;
    const message = commandWords(context.text).questions.tooMany(keptCount, MAX_QUESTIONS);
    throw new CountersignError("invalid", "too_many_cases", message, { limit: MAX_QUESTIONS });
  }

  // The file's repeats are dropped before the lock is taken, so that it is held only briefly.
  const distinct = new Map<string, Question>();
  let maskedCount = 0;
  for (const { answers = "", conversationHistory: earlier, ...question } of asked) {
    const candidateMessage = masked(question.candidateMessage);
    if (candidateMessage !== question.candidateMessage) maskedCount++;
    const id = idOf(masked(answers) + candidateMessage);
    // A repeated question is replayed in the first chat that held it.
    const history = earlier && !distinct.has(id) && { conversationHistory: earlier.map(masked) };
    add(distinct, { id, ...question, candidateMessage, ...history });
  }

  const all = new Map<string, Question>();
  await rewriteQuestions(context, tenantId, async () => {
    const before = replace ? [] : await keptQuestions(context, tenantId);
    keptCount = before.length;
    for (const question of [...before, ...distinct.values()]) add(all, question);
    return [...all.values()];
  });
  const added = all.size - keptCount;
  return { added, repeats: asked.length - added, masked: maskedCount, total: all.size };
}
