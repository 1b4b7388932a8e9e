// Where a case comes from: a task's records, or the work tree as it is now.
import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { withScratch } from "../../core/scratch.ts";
import { pathInside } from "../../core/paths.ts";
import { codeOf, CountersignError } from "../../core/errors.ts";
import { oneLine } from "../../text/escape.ts";
import { Task } from "../tasks/task.ts";
import { readRecord } from "../records/artifacts.ts";
import type { CycleRecord } from "../review/cycle.ts";
import { findRole } from "../../roles/resolve.ts";
import { addCase, type AddedCase, type NewCase, UNMASKED } from "./add_case.ts";
import { casesFolder, requireFreeName } from "./cases.ts";
import type { Reviewed } from "./freeze.ts";
import { type Origin, originAt } from "./replay.ts";
import { type Base, unstatedTask, type Verifying, verifyTree } from "../review/subject.ts";
import type { Summary } from "../records/summary.ts";
import { requireWhole } from "../../workspace/comparable.ts";
import { commitOf, type GitOptions, gitRoot, mergeBase } from "../../workspace/git.ts";
import { type Hidden, Workspace } from "../../workspace/workspace.ts";

/** One of a task's terminal cycles. By default, the last one of the last attempt that had any. */
export interface TaskSource {
  id: string;
  attempt?: number;
  cycle?: number;
}

/** The work tree against its merge base with `base`. */
export interface TreeSource extends Pick<Verifying, "command" | "timeoutSeconds" | "onEvent"> {
  base: string;
  task?: string;
}

/** A review, and how people are told which one it is. */
interface Found {
  reviewed: Reviewed;
  source: string;
}

/** A new case, and what a person should know of it. */
export interface CaseReport extends AddedCase {
  source: string;
  warnings: string[];
}

async function numbersIn(task: Task, folder: string): Promise<number[]> {
  return (await task.oversight.list(folder)).map(Number).filter(Number.isInteger)
    .sort((a, b) => a - b);
}

/** The task's cycles that came to a decision, oldest first. */
async function cyclesOf(task: Task): Promise<CycleRecord[]> {
  const records = [];
  for (const attempt of await numbersIn(task, "attempts")) {
    for (const cycle of await numbersIn(task, `attempts/${attempt}/cycles`)) {
      const key = `attempts/${attempt}/cycles/${cycle}/decision.json`;
      records.push(await readRecord<CycleRecord>(task.oversight, key));
    }
  }
  return records.filter((record) => record !== undefined);
}

type Stored = Omit<Reviewed, "place" | "folder"> & { source: string };

async function storedCycle(task: Task, record: CycleRecord, role: string): Promise<Stored> {
  const { attempt, cycle, base, tree, verify, reviews } = record;
  const folder = `attempts/${attempt}/cycles/${cycle}`;
  const log = await task.oversight.read(`${folder}/verify.log`) ?? "";
  const diff = await readRecord<{ hidden?: Hidden[]; masked?: number }>(
    task.oversight,
    `${folder}/diff-summary.json`,
  );
  const verdict = reviews.find((review) => review.role === role)?.verdict;
  return {
    ...{ task: record.task, base, tree, hidden: diff?.hidden ?? [], masked: diff?.masked },
    verify: verify && { ...verify, log },
    source: `task ${task.id}, attempt ${attempt}, cycle ${cycle}` +
      (verdict ? `, where ${role} said ${verdict}` : ""),
  };
}

/** A task with no terminal review has no cycle, but it does have the tree that it ended on. */
async function storedEnd(task: Task): Promise<Stored | undefined> {
  const summary = await readRecord<Summary>(task.oversight, "summary.json");
  const base = await readRecord<Base>(task.oversight, "base.json");
  if (!summary?.tree || !base) return undefined;
  const { attempt, tree, verify } = summary;
  const log = await task.store.read(`attempts/${attempt}/verify.log`) ?? "";
  const source = `task ${task.id}, as attempt ${attempt} ended`;
  const told = { task: await task.brief(), verify: verify && { ...verify, log }, hidden: [] };
  return { ...told, base, tree, source };
}

async function storedReview(task: Task, wanted: TaskSource, role: string): Promise<Stored> {
  const all = await cyclesOf(task);
  const attempt = wanted.attempt ?? all.at(-1)?.attempt;
  const record = all.findLast((one) =>
    one.attempt === attempt && one.cycle === (wanted.cycle ?? one.cycle)
  );
  if (record) return storedCycle(task, record, role);
  const end = !wanted.attempt && !wanted.cycle && await storedEnd(task);
  if (end) return end;
  const known = all.map(({ attempt, cycle }) => `--attempt ${attempt} --cycle ${cycle}`);
  const message = known.length > 0
    ? `task ${task.id} has no such cycle: use one of ${known.join(", ")}`
    : `task ${task.id} has no recorded review: if its change is still in the work tree, leave ` +
      "out --from";
  throw new CountersignError("invalid", "unknown_cycle", message, { task_id: task.id });
}

async function fromTask(wanted: TaskSource, role: string, from: Origin): Promise<Found> {
  const task = await Task.open(from.git.env, wanted.id);
  const { source, ...stored } = await storedReview(task, wanted, role);
  const { commit } = stored.base;
  if (commit && !await commitOf(commit, from.git)) {
    const message = `task ${task.id} began at the commit ${commit.slice(0, 12)}, which ` +
      `${from.git.cwd} does not have: run this in the task's own repository`;
    throw new CountersignError("failed", "missing_commit", message, { commit });
  }
  // The trees are in the task's folder, so its worktree need not be there any more.
  const { cwd, branch } = task.record;
  const present = existsSync(cwd);
  const root = present
    ? await gitRoot({ ...from.git, cwd })
    : branch
    ? join(await realpath(task.dir), "worktree")
    : from.git.cwd;
  const folder = pathInside(root, present ? await realpath(cwd) : cwd) ?? "";
  const place = { ...from.git, ...present && { cwd }, stateDir: task.dir };
  return { reviewed: { ...stored, place, folder }, source };
}

async function fromTree(
  wanted: TreeSource,
  place: Reviewed["place"],
  from: Origin,
): Promise<Found> {
  const commit = await mergeBase(wanted.base, place);
  const workspace = await Workspace.open(place);
  const base = { commit, tree: await workspace.treeOf(commit) };
  const changes = await workspace.changes(base.tree, await workspace.currentTree());
  await requireWhole(changes, { ...from.git, cwd: workspace.root });
  if (changes.every(({ path }) => from.isCase(path))) {
    const message = "there is no change to make a case of: but for cases, the files are as at " +
      `${oneLine(wanted.base)}. Pass the --base that the change starts from, or --from a task`;
    throw new CountersignError("failed", "empty_diff", message, { base: wanted.base });
  }
  const { tree, verify } = await verifyTree(() => workspace.currentTree(), { ...wanted, ...place });
  const reviewed = {
    ...{ place, base, tree, verify },
    task: wanted.task ?? await unstatedTask(commit, from.git),
    folder: pathInside(workspace.root, await realpath(place.cwd)) ?? "",
    hidden: await workspace.hidden(base.tree),
  };
  return { reviewed, source: `the work tree, against ${wanted.base}` };
}

/** Freezes a review as a case of the project at `place.cwd`, from which `omit` paths start. */
export async function freezeCase(
  wanted: NewCase,
  source: TaskSource | TreeSource,
  place: GitOptions,
): Promise<CaseReport> {
  const folder = await casesFolder(place.cwd);
  await requireFreeName(folder, wanted.name);
  const from = await originAt(place);
  const here = await realpath(place.cwd);
  const omit = wanted.omit.map((path) => pathInside(from.git.cwd, resolve(here, path)) ?? path);
  const unknown = await findRole(wanted.role, place).then(
    () => false,
    (error) => codeOf(error) === "unknown_role",
  );
  return withScratch("work", async (stateDir) => {
    const found = "id" in source
      ? await fromTask(source, wanted.role, from)
      : await fromTree(source, { ...place, stateDir }, from);
    const added = await addCase({ ...wanted, omit }, found.reviewed, folder, from);
    const commit = added.scene.commit?.slice(0, 12);
    const warnings = [
      unknown && `No Role "${wanted.role}" is in force: this case waits for a draft with that id.`,
      added.unshared &&
      `The commit ${commit} is not on the shared main branch. Other clones need it for this case, and a squash or a rebase removes it.`,
      added.unmasked && `Unless it was in what you omitted, ${UNMASKED}.`,
    ].filter((warning) => warning !== false);
    return { ...added, source: found.source, warnings };
  });
}
