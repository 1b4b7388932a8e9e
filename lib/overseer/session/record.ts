// What a Session keeps on disk, so that it outlasts the process that serves it.
import { basename, dirname } from "node:path";
import { isAlive, type Owner } from "../../platform/owner.ts";
import { fileStore } from "../../store/files.ts";
import { readRecord, recordText } from "../records/stored.ts";
import { SESSION_FILE } from "./folder.ts";

/** A turn: from a prompt to the end of its review. */
export interface OpenTurn {
  started_at: string;
  /** The files as they were then. Null if that is not known. */
  start_tree: string | null;
  /** The trees whose tests count as old ones, besides the base. */
  earlier_trees?: string[];
  /** Its attempt. A turn that changes nothing never gets one, unless it made the task. */
  attempt: number | null;
  /** False only if one process saw the whole turn, and no tool in it can change files. */
  wrote: boolean;
  /** The process that serves it. */
  owner?: Owner;
  /** Whether its stop is reviewed even if the files are as they were at its start. */
  review_owed: boolean;
}

/** What the last review blocked. */
export interface Block {
  tree: string | null;
  /** The signals and findings that a person could waive. */
  ids: string[];
}

/** `session.json`. */
export interface SessionRecord {
  schema_version: 1;
  task_id: string | null;
  /** The folder that the last turn worked in, and the top of its work tree. */
  cwd: string | null;
  root: string | null;
  /** Prompts that no attempt holds yet: a question often sets up the work that follows. */
  prompts: string[];
  /** How the prompts begin that the agent has set a timer for. */
  scheduled: string[];
  /** The files at the person's latest prompt, until the work since then is accepted. */
  prompt_tree: string | null;
  /** The files at the start of earlier turns whose work was not accepted. */
  held_trees: string[];
  turn: OpenTurn | null;
  /** How the work that this Session has changed stands. Null while it has changed none. */
  standing: "accepted" | "blocked" | "unreviewed" | null;
  /** Null unless the last verdict blocked the work or sent it back. */
  block: Block | null;
  /** The files, and the commit that was checked out, when the last turn ended. */
  last_tree: string | null;
  last_head: string | null;
  /** The files that changed between this task's turns, most likely by the person's hand. */
  edited_between: string[];
  /** When a turn that could change files last ended. */
  last_write_at: string | null;
  /** How the last review ended, in the line that the person was given. */
  last_line: string | null;
  /** What the person, and the agent, are to be told at the next chance. */
  for_person: string | null;
  for_agent: string | null;
  /** Whether the agent has been told how its work is checked. */
  briefed: boolean;
  /** Why the last turn could not be overseen at all. */
  failure: string | null;
}

/** Reads a Session's record, or gives that of a new one. An older record lacks some members. */
export async function readSession(folder: string): Promise<SessionRecord> {
  return {
    schema_version: 1,
    task_id: null,
    cwd: null,
    root: null,
    prompts: [],
    scheduled: [],
    prompt_tree: null,
    held_trees: [],
    turn: null,
    standing: null,
    block: null,
    last_tree: null,
    last_head: null,
    edited_between: [],
    last_write_at: null,
    last_line: null,
    for_person: null,
    for_agent: null,
    briefed: false,
    failure: null,
    ...await readRecord<SessionRecord>(fileStore(folder), SESSION_FILE),
  };
}

/** Writes a Session's record in one step. */
export function saveSession(folder: string, record: SessionRecord): Promise<void> {
  return fileStore(folder).replace(SESSION_FILE, recordText(record));
}

/** A change that a Session saw during one of its turns. */
export interface SeenChange {
  /** The top of the work tree. */
  root: string;
  since: string;
  /** The files as they are now. */
  tree: string | null;
}

async function answersFor(other: SessionRecord, { since, tree }: SeenChange): Promise<boolean> {
  const { turn, last_write_at, last_tree } = other;
  if (turn?.wrote && turn.owner && await isAlive(turn.owner)) return true;
  return (last_write_at ?? "") >= since && tree !== null && last_tree === tree;
}

/** Whether another Session is still at work on a change, or ended a turn on these very files. */
export async function anotherSessionAnswersFor(
  folder: string,
  change: SeenChange,
): Promise<boolean> {
  const sessions = fileStore(dirname(folder));
  for (const name of await sessions.list("")) {
    if (name === basename(folder)) continue;
    const reading = readRecord<SessionRecord>(sessions, `${name}/${SESSION_FILE}`);
    const other = await reading.catch(() => undefined);
    if (other?.root === change.root && await answersFor(other, change)) return true;
  }
  return false;
}
