// The command that makes a task's folder ready, before any model is called.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { runPlain } from "../verify/run.ts";
import { resolveSettings } from "../config/settings.ts";
import { gitRoot } from "../git/git.ts";
import { type Verification, verifyOutcome } from "../observers/evidence.ts";
import { plainLog } from "../observers/quotes.ts";
import { readRecord, recordText } from "../records/stored.ts";
import type { Journal } from "./journal.ts";
import type { ClaimedAttempt } from "./prepare.ts";
import { taskSettings, verifyCommandsOf } from "./project.ts";
import type { Task } from "./task.ts";

/** Installs are slow, so this is not verify's limit. The task's `--timeout` also holds. */
const TIMEOUT_MS = 30 * 60 * 1000;
const LINES_SHOWN = 15;
const INSTALL_FOLDERS = ["node_modules", ".venv", "venv", "vendor"];

/** How the reason begins of an attempt that its setup ended. */
export const SETUP_FAILED = "the setup command";

/** `attempts/N/setup.json`. Its output is in `setup.log` beside it. */
export interface SetupRun extends Verification {
  duration_ms: number;
  ended_at: string;
}

/** The setup of one attempt, if it ran one. */
export function setupOf(task: Task, attempt: number): Promise<SetupRun | undefined> {
  return readRecord(task.store, `attempts/${attempt}/setup.json`);
}

/** A flag's command always runs. The project file's is only for a new worktree. */
function setupCommandOf({ record }: Task): string | null {
  const { project, branch, setup } = record;
  if (branch === null && setup === undefined) return null;
  return resolveSettings(project, { setup }).setup;
}

/** As with verify, the project file's command runs in its folder, and a flag's where it was typed. */
async function folderOf({ record }: Task, env: Env): Promise<string> {
  const { cwd, project, setup } = record;
  return project && setup === undefined ? join(await gitRoot({ cwd, env }), project.folder) : cwd;
}

/** Warns of a worktree that lacks what its origin has installed, as verify is then likely to fail. */
function lackOf({ record }: Task): string | undefined {
  const { origin, cwd } = record;
  if (!origin || verifyCommandsOf(taskSettings(record)).length === 0) return undefined;
  const name = INSTALL_FOLDERS.find((name) =>
    existsSync(join(origin, name)) && !existsSync(join(cwd, name))
  );
  return name && `the worktree has no ${name}: if verify needs it, name the command that ` +
      'installs it with --setup, or as "setup" in the project file';
}

async function hasSucceeded({ task, attempt }: ClaimedAttempt, command: string): Promise<boolean> {
  for (let earlier = attempt.attempt - 1; earlier > 0; earlier--) {
    const run = await setupOf(task, earlier);
    if (run) return run.exit_code === 0 && run.command === command;
  }
  return false;
}

/** Runs the task's setup, unless an earlier attempt has done so. Throws if it fails. */
export async function runSetup(
  claim: ClaimedAttempt,
  { env, signal }: { env: Env; signal: AbortSignal },
  journal: Journal,
): Promise<void> {
  const { task, attempt: { attempt } } = claim;
  const command = setupCommandOf(task);
  const shown = command && redactor(secretsIn(env))(command);
  const lack = !command && lackOf(task);
  if (lack) journal.warning(lack);
  if (!command || !shown || await hasSucceeded(claim, shown)) return;

  journal.tell("setup", shown);
  const cwd = await folderOf(task, env);
  const result = await runPlain(command, { cwd, env, signal, timeoutMs: TIMEOUT_MS });
  const run: SetupRun = {
    command: shown,
    exit_code: result.exitCode,
    timed_out: result.timedOut,
    duration_ms: result.durationMs,
    ended_at: new Date().toISOString(),
  };
  await task.store.replace(`attempts/${attempt}/setup.log`, result.log);
  await task.store.replace(`attempts/${attempt}/setup.json`, recordText(run));
  journal.tell("setup", verifyOutcome(run));
  if (run.exit_code === 0) return;

  const lastLines = plainLog(result.log).split("\n").filter(Boolean).slice(-LINES_SHOWN);
  for (const line of lastLines) journal.tell("setup", `| ${line}`);
  throw new Error(`${SETUP_FAILED} ${verifyOutcome(run)}, so no model was called: ${shown}`);
}
