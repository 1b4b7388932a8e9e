// Opens an attempt. The contract is in contract.ts, and the work in supervision.ts.
import { randomInt } from "node:crypto";
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import type { Signal } from "../git/signal.ts";
import { fileStore } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { type GitOptions, gitRoot } from "../git/git.ts";
import { Workspace } from "../git/workspace.ts";
import { Artifacts } from "../records/artifacts.ts";
import { numbersIn, readRecord, recordText } from "../records/stored.ts";
import { requireOutside } from "../records/outside.ts";
import { baseShape } from "../records/shapes.ts";
import { readCycles, readSummary } from "../records/upgrade.ts";
import { openChange } from "../review/open_change.ts";
import { requireKnownRules } from "../review/opening.ts";
import type { Base } from "../git/base.ts";
import { scanOf, type Subject, verifyFolder } from "../review/subject.ts";
import type { Supervisor, SupervisorOptions } from "./contract.ts";
import {
  explainLostBase,
  freeze,
  type FrozenProject,
  frozenProject,
  readProject,
  settingsOf,
} from "./frozen.ts";
import { Supervision } from "./supervision.ts";

/** Fixes the base and the project at a task's first attempt. */
async function freezeBase(
  store: Store,
  workspace: Workspace,
  project: FrozenProject,
  { tree, commit }: { tree: string; commit: string | undefined },
): Promise<Base> {
  const base = commit
    ? { commit, tree: await workspace.treeOf(commit) }
    : { commit: await workspace.head() ?? null, tree };
  project.hidden = (await workspace.hidden(base.tree)).map(({ path }) => path);
  // The base goes last, because a task that has one is never frozen again.
  await store.replace("project.json", recordText(project));
  await store.replace("base.json", recordText(base));
  return base;
}

/** The signals that were there before this attempt. */
async function oldSignalsOf(subject: Subject, tree: string, git: GitOptions): Promise<Signal[]> {
  try {
    return tree === subject.base.tree ? [] : (await scanOf(subject, tree)).signals;
  } catch (error) {
    throw await explainLostBase(error, subject.base, git);
  }
}

/**
 * Opens an attempt. Call it before the Worker's first prompt: the files as they are at a task's
 * first attempt are the base of every diff. Throws a `CountersignError`, such as `not_a_work_tree`.
 */
export async function startSupervisor(options: SupervisorOptions): Promise<Supervisor> {
  const { snapshot, task, env, now = Date.now, onEvent } = options;
  requireKnownRules(options.rules);
  if (snapshot && !options.observe) {
    throw new CountersignError("invalid", "usage", "a snapshot's Roles need `observe` to run them");
  }
  const stop = new AbortController();
  const signal = AbortSignal.any(options.signal ? [stop.signal, options.signal] : [stop.signal]);
  const workerCwd = await realpath(options.cwd);
  const stateDir = resolve(options.stateDir);
  const root = await gitRoot({ cwd: workerCwd, env, signal });
  await requireOutside(root, stateDir);
  const store = options.store ?? fileStore(join(stateDir, "oversight"));
  await freeze(store, snapshot);

  const kept = await readRecord<Base>(store, "base.json", baseShape);
  const project = kept ? await frozenProject(store) : await readProject(options, workerCwd);
  const settings = settingsOf(project, options);
  const git = { cwd: verifyFolder(settings, root, workerCwd), env, signal };
  const workspace = await Workspace.open({ ...git, stateDir });
  const tree = options.startTree ?? await workspace.currentTree();
  const base = kept
    ? { commit: kept.commit, tree: kept.tree }
    : await freezeBase(store, workspace, project, { tree, commit: options.baseCommit });

  const attempt = options.attempt ?? ((await numbersIn(store, "attempts")).at(-1) ?? 0) + 1;
  const redact = redactor(secretsIn(env));
  const artifacts = new Artifacts({ store, attempt, redact, now, onEvent });
  const earlierTrees = options.earlierTrees?.filter((each) => each !== base.tree);
  const subject = { workspace, stateDir, base, earlierTrees, task, settings, redact };
  const { verifyTimeoutSeconds, passes } = options;
  const open = { git, artifacts, verifyTimeoutSeconds, passes, decisions: passes ?? store, now };
  const supervision = new Supervision({
    ...await openChange(subject, open),
    options,
    stop,
    project,
    seed: snapshot?.profile.scheduling.random_seed ?? randomInt(2 ** 32),
    workerFolder: pathInside(root, workerCwd),
    oldSignals: await oldSignalsOf(subject, tree, git),
    previous: await readSummary(store),
    lastCycle: (await readCycles(store, attempt)).at(-1),
  });
  await supervision.save();
  return {
    recordTurn: (turn) => supervision.recordTurn(turn),
    takeCorrection: () => supervision.takeCorrection(),
    workerStopped: () => supervision.workerStopped(),
    end: (status, reason) => supervision.end(status, reason),
  };
}
