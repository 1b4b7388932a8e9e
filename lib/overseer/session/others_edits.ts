// Changes that the agent did not make: from before its task, between its prompts, or by its host.
import { oneLine } from "../../base/text/escape.ts";
import type { Change } from "../git/changes.ts";
import { gitMaybe } from "../git/git.ts";
import type { Workspace } from "../git/workspace.ts";
import { baseShape } from "../records/shapes.ts";
import { readRecord } from "../records/stored.ts";
import { somePaths } from "../review/pass_conditions.ts";
import type { Base } from "../git/base.ts";
import type { Host } from "./host.ts";
import type { SessionRecord } from "./record.ts";
import type { SessionTask } from "./session_task.ts";

const DEFINITIONS = /(^|\/)\.agents\/overseers\//;
const PATHS_KEPT = 1000;

/** Whether `path` is a project's `file`. The project may be in a subfolder of the work tree. */
function isProjects(file: string | undefined, path: string): boolean {
  return file !== undefined && `/${path}`.endsWith(`/${file}`);
}

/** What `overseer init` and `overseer install` write, or a host for itself, is nobody's unreviewed work. */
function isOurSetup({ path, status }: Change, hosts: readonly Host[]): boolean {
  if (status === "added" && DEFINITIONS.test(path)) return true;
  return hosts.some(({ projectFile, personalFile }) =>
    isProjects(projectFile, path) || isProjects(personalFile, path)
  );
}

/**
 * Whether all that changed is the file in which a host keeps a "don't ask again". The first
 * time, it also has git ignore that file, which is too late for the rules that a task has frozen.
 */
export async function isHostsOwnChange(
  { workspace, around: { hosts } }: SessionTask,
  from: string,
  to: string,
): Promise<boolean> {
  const [change, another] = await workspace.changes(from, to);
  if (!change || another || change.oldPath) return false;
  if (!hosts.some(({ personalFile }) => isProjects(personalFile, change.path))) return false;
  const ignored = await gitMaybe(["check-ignore", "--", change.path], workspace.privateGit.user);
  return ignored !== undefined;
}

/** The files that had uncommitted changes when the task began. No review of it sees those. */
export async function earlierChanges({ task, workspace, around }: SessionTask): Promise<string[]> {
  const base = await readRecord<Base>(task.oversight, "base.json", baseShape);
  // A review that found the base commit gone has said so already.
  const committed = base?.commit && await workspace.treeOf(base.commit).catch(() => null);
  if (!committed || committed === base.tree) return [];
  const changes = await workspace.changes(committed, base.tree);
  return changes.filter((change) => !isOurSetup(change, around.hosts)).map(({ path }) => path);
}

/**
 * Notes in the record the files that changed since the last turn. They are still reviewed,
 * because a process that the agent left running can change files too.
 */
export async function noteEditsBetween(
  record: SessionRecord,
  workspace: Workspace,
  now: string | null,
): Promise<void> {
  if (!record.last_tree || !now || record.last_tree === now) return;
  const paths = (await workspace.changes(record.last_tree, now)).map(({ path }) => path);
  record.edited_between = [...new Set([...record.edited_between, ...paths])].slice(-PATHS_KEPT);

  const definitions = paths.filter((path) => DEFINITIONS.test(path));
  if (definitions.length === 0) return;
  const warning = `Countersign: ${oneLine(somePaths(definitions))} changed, but this Session ` +
    "keeps the rules that it began with. Start a new Session to use the new ones.";
  record.for_person = [record.for_person, warning].filter(Boolean).join(" ");
}

function editsNamedIn(text: string, { edited_between }: SessionRecord): string {
  return oneLine(somePaths(edited_between.filter((path) => text.includes(path))));
}

/** A message that sends the agent back, so worded that it does not undo what the person wrote. */
export function sparingEdits(message: string, record: SessionRecord): string {
  const named = editsNamedIn(message, record);
  if (!named) return message;
  return `${message}\n\nThe user seems to have edited these between prompts: ${named}. ` +
    "Do not undo an edit that is not yours. If one is the cause, say so and stop.";
}

/** The way out for a person whose own edit may be what blocks, if the line names such a file. */
export function ownEditHint(line: string, record: SessionRecord): string | undefined {
  const named = editsNamedIn(line, record);
  if (!named) return undefined;
  return `If your own edit to ${named} is the cause, accept it or start a new Session.`;
}
