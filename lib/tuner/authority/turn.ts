// One message to be answered, with the chat before it.
import { stageByKeywords, type Topic, topicsIn } from "../evaluation/questions/stage_signs.ts";
import { type ChatLine, readHistory } from "../ras/chat_lines.ts";
import type { Input } from "./requests.ts";
import type { Stage } from "../policy/stages.ts";

const WORRY =
  /担心|怕|太[低少远累]|没有?经验|靠谱|骗|\b(worr\w+|afraid|too (low|far)|no experience|scam)\b/;

export type { Topic };

/** One message to be answered. */
export interface Turn {
  message: string;
  history: ChatLine[];
  /** The job that the candidate applied for. */
  job: string | undefined;
  voiceId: string | undefined;
  language: "zh" | "en";
  stage: Stage;
  /** What the candidate asks about. */
  topics: Topic[];
  /** Whether the message voices a worry. */
  worried: boolean;
}

/** The language that a text is mostly in, as far as its script tells. */
export function languageOf(text: string): "zh" | "en" {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[a-z]{2,}/gi) > count(/\p{sc=Han}/gu) ? "en" : "zh";
}

/** Reads a case's input. */
export function turnOf(input: Partial<Input> & Pick<Input, "candidateMessage">): Turn {
  const { candidateMessage: message, conversationHistory = [] } = input;
  const { messages: history, job } = readHistory(conversationHistory);
  const [topics, stage] = [topicsIn(message), stageByKeywords(message)];
  const worried = WORRY.test(message.normalize("NFKC").toLowerCase());
  const voiceId = input.industryVoiceId;
  const language = languageOf(message);
  return { message, history, job, voiceId, language, stage, topics, worried };
}

/** The words that may name the shop or job that a turn is about. */
export function subjectOf({ job, message }: Turn): string {
  return job ? `${job}\n${message}` : message;
}

/** A turn as a model is shown it. */
export function chatRecord({ job, history, message }: Turn, now: Date): object {
  const today = now.toLocaleDateString("en-GB", { dateStyle: "full" });
  return { today, jobAppliedFor: job, history, candidateMessage: message };
}
