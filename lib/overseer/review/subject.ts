// The change under review, and what git can say of it.
import type { Base } from "../git/base.ts";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { newId } from "../../base/ids.ts";
import type { Redact } from "../../base/redact.ts";
import { literalPattern } from "../../base/user_files/globs.ts";
import { type Scan, scanChange } from "../checks/find.ts";
import { type Duties, dutiesFor, type Settings } from "../config/settings.ts";
import { git, type GitOptions } from "../git/git.ts";
import type { Change, Workspace } from "../git/workspace.ts";
import type { Evidence } from "../observers/evidence.ts";
import { roomForDiff } from "../observers/prompt.ts";
import { conventionsOf } from "./conventions.ts";
import {
  joinCommands,
  type Verified,
  VERIFY_TIMEOUT_SECONDS,
  type Verifying,
  verifyUntilSteady,
} from "./verify.ts";

/** A change to a work tree, what it was for, and the settings that it is held to. */
export interface Subject {
  workspace: Workspace;
  /** The workspace's state folder. A diff is written there for as long as it is being read. */
  stateDir: string;
  base: Base;
  /** Later trees than the base whose tests count as old ones too, oldest first. */
  earlierTrees?: readonly string[];
  task: string;
  settings: Settings;
  redact: Redact;
}

/** Every path that a change touches, with both names of a renamed file. */
export function pathsOf(changes: readonly Change[]): string[] {
  return changes.flatMap(({ path, oldPath }) => oldPath ? [path, oldPath] : [path]);
}

/** The folder that verify runs in: the project file's for its commands, else `cwd`. */
export function verifyFolder({ verify_folder }: Settings, root: string, cwd: string): string {
  return verify_folder === null ? cwd : join(root, verify_folder);
}

/** The verify commands and the Profiles that the change up to `tree` must go through. */
export async function dutiesOf(
  subject: Pick<Subject, "workspace" | "settings"> & { base: Pick<Base, "tree"> },
  tree: string,
): Promise<Duties> {
  const { workspace, base, settings } = subject;
  if (settings.paths.length === 0) return dutiesFor(settings, []);
  return dutiesFor(settings, pathsOf(await workspace.changes(base.tree, tree)));
}

/** How verify runs in every review, task and Session. `git.cwd` is its folder. */
export function verifyingFor(
  settings: Settings,
  git: GitOptions,
  { timeoutSeconds = VERIFY_TIMEOUT_SECONDS, onEvent }: Partial<Verifying>,
): Verifying {
  return { ...git, timeoutSeconds, testReport: settings.test_report ?? undefined, onEvent };
}

/** Runs the verify commands of the paths that the work tree has changed, and reads it meanwhile. */
export async function verifyChange(subject: Subject, verifying: Verifying): Promise<Verified> {
  const scans = new Map<string, Promise<Scan | undefined>>();
  let tree: string;
  // Parsing holds this thread, so it waits until the command has started.
  function onStart(): void {
    // A scan that fails is made again after verify, and that one reports the error.
    if (!scans.has(tree)) scans.set(tree, scanOf(subject, tree).catch(() => undefined));
  }
  const verified = await verifyUntilSteady(
    async () => tree = await subject.workspace.currentTree(),
    async (tree) => (await dutiesOf(subject, tree)).verify,
    { ...verifying, onStart },
  ).finally(() => Promise.all(scans.values()));
  return { ...verified, scan: await scans.get(verified.tree) };
}

/** The project file's `tests`, as patterns from the top of the work tree. */
export function testGlobsOf(settings: Settings): string[] {
  return fromRoot(settings, settings.tests);
}

/** Patterns of the project file, as patterns from the top of the work tree. */
export function fromRoot({ folder }: Settings, patterns: string[]): string[] {
  if (!folder) return patterns;
  const top = literalPattern(folder);
  return patterns.map((pattern) => {
    const isAnchored = pattern.replace(/\/$/, "").includes("/");
    return isAnchored ? `${top}/${pattern.replace(/^\.?\//, "")}` : `${top}/**/${pattern}`;
  });
}

/** Reads the signals between two trees. By default, those of the whole change. */
export async function scanOf(
  subject: Subject,
  tree: string,
  from: string = subject.base.tree,
): Promise<Scan> {
  const { workspace, settings } = subject;
  // Every command is watched, so that an edit to a script counts even when it did not have to run.
  const commands = [settings, ...settings.paths].flatMap(({ verify }) => verify ?? []);
  const verify = joinCommands([...new Set(commands)]) ?? undefined;
  const scan = await scanChange(workspace, from, tree, { verify, tests: testGlobsOf(settings) });
  return { ...scan, signals: scan.signals.filter(({ kind }) => settings.signals[kind] !== "off") };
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

/** Lends `use` what an Observer is shown of `tree`: what is `known`, and what git can add. */
export async function withEvidence<Result>(
  subject: Subject,
  tree: string,
  known: Omit<Evidence, "task">,
  use: (evidence: Evidence & Required<Pick<Evidence, "diff">>) => Promise<Result>,
): Promise<Result> {
  const { workspace, base, task, redact } = subject;
  const changes = await workspace.changes(base.tree, tree);
  const secret = changes.filter((change) => change.secret).map(({ path }) => path);
  const withheld = [...new Set([...secret, ...await workspace.encrypted(base.tree)])];
  const conventions = await conventionsOf(workspace, base.tree, pathsOf(changes), withheld);
  const evidence = { ...known, task, tree, changes, withheld, conventions };
  const room = known.kind === "terminal" ? roomForDiff(evidence, redact) : 0;
  return withDiff(subject, tree, room, (diff) => use({ ...evidence, diff }));
}

const UNSTATED = "No task was stated. Judge the change by what it evidently sets out to do.";
const CLAIMS = " Its commit messages are the author's claims:\n\n";

/** Whether a person gave the task. Otherwise there are only the commit messages. */
export function isTaskStated({ task }: Subject): boolean {
  return !task.startsWith(UNSTATED);
}

/** What a Role may quote to clear a signal: the task, or else the commit messages alone. */
export function authorsWords({ task }: Subject): string {
  return task.startsWith(UNSTATED) ? task.slice(UNSTATED.length + CLAIMS.length) : task;
}

/**
 * Builds a task description from commit messages, when the user gave none.
 * Skips commits that only add Role cases, because their messages could reveal the expected verdict.
 */
export async function unstatedTask(base: string, place: GitOptions): Promise<string> {
  const paths = [":(top)", ":(top,exclude,glob)**/.agents/overseers/cases/**"];
  const log = ["log", "--reverse", "-n100", "--format=%B", `${base}..HEAD`, "--", ...paths];
  const claims = (await git(log, place)).trim();
  return claims ? UNSTATED + CLAIMS + claims : UNSTATED;
}
