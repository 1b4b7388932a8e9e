// The service takes a chat's history as plain lines. A label at the start of each says whose it is.

/** Who sent a message. */
export type Sender = "candidate" | "recruiter";

/** One message of a chat. A line with no label has no sender. */
export interface ChatLine {
  from?: Sender;
  text: string;
}

const LABELS = { candidate: "候选人", recruiter: "招聘方", job: "应聘岗位" };
const KNOWN_LABELS: [keyof typeof LABELS, RegExp][] = [
  ["candidate", /^(候选人|求职者|应聘者|用户|对方|candidate|applicant|user)$/i],
  ["recruiter", /^(招聘(方|者|官|专员)?|机器人|客服|助手|我|hr|boss|recruiter|bot|assistant|me)$/i],
  ["job", /^(应聘岗位|应聘职位|job applied for)$/i],
];

/** The sender that a word such as 候选人 or HR stands for. */
export function senderNamed(word: string): Sender | undefined {
  const kind = KNOWN_LABELS.find(([, pattern]) => pattern.test(word))?.[0];
  return kind === "job" ? undefined : kind;
}

/** A `conversationHistory`: the job that was applied for, then each message with its label. */
export function historyLines(messages: readonly Required<ChatLine>[], job?: string): string[] {
  const lines = messages.map(({ from, text }) => `${LABELS[from]}：${text}`);
  return job ? [`${LABELS.job}：${job}`, ...lines] : lines;
}

/** Reads a `conversationHistory`. */
export function readHistory(lines: readonly string[]): { messages: ChatLine[]; job?: string } {
  const messages: ChatLine[] = [];
  let job: string | undefined;
  for (const line of lines) {
    const [, label = "", text = ""] = /^([^:：]{1,20})[:：]\s*([^]*)$/.exec(line) ?? [];
    const kind = KNOWN_LABELS.find(([, pattern]) => pattern.test(label.trim()))?.[0];
    if (kind === "job") job = text;
    else messages.push(kind ? { from: kind, text } : { text: line });
  }
  return { messages, job };
}
