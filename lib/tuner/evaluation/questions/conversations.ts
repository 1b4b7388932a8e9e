// A tenant's imported chats, with what the recruiter or the bot really answered.
import { digestOf } from "../../../base/digest.ts";
import { CountersignError } from "../../../base/errors.ts";
import { parseJson } from "../../../base/json.ts";
import { clip } from "../../../base/text/escape.ts";
import * as z from "../../../base/zod.ts";
import { exclusively } from "../../../store/exclusive.ts";
import { commandWords } from "../../locales/command_words.ts";
import { recordNames, type TunerContext } from "../../policy/context.ts";
import { historyLines, type Sender } from "../../ras/chat_lines.ts";
import type { Conversation } from "../../ras/inputs.ts";
import { masked } from "./masking.ts";

/** How much of what came before a message is replayed with it. */
const HISTORY_MESSAGES = 10;
const HISTORY_MESSAGE_LENGTH = 500;

/** One text message. */
export interface Message {
  from: Sender;
  text: string;
  /** When it was sent, as the export wrote it. */
  at?: string;
}

/** One candidate's chat, as it was read from a file. */
export interface Chat {
  /** What the export calls the candidate. It is never sent to a service or a model. */
  candidate?: string;
  /** The job that was applied for. */
  job?: string;
  messages: Message[];
}

/** A chat as it is kept: masked, and with an id that a later export of it shares. */
export interface KeptChat extends Chat {
  id: string;
}

/** What a candidate said in a row, what came before it, and what was really answered. */
export interface Exchange extends Conversation {
  /** Absent when nobody answered. */
  reply?: string;
}

/** The `conversationHistory` of the message at `index`. Undefined when nothing came before it. */
export function historyBefore({ job, messages }: Chat, index: number): string[] | undefined {
  const earlier = messages.slice(Math.max(0, index - HISTORY_MESSAGES), index)
    .map(({ from, text }) => ({ from, text: clip(text, HISTORY_MESSAGE_LENGTH) }));
  const lines = historyLines(earlier, job);
  return lines.length > 0 ? lines : undefined;
}

/** A chat's exchanges. If the recruiter spoke first, the first has an empty `candidateMessage`. */
export function exchangesOf(chat: Chat): Exchange[] {
  const exchanges: Exchange[] = [];
  const joined = (earlier: string | undefined, text: string): string =>
    earlier ? `${earlier}\n${text}` : text;
  for (const [index, { from, text }] of chat.messages.entries()) {
    if (index === 0 || (from === "candidate" && exchanges.at(-1)!.reply !== undefined)) {
      exchanges.push({ candidateMessage: "", conversationHistory: historyBefore(chat, index) });
    }
    const last = exchanges.at(-1)!;
    if (from === "candidate") last.candidateMessage = joined(last.candidateMessage, text);
    else last.reply = joined(last.reply, text);
  }
  return exchanges;
}

/** Chats with their personal numbers masked, and their ids. */
export function maskedChats(chats: readonly Chat[]): KeptChat[] {
  const seen = new Map<string, number>();
  return chats.map((chat) => {
    const candidate = chat.candidate && masked(chat.candidate);
    const messages = chat.messages.map((message) => ({ ...message, text: masked(message.text) }));
    // With no name, only all of its messages tell one chat from another.
    const digest = digestOf(
      candidate ? [candidate, messages[0]!.text, messages[0]!.at ?? ""] : JSON.stringify(messages),
    );
    seen.set(digest, (seen.get(digest) ?? 0) + 1);
    const id = digestOf(digest, seen.get(digest)).slice(0, 12);
    return { id, candidate, job: chat.job && masked(chat.job), messages };
  });
}

function keyOf(context: TunerContext, tenantId: string): string {
  return `chats/${recordNames(context, tenantId)[0]}.json`;
}

/** A tenant's chats, in the order of their import. Throws `damaged_questions`. */
export async function keptChats(context: TunerContext, tenantId: string): Promise<KeptChat[]> {
  const stored = await context.records.read(keyOf(context, tenantId));
  if (stored === undefined) return [];
  const [text, maybe] = [z.string(), z.string().optional()];
  const message = z.object({ from: z.enum(["candidate", "recruiter"]), text, at: maybe });
  const chat = z.object({ id: text, candidate: maybe, job: maybe, messages: z.array(message) });
  const schema = z.object({ format: z.literal(1), chats: z.array(chat) });
  const chats = schema.safeParse(parseJson(stored)).data?.chats;
  if (chats) return chats;
  const damaged = commandWords(context.text).questions.damaged;
  throw new CountersignError("failed", "damaged_questions", damaged);
}

/** Replaces a tenant's chats with what `next` returns. No other process writes meanwhile. */
export function rewriteChats(
  context: TunerContext,
  tenantId: string,
  next: () => Promise<KeptChat[]>,
): Promise<void> {
  const { records } = context;
  return exclusively(records, `chats-${recordNames(context, tenantId)[0]}`, async () => {
    const chats = await next();
    if (chats.length === 0) await records.take(keyOf(context, tenantId));
    else await records.replace(keyOf(context, tenantId), JSON.stringify({ format: 1, chats }));
  });
}

/** Adds chats to those that are kept, or replaces them. A chat that has grown is kept once. */
export function importChats(
  context: TunerContext,
  tenantId: string,
  chats: readonly Chat[],
  { replace = false } = {},
): Promise<void> {
  const added = maskedChats(chats);
  return rewriteChats(context, tenantId, async () => {
    const byId = new Map<string, KeptChat>();
    for (const chat of [...replace ? [] : await keptChats(context, tenantId), ...added]) {
      const isOlder = chat.messages.length < (byId.get(chat.id)?.messages.length ?? 0);
      if (!isOlder) byId.set(chat.id, chat);
    }
    return [...byId.values()];
  });
}
