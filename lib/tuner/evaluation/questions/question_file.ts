// Reads candidates' questions and chats from a chat export: xlsx, CSV, or text with one to a line.
import { resolve } from "node:path";
import { CountersignError } from "../../../base/errors.ts";
import { clip } from "../../../base/text/escape.ts";
import type { AskedQuestion } from "./questions.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { commandWords } from "../../locales/command_words.ts";
import { invalidFile, type Problem } from "../../../base/user_files/problems.ts";
import { columnName } from "../../../base/user_files/tables/columns.ts";
import {
  cellProblem,
  type Column,
  plainHeading,
  type Table,
  tableIn,
} from "../../../base/user_files/tables/headings.ts";
import {
  hiddenNote,
  readSheets,
  type Sheet,
  type SheetRow,
} from "../../../base/user_files/tables/read.ts";
import { TENANT_WORDS } from "../../locales/tenant_words.ts";
import { type ChatField, chatsIn, type Placed, transcriptAsTable } from "./chat_rows.ts";
import { type Chat, historyBefore } from "./conversations.ts";

/** The most characters in one question. */
const MAX_LENGTH = 1000;
/** An answer as short as 可以的 is a different case after each question. */
const MAX_BARE_ANSWER_LENGTH = 6;

type Key = ChatField | "question" | "must_say" | "must_not_say" | "other";

/** A `question` heading wins over a `text` one. `other` headings only help to find the row. */
const HEADINGS: [Key, RegExp][] = [
  ["question", /^((候选人|求职者|用户)的?(问题|提问|消息|留言|问)|问题|提问|问题内容)$/],
  ["question", /^(candidate)?questions?$|^candidatemessages?$|^thecandidateasks$/],
  [
    "text",
    /^(消息|聊天|对话|咨询|留言)(内容|记录|文本)?$|^(内容|文本|messages?|text|(str|msg|message)?content|msg|body)$/,
  ],
  [
    "reply",
    /^(机器人|招聘方|客服|ai|hr|bot)?的?(回复|回答|答复|答案|reply|answer|response)(内容)?$/,
  ],
  [
    "sent",
    /^(is(send(er)?|self|me|sent|fromme)|fromme|是否(发送|本人|自己|我方).{0,3}|(消息|收发)?方向|direction|角色|身份|role)$/,
  ],
  ["sender", /^(发送方|发送人|发送者|发言人|sender(name)?|from|speaker|author)$/],
  ["receiver", /^(接收方|接收人|接收者|receiver|recipient|to)$/],
  [
    "chat",
    /^(候选人|求职者|应聘者|联系人|会话|对话|聊天对象|candidate|conversation|chat|session|talker)(id|编号|姓名|昵称|名称?|name)?$/,
  ],
  ["type", /^((消息)?类型|(msg|message)?type(name)?)$/],
  ["job", /^((应聘|沟通|意向|投递)?(岗位|职位)(名称)?|job|position)$/],
  ["time", /^((发送|消息)?时间|日期|(str|create)?time|date|timestamp)$/],
  ["must_say", /^(必须说|mustsay)$/],
  ["must_not_say", /^(不能说|mustnotsay)$/],
  ["other", /^序号$/],
];

/** The questions of a file, and how it was read. */
export interface QuestionFile {
  questions: AskedQuestion[];
  /** Not yet masked. A plain list of questions has none. */
  chats: Chat[];
  notes: string[];
}

/** How to read a file of questions. */
export interface QuestionFileOptions {
  cwd: string;
  /** The heading or the letter of the column that holds the questions. */
  column?: string;
  encoding?: string;
  /** The names under which the recruiter writes. */
  recruiters?: readonly string[];
}

function keyOf(heading: string): Key | undefined {
  const withoutNote = heading.replace(/\([^()]*\)$/, "");
  return HEADINGS.find(([, pattern]) => pattern.test(withoutNote))?.[0];
}

/** A sheet with no headings, whose questions are in the column at `index`. */
function headless({ path, rows }: Sheet, index: number): Table<Key> {
  const column = { index, letter: columnName(index), heading: "", key: "question" } as const;
  return { path, headingRow: 0, columns: [column], rows };
}

function usedColumns({ rows }: Sheet): number[] {
  const used = rows.flatMap(({ cells }) => cells.flatMap((cell, index) => cell ? [index] : []));
  return [...new Set(used)];
}

/** The table whose question column the user named, by its heading or its letter. */
function namedTable(sheet: Sheet, name: string): Table<Key> | undefined {
  const others = (heading: string): Key | undefined =>
    keyOf(heading) === "question" || keyOf(heading) === "text" ? "other" : keyOf(heading);
  const table = tableIn(sheet, (each) => each === plainHeading(name) ? "question" : others(each));
  if (table?.columns.some(({ key }) => key === "question")) return table;

  const index = usedColumns(sheet).find((each) => columnName(each) === name.toUpperCase());
  if (index === undefined) return undefined;
  if (!table) return headless(sheet, index);
  const columns = table.columns
    .map((column) => column.index === index ? { ...column, key: "question" as const } : column);
  return { ...table, columns };
}

function questionColumn({ columns }: Table<Key>): Column<Key> | undefined {
  return columns.find(({ key }) => key === "question") ?? columns.find(({ key }) => key === "text");
}

/** The table of questions in a sheet: under a known heading, or in its only column. */
function tableOf(sheet: Sheet, column: string | undefined): Table<Key> | undefined {
  if (column !== undefined) return namedTable(sheet, column);
  const table = tableIn(sheet, keyOf);
  const [only, second] = usedColumns(sheet);
  if (only === undefined || second !== undefined) {
    return table && questionColumn(table) ? table : undefined;
  }
  // In a lone column, a word such as "时间" further down is a question, and no heading.
  const isNearTop = sheet.rows.slice(0, 3).some(({ number }) => number === table?.headingRow);
  if (table && questionColumn(table) && isNearTop) return table;
  // Under a heading such as 时间, with only figures below it, there are no questions.
  const hasWords = sheet.rows.slice(1).some(({ cells }) => /\p{L}/u.test(cells[only] ?? ""));
  const isOtherColumn = table?.headingRow === sheet.rows[0]?.number && !hasWords;
  return isOtherColumn ? undefined : headless(sheet, only);
}

function phrasesIn(cell: string): string[] {
  return cell.split(/[,，、;；\n]/).map((phrase) => phrase.trim()).filter(Boolean);
}

/** The recruiter's question that a message only answers, if it is such a message. */
function questionAnswered({ chat: { messages }, index }: Placed): string | undefined {
  const asks = (text: string): boolean => /[?？吗呢]|多少|[几哪啥]|什么|怎么/.test(text);
  const [before, { text }] = [messages[index - 1], messages[index]!];
  const isBareAnswer = text.length <= MAX_BARE_ANSWER_LENGTH && !asks(text);
  return isBareAnswer && before?.from === "recruiter" && asks(before.text)
    ? before.text
    : undefined;
}

function questionsIn(
  table: Table<Key>,
  recruiters: readonly string[],
  text: Catalogue,
): QuestionFile & { problems: Problem[] } {
  const say = commandWords(text).questions;
  const column = questionColumn(table)!;
  const columnOf = (key: Key): Column<Key> | undefined => table.columns.find((c) => c.key === key);
  const cell = (row: SheetRow, from?: Column<Key>): string => row.cells[from?.index ?? -1] ?? "";
  const problems: Problem[] = [];
  function complain(row: SheetRow, where: Column<Key>, mistake: string): void {
    const place = { path: table.path, row, column: where };
    problems.push(cellProblem(place, mistake, TENANT_WORDS[text.locale].table));
  }

  const rows = table.rows.filter((row) => cell(row, column)).map((row) => {
    const field = (key: ChatField): string => cell(row, columnOf(key));
    return {
      row,
      text: cell(row, column),
      reply: field("reply"),
      sender: field("sender"),
      sent: field("sent"),
      receiver: field("receiver"),
      chat: field("chat"),
      type: field("type"),
      job: field("job"),
      time: field("time"),
    };
  });
  const { chats, placed, notText } = chatsIn(rows, recruiters);
  const questions = placed.map((each): AskedQuestion => {
    const candidateMessage = cell(each.row, column);
    if (candidateMessage.length > MAX_LENGTH) complain(each.row, column, say.tooLong(MAX_LENGTH));
    return {
      candidateMessage,
      conversationHistory: historyBefore(each.chat, each.index),
      answers: questionAnswered(each),
      must_say: phrasesIn(cell(each.row, columnOf("must_say"))),
      must_not_say: phrasesIn(cell(each.row, columnOf("must_not_say"))),
    };
  });

  const notes = [say.column(table.path, column.letter, column.heading)];
  const fromRecruiters = rows.length - placed.length - notText;
  if (fromRecruiters > 0) notes.push(say.fromRecruiters(fromRecruiters));
  else if (columnOf("sender") && !columnOf("reply")) notes.push(say.noRecruiter);
  if (notText > 0) notes.push(say.notText(notText));
  const isChatExport = (["sender", "sent", "chat", "reply"] as const).some(columnOf);
  return { questions, chats: isChatExport ? chats : [], notes, problems };
}

function questionsOfSheets(
  sheets: Sheet[],
  { column, recruiters = [] }: QuestionFileOptions,
  text: Catalogue,
): QuestionFile {
  const say = commandWords(text).questions;
  const notes = sheets.flatMap((sheet) => hiddenNote(sheet, TENANT_WORDS[text.locale].table));
  const read: QuestionFile = { questions: [], chats: [], notes };
  const filled = sheets.filter(({ rows }) => rows.length > 0);
  const tables = filled.map((sheet) => tableOf(sheet, column));
  // Beside a sheet with headings, a lone column with none is most likely a page of notes.
  const anyHasHeadings = tables.some((table) => table?.headingRow);
  for (const [at, table] of tables.entries()) {
    if (!table || (anyHasHeadings && !table.headingRow)) {
      read.notes.push(say.skippedSheet(filled[at]!.path));
      continue;
    }
    const { questions, chats, notes, problems } = questionsIn(table, recruiters, text);
    if (problems.length > 0) throw invalidFile(...problems.slice(0, 100));
    read.questions = read.questions.concat(questions);
    read.chats = read.chats.concat(chats);
    read.notes.push(...notes);
  }
  if (read.questions.length > 0) return read;

  const { path = "", rows = [] } = filled[0] ?? sheets[0] ?? {};
  if (rows.length === 0 || tables.some(Boolean)) throw invalidFile({ path, message: say.empty });
  const firstRow = rows[0]!.cells.filter(Boolean).slice(0, 8).map((cell) => clip(cell, 20));
  const message = column === undefined ? say.noColumn(firstRow) : say.unknownColumn(column);
  throw invalidFile({ path, message });
}

/** Reads a file of questions. Throws `invalid_file`, with its mistakes in the operator's language. */
export async function readQuestionFile(
  path: string,
  options: QuestionFileOptions,
  text: Catalogue,
): Promise<QuestionFile> {
  const { cwd, column, encoding } = options;
  const wholeLines = !/\.[ct]sv$/i.test(path) && column === undefined;
  try {
    const sheets = await readSheets(resolve(cwd, path), {
      words: TENANT_WORDS[text.locale].table,
      shownAs: path,
      encoding,
      wholeLines,
    });
    const tables = sheets.map((sheet) =>
      wholeLines && !sheet.name ? transcriptAsTable(sheet) : sheet
    );
    return questionsOfSheets(tables, options, text);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    const { kind, code, message, details } = error;
    throw new CountersignError(kind, code, `${text.terminal.badFile}\n${message}`, details);
  }
}
