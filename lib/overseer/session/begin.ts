// Which task a turn belongs to: the Session's own, or a new one.
import { countersignHome } from "../../base/env.ts";
import { codeOf } from "../../base/errors.ts";
import { ownerOf } from "../../platform/owner.ts";
import { Task } from "../tasks/task.ts";
import type { SessionCall } from "./calls.ts";
import { earlierTrees, releaseTrees } from "./earlier_tests.ts";
import { noteEditsBetween } from "./others_edits.ts";
import { attemptText } from "./prompts.ts";
import type { OpenTurn, SessionRecord } from "./record.ts";
import { SessionTask, type Surroundings } from "./session_task.ts";
import { dropGitState } from "./spare_index.ts";
import { noteWaivers } from "./standing.ts";
import { SessionTurn } from "./turn.ts";
import { workFolderOf } from "./work_folder.ts";

/** What a turn begins from. */
export interface Beginning extends Surroundings {
  /** The host's id for the Session. */
  id: string;
  folder: string;
  record: SessionRecord;
}

/** The task that a Session's record names. */
export async function taskOf(from: Pick<Beginning, "env" | "record">): Promise<Task | undefined> {
  if (from.record.task_id === null) return undefined;
  return await Task.open(from.env, from.record.task_id).catch((error) => {
    // The user may have cleared old tasks away.
    if (codeOf(error) === "unknown_task") return undefined;
    throw error;
  });
}

/**
 * Whether the person has committed, pulled or switched branches since the last turn.
 * The old base would then put other people's changes into the agent's diff.
 */
async function personMovedOn({ workspace }: SessionTask, record: SessionRecord): Promise<boolean> {
  const head = await workspace.head();
  if (!head || head === record.last_head || record.standing === "unreviewed") return false;
  if (record.standing === "accepted") return true;
  // Blocked work must not slip into a new base unless the person has committed or dropped it.
  return await workspace.currentTree() === await workspace.treeOf(head);
}

/** The files that a turn starts from. If `late`, whatever changed since the last turn counts. */
async function startTreeOf(
  { workspace }: SessionTask,
  { last_tree }: SessionRecord,
  late: boolean,
): Promise<string | null> {
  if (!late) return workspace.currentTree();
  if (last_tree) return last_tree;
  const head = await workspace.head();
  return head ? workspace.treeOf(head) : null;
}

/** Goes on with the turn that the record has open, after its process was killed. */
export async function resumeTurn(from: Beginning): Promise<SessionTurn | undefined> {
  const { record } = from;
  const task = record.turn && await taskOf(from);
  if (!task) return undefined;
  const work = await SessionTask.open(task, from);
  // Tool calls made while no process served the turn were not seen.
  record.turn = { ...record.turn!, wrote: true, owner: await ownerOf() };
  return new SessionTurn(work, record.turn, attemptText(record));
}

/** Begins a turn, and notes it in the record. */
export async function beginTurn(
  from: Beginning,
  call: SessionCall,
): Promise<SessionTurn> {
  const { id, folder, record, env } = from;
  const prompted = call.event.type === "prompt" && call.event.byPerson;
  const cwd = await workFolderOf(call, env);
  const text = attemptText(record);

  async function open(work: SessionTask, attempt: number | null, late: boolean): Promise<OpenTurn> {
    const start_tree = await startTreeOf(work, record, late);
    record.task_id = work.task.id;
    record.cwd = cwd;
    record.root = work.workspace.root;
    return record.turn = {
      started_at: new Date().toISOString(),
      start_tree,
      earlier_trees: earlierTrees(record, start_tree, prompted),
      attempt,
      wrote: late,
      owner: await ownerOf(),
      review_owed: record.standing === "unreviewed",
    };
  }

  const task = await taskOf(from);
  if (task?.record.cwd === cwd) {
    const work = await SessionTask.open(task, from);
    const isOver = prompted && await personMovedOn(work, record);
    if (!isOver) {
      await noteWaivers(record, cwd, env);
      const opened = await open(work, null, !prompted);
      await noteEditsBetween(record, work.workspace, opened.start_tree);
      return new SessionTurn(work, opened, text);
    }
  }

  if (record.cwd !== cwd) await dropGitState(folder);
  // A host in this process misses no prompt, so with no task its agent has changed nothing yet.
  const late = !prompted && !from.embedding;
  const request = { host: call.host, session: id, cwd, text, late, spare: folder };
  const { made, attempt } = await SessionTask.create(request, from);
  record.standing = null;
  record.block = null;
  record.for_agent = null;
  record.edited_between = [];
  releaseTrees(record);
  return new SessionTurn(made, await open(made, attempt.number, late), text, attempt);
}

/** Makes what a Session leaves on disk small. It can still be resumed. */
export async function putAway(from: Beginning): Promise<void> {
  await dropGitState(from.folder);
  const task = await taskOf(from);
  const work = task && await SessionTask.open(task, from);
  await work?.workspace.shelve(countersignHome(from.env));
}
