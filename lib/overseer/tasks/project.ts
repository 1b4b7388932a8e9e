// The project file as a task sees it: read once, before the Worker starts.
import type { Env } from "../../base/env.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { type ProjectFile, readProjectFile } from "../config/project_file.ts";
import {
  resolveSettings,
  reviewSettings,
  type SettingFlags,
  type Settings,
} from "../config/settings.ts";
import { commitOf, gitRoot } from "../git/git.ts";
import { briefingFor } from "../supervisor/messages.ts";
import { isOverseen, type TaskRecord } from "./task.ts";

/** Where a new task works. */
export interface TaskPlace {
  cwd: string;
  env: Env;
  worktree?: boolean;
}

/** The commit that a task's definitions are read from: HEAD for a worktree, which holds only that. */
export async function definingCommit(
  { cwd, env, worktree }: TaskPlace,
): Promise<string | undefined> {
  if (!worktree) return undefined;
  await gitRoot({ cwd, env });
  // With no commit at all, making the worktree fails and says so.
  return await commitOf("HEAD", { cwd, env }) ? "HEAD" : undefined;
}

/** The project file for a new task, and the settings that it gives under `flags`. */
export async function readTaskProject(
  place: TaskPlace,
  flags: SettingFlags,
): Promise<{ file: ProjectFile | undefined; settings: Settings }> {
  const { cwd, env } = place;
  const commit = await definingCommit(place);
  const from = { cwd, env };
  // This refuses a file that is not committed, as the worktree would silently lack its checks.
  if (commit) await reviewSettings({ ...from, commit }, flags);
  const file = await readProjectFile({ ...from, commit });
  return { file, settings: resolveSettings(file, flags) };
}

/** The settings of a task that exists: its flags over the file that was frozen with it. */
export function taskSettings(
  { project, verify, rules, sandbox }: Pick<TaskRecord, "project" | "verify" | "rules" | "sandbox">,
): Settings {
  return resolveSettings(project, { verify: verify ?? undefined, rules, sandbox });
}

/** Whether settings ask that a fault be sent back to the Worker, even with no Profile. */
export function namesRules({ rules, signals, require_tests, mutate }: Settings): boolean {
  return rules !== null || require_tests || mutate || Object.keys(signals).length > 0;
}

/** Every verify command that some change could be asked to pass. */
export function verifyCommandsOf(settings: Settings): string[] {
  return [...new Set([settings, ...settings.paths].flatMap(({ verify }) => verify ?? []))];
}

/** What a Worker is told at the start, if its work is to be verified or overseen. */
export function briefingOf(record: TaskRecord, env: Env): string | undefined {
  const commands = verifyCommandsOf(taskSettings(record));
  if (commands.length === 0 && !isOverseen(record)) return undefined;
  return redactor(secretsIn(env))(briefingFor(commands));
}
