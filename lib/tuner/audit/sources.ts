// Where an audit's conversations come from: an export, or what the tenant has imported.
import { CountersignError } from "../../base/errors.ts";
import { type Chat, exchangesOf, keptChats } from "../evaluation/questions/conversations.ts";
import { keptQuestions } from "../evaluation/questions/questions.ts";
import { auditWords } from "../locales/audit_words.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { commandWords } from "../locales/command_words.ts";
import type { TunerContext } from "../policy/context.ts";
import type { Exchange } from "./problems.ts";

/** Chats go by number, so that an audit holds no candidate's name. */
function numbered(chats: readonly Chat[]): Exchange[] {
  return chats.flatMap((each, chat) =>
    exchangesOf(each).map((exchange) => ({ ...exchange, chat }))
  );
}

/** Everything that the bot said in these chats. Throws `no_replies`. */
export function answeredIn(chats: readonly Chat[], text: Catalogue): Exchange[] {
  const answered = numbered(chats).filter(({ reply }) => reply);
  if (answered.length > 0) return answered;
  throw new CountersignError("invalid", "no_replies", auditWords(text).noReplies);
}

/** What was asked in the imported chats, and each imported question that is in none of them. */
export async function importedExchanges(
  context: TunerContext,
  tenantId: string,
): Promise<Exchange[]> {
  const chats = await keptChats(context, tenantId);
  const inChats = new Set(chats.flatMap(({ messages }) => messages.map(({ text }) => text)));
  const alone = (await keptQuestions(context, tenantId))
    .filter(({ candidateMessage }) => !inChats.has(candidateMessage))
    .map((question, at) => ({ ...question, chat: chats.length + at }));
  const asked = [...numbered(chats), ...alone].filter(({ candidateMessage }) => candidateMessage)
    .map((exchange) => ({ ...exchange, reply: undefined }));
  if (asked.length > 0) return asked;
  const message = commandWords(context.text).questions.none(tenantId);
  throw new CountersignError("invalid", "no_questions", message, { tenantId });
}
