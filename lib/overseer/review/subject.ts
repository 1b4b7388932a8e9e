// The change under review: evidence from git, and from the verify command.
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { findSignals } from "../../evidence/signals/find.ts";
import { newId } from "../../core/ids.ts";
import type { Env } from "../../core/env.ts";
import type { Redact } from "../../core/redact.ts";
import { git, type GitOptions } from "../../workspace/git.ts";
import { runVerify } from "../../evidence/verify/run.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { OversightEvent } from "../records/events.ts";
import type { Evidence, Verification } from "../observers/evidence.ts";
import { roomForDiff } from "../observers/prompt.ts";

/** Where a change starts. */
export interface Base {
  /** The commit that was checked out, or compared with. Null in a repository with none. */
  commit: string | null;
  /** The files as they were, uncommitted ones included. */
  tree: string;
}

/** A change to a work tree, and what it was for. */
export interface Subject {
  workspace: Workspace;
  /** The workspace's state folder. A diff is written there for as long as it is being read. */
  stateDir: string;
  base: Base;
  task: string;
  verifyCommand: string | undefined;
  redact: Redact;
}

/** The verify command, and how it runs. */
export interface Verifying {
  command: string | undefined;
  timeoutSeconds: number;
  cwd: string;
  env: Env;
  signal?: AbortSignal;
  onEvent?(event: OversightEvent): void;
}

/** The last run of the verify command. */
export interface VerifyRun extends Verification {
  log: string;
  duration_ms: number;
  /** 2 when the first run changed the tree. */
  runs: number;
  /** Whether this run changed the tree, which is then not the one that it checked. */
  changed_tree: boolean;
}

/** The verify command's time, unless the user gives another. */
export const VERIFY_TIMEOUT_SECONDS = 600;

/** Runs the verify command, and once more if it changed the tree that `snapshot` gives. */
export async function verifyTree<Tree>(
  snapshot: () => Promise<Tree>,
  { command, timeoutSeconds, cwd, env, signal, onEvent }: Verifying,
): Promise<{ tree: Tree; verify: VerifyRun | null }> {
  let tree = await snapshot();
  if (command === undefined) return { tree, verify: null };
  for (let runs = 1;; runs++) {
    onEvent?.({ type: "verify_started", command });
    const result = await runVerify(command, { cwd, env, signal, timeoutMs: timeoutSeconds * 1000 });
    signal?.throwIfAborted();
    const { exitCode: exit_code, timedOut: timed_out, durationMs: duration_ms, log } = result;
    const outcome = { command, exit_code, timed_out, log };
    onEvent?.({ type: "verify_ended", ...outcome });
    const before = tree;
    tree = await snapshot();
    const changed_tree = tree !== before;
    if (changed_tree && !timed_out && runs === 1) continue;
    return { tree, verify: { ...outcome, duration_ms, runs, changed_tree } };
  }
}

/** Lends `use` the whole diff up to `tree`, as a file, with an excerpt of at most `maxBytes`. */
export async function withDiff<Result>(
  { workspace, stateDir, base }: Subject,
  tree: string,
  maxBytes: number,
  use: (diff: NonNullable<Evidence["diff"]>) => Promise<Result>,
): Promise<Result> {
  const file = join(stateDir, `change-${newId().slice(0, 8)}.diff`);
  try {
    const { excerpt, cut } = await workspace.diff(base.tree, tree, { file, maxBytes });
    return await use({ excerpt, cut, file });
  } finally {
    await rm(file, { force: true });
  }
}

/** Lends `use` the evidence on `tree`: what is `known`, and what git can add. */
export async function withEvidence<Result>(
  subject: Subject,
  tree: string,
  known: Omit<Evidence, "task">,
  use: (evidence: Evidence & Required<Pick<Evidence, "changes" | "signals" | "diff">>) => Promise<
    Result
  >,
): Promise<Result> {
  const { workspace, base, task, verifyCommand: verify, redact } = subject;
  const changes = await workspace.changes(base.tree, tree);
  const signals = await findSignals(workspace, base.tree, tree, { verify });
  const terminal = known.kind === "terminal";
  const hidden = terminal ? await workspace.hidden(base.tree) : undefined;
  const secret = changes.filter((change) => change.secret).map(({ path }) => path);
  const withheld = [...new Set([...secret, ...await workspace.encrypted(base.tree)])];
  const evidence = { ...known, task, changes, withheld, signals, hidden };
  const room = terminal ? roomForDiff(evidence, redact) : 0;
  return withDiff(subject, tree, room, (diff) => use({ ...evidence, diff }));
}

/** The task of a change that came with none. Commits that only add Role cases would name answers. */
export async function unstatedTask(base: string, place: GitOptions): Promise<string> {
  const range = [
    `${base}..HEAD`,
    "--",
    ":(top)",
    ":(top,exclude,glob)**/.agents/overseers/cases/**",
  ];
  const claims = (await git(["log", "--reverse", "-n100", "--format=%B", ...range], place)).trim();
  return "No task was stated. Judge the change by what it evidently sets out to do." +
    (claims && ` Its commit messages are the author's claims:\n\n${claims}`);
}
