// Turns the rows of a chat export into chats: who sent each message, and to which chat it belongs.
import { plainHeading } from "../../../base/user_files/tables/headings.ts";
import type { Sheet, SheetRow } from "../../../base/user_files/tables/read.ts";
import { type Sender, senderNamed } from "../../ras/chat_lines.ts";
import type { Chat } from "./conversations.ts";

/** What a column of an export can tell of a message. */
export type ChatField =
  | "text"
  | "reply"
  | "sender"
  | "sent"
  | "receiver"
  | "chat"
  | "type"
  | "job"
  | "time";

/** One row's cells by their meaning. Those that the export lacks are empty. */
export interface ChatRow extends Record<ChatField, string> {
  row: SheetRow;
}

/** Where a candidate's message went. */
export interface Placed {
  row: SheetRow;
  chat: Chat;
  index: number;
}

const SENT = /^(1|true|yes|y|是|发送|发出|我方|sent|out(bound|going)?)$/;
const RECEIVED = /^(0|false|no|n|否|接收|收到|received|in(bound|coming)?)$/;
const RECRUITERS_TITLE = /店长|招聘|人事|经理|主管|客服|机器人|(?<![a-z])hr(?![a-z])/;
const SYSTEM = /^(系统(消息|提示)?|system)$/;
const MEDIA = "图片|照片|语音|视频|(?:动画)?表情包?|文件|位置|链接|名片|红包|转账|小程序|简历|" +
  "image|photo|picture|voice|audio|video|sticker|emoji|file|location|link|media";
const OTHER_TYPE = new RegExp(`^(?:${MEDIA}|系统|system|通话)(?:消息|通话)?$`);
/** What an export writes in place of a message that is no text. */
const PLACEHOLDER = new RegExp(
  `^(?:[[【<](?:${MEDIA})(?:消息|通话| omitted)?[\\]】>][\\s\\d"″秒s]*|<(?:\\?xml|msg|sysmsg)\\b[^]*|.{0,30}撤回了一条消息)$`,
  "i",
);
const TIME = String.raw`\d{4}[-/]\d\d?[-/]\d\d? \d\d?:\d\d(?::\d\d)?`;
const HEADER_LINE = new RegExp(`^(?:(${TIME}) +(.{1,40})|(.{1,40}?) +(${TIME}))$`);

/**
 * A text export as a table, or as it was if it is none. Each message begins with its sender, as in
 * `候选人：在吗`, or stands below a line with the time and the sender.
 */
export function transcriptAsTable(sheet: Sheet): Sheet {
  const rows: SheetRow[] = [{ number: -1, cells: ["sender", "text", "time"] }];
  const hasHeaders = sheet.rows.slice(0, 5).some(({ cells }) => HEADER_LINE.test(cells[0]!));
  for (const [at, { number, cells: [line = ""] }] of sheet.rows.entries()) {
    const header = hasHeaders && HEADER_LINE.exec(line);
    const [, label = "", said = ""] = /^([^:：]{1,10})[:：]\s*(.*)$/.exec(line) ?? [];
    const last = rows.at(-1)!;
    if (header) {
      rows.push({
        number: last.number + 1,
        cells: [header[2] ?? header[3]!, "", header[1] ?? header[4]!],
      });
    } else if (!hasHeaders && senderNamed(label)) rows.push({ number, cells: [label, said] });
    else if (rows.length > 1) {
      last.cells[1] = `${last.cells[1]}\n${line}`.trim();
      if (!hasHeaders) last.number = number;
    } else if (at >= 4) return sheet;
  }
  return rows.length * 4 > sheet.rows.length && rows.length > 2 ? { ...sheet, rows } : sheet;
}

/** Names that speak in several chats are the recruiter's. */
function inSeveralChats(rows: readonly ChatRow[]): Set<string> {
  const chats = new Map<string, Set<string>>();
  for (const { sender, chat } of rows.filter(({ sender, chat }) => sender && chat)) {
    chats.set(sender, (chats.get(sender) ?? new Set<string>()).add(chat));
  }
  const all = new Set(rows.map(({ chat }) => chat)).size;
  // Two candidates may share a name, but not in most of the chats.
  return new Set(
    [...chats].filter(([, own]) => own.size > Math.max(1, all / 2)).map(([name]) => name),
  );
}

function isText({ text, type, sender, sent }: ChatRow): boolean {
  // Where a flag marks the sender, as in WeChat's exports, a type is a number and 1 is text.
  const isOtherNumber = /^[01]$/.test(sent) && /^\d+$/.test(type) && type !== "1";
  return !isOtherNumber && !OTHER_TYPE.test(plainHeading(type)) && !PLACEHOLDER.test(text) &&
    !SYSTEM.test(plainHeading(sender));
}

/**
 * Sorts rows into chats. With no column that names the chat, a candidate's name does, a recruiter's
 * message goes to whoever spoke last, and an empty row parts two chats that have no names.
 */
export function chatsIn(
  rows: readonly ChatRow[],
  recruiters: readonly string[],
): { chats: Chat[]; placed: Placed[]; notText: number } {
  const named = new Set(recruiters.map(plainHeading));
  const everywhere = inSeveralChats(rows);
  function senderOf(row: ChatRow): Sender {
    const [sent, name] = [plainHeading(row.sent), plainHeading(row.sender)];
    const role = senderNamed(sent);
    if (role) return role;
    if (SENT.test(sent) || named.has(name)) return "recruiter";
    if (RECEIVED.test(sent) || RECEIVED.test(name)) return "candidate";
    const seemsOurs = SENT.test(name) || RECRUITERS_TITLE.test(name || sent) ||
      everywhere.has(row.sender);
    return senderNamed(name) ?? (seemsOurs ? "recruiter" : "candidate");
  }
  function candidateOf(row: ChatRow, from: Sender): string {
    const name = from === "candidate" ? row.sender : row.receiver;
    const plain = plainHeading(name);
    return row.chat || (senderNamed(plain) || RECEIVED.test(plain) ? "" : name);
  }

  const chats: Chat[] = [];
  const byName = new Map<string, Chat>();
  const placed: Placed[] = [];
  let current: Chat | undefined;
  let notText = 0;
  for (const [at, row] of rows.entries()) {
    const from = senderOf(row);
    const name = candidateOf(row, from);
    const followsOn = row.row.number === (rows[at - 1]?.row.number ?? NaN) + 1;
    if (name) {
      // The recruiter may have opened this chat before the candidate's name was known.
      const opened = followsOn && !current?.candidate ? current : undefined;
      current = byName.get(name) ?? Object.assign(opened ?? { messages: [] }, { candidate: name });
      byName.set(name, current);
    } else if (!current || !(row.sender || row.sent) || (!followsOn && !current.candidate)) {
      current = { messages: [] };
    }
    if (!isText(row)) {
      notText++;
      continue;
    }
    if (current.messages.length === 0) chats.push(current);
    current.job ||= row.job || undefined;
    if (from === "candidate") {
      placed.push({ row: row.row, chat: current, index: current.messages.length });
    }
    current.messages.push({ from, text: row.text, at: row.time || undefined });
    if (row.reply) current.messages.push({ from: "recruiter", text: row.reply });
  }
  return { chats, placed, notText };
}
