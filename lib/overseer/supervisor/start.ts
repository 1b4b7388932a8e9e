// Opens an attempt. The contract is in contract.ts, and the work in supervision.ts.
import { randomInt } from "node:crypto";
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { findSignals } from "../../evidence/signals/find.ts";
import { pathInside } from "../../core/paths.ts";
import { CountersignError } from "../../core/errors.ts";
import { redactor, secretsIn } from "../../core/redact.ts";
import { fileStore } from "../../store/files.ts";
import type { Store } from "../../store/store.ts";
import { gitRoot } from "../../workspace/git.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { Artifacts, readRecord, recordText } from "../records/artifacts.ts";
import type { Supervisor, SupervisorOptions } from "./contract.ts";
import { parseSnapshot, type Snapshot } from "../../roles/snapshot.ts";
import { type Base, VERIFY_TIMEOUT_SECONDS } from "../review/subject.ts";
import type { Summary } from "../records/summary.ts";
import { Supervision } from "./supervision.ts";

/** Throws `state_in_workspace` if writing to `stateDir`, which need not exist, changes `root`. */
export async function requireOutside(root: string, stateDir: string): Promise<void> {
  let existing = resolve(stateDir);
  let real: string | undefined;
  while (!(real = await realpath(existing).catch(() => undefined))) existing = join(existing, "..");
  if (pathInside(root, real) === undefined) return;
  const message = `the task's folder ${stateDir} is inside the work tree ${root}, where it would ` +
    "change what is reviewed: keep tasks elsewhere (DELEGATE_HOME)";
  throw new CountersignError("invalid", "state_in_workspace", message, { root, stateDir });
}

/** Stores the snapshot for a task's first attempt, and holds later attempts to it. */
export async function freeze(store: Store, snapshot: Snapshot): Promise<void> {
  const text = recordText(snapshot);
  const frozen = await store.read("snapshot.json");
  const { digest } = parseSnapshot(text);
  if (frozen === undefined) return store.replace("snapshot.json", text);
  if (parseSnapshot(frozen).digest === digest) return;
  const message = "this task began under another snapshot: use that one, or start a new task";
  throw new CountersignError("invalid", "snapshot_changed", message);
}

async function baseOf(store: Store, workspace: Workspace, tree: string): Promise<Base> {
  const kept = await readRecord<Base>(store, "base.json");
  if (kept) return { commit: kept.commit, tree: kept.tree };
  const base = { commit: await workspace.head() ?? null, tree };
  await store.replace("base.json", recordText(base));
  return base;
}

/**
 * Opens an attempt. Call it before the Worker's first prompt: the files as they are at a task's
 * first attempt are the base of every diff. Throws a `CountersignError`, such as `not_a_work_tree`.
 */
export async function startSupervisor(options: SupervisorOptions): Promise<Supervisor> {
  const { snapshot, task, env, verify, now, onEvent } = options;
  const { profile } = snapshot;
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, ...options.signal ? [options.signal] : []]);
  const [cwd, stateDir] = [await realpath(options.cwd), resolve(options.stateDir)];
  await requireOutside(await gitRoot({ cwd, env, signal }), stateDir);
  const store = options.store ?? fileStore(join(stateDir, "oversight"));
  await freeze(store, snapshot);

  const workspace = await Workspace.open({ cwd, stateDir, env, signal });
  const tree = await workspace.currentTree();
  const base = await baseOf(store, workspace, tree);
  const earlier = (await store.list("attempts")).map(Number).filter(Number.isInteger);
  const attempt = options.attempt ?? Math.max(0, ...earlier) + 1;
  const redact = redactor(secretsIn(env));
  const artifacts = new Artifacts({ store, attempt, redact, now, onEvent });
  const supervision = new Supervision({
    options,
    stop,
    artifacts,
    seed: profile.scheduling.random_seed ?? randomInt(2 ** 32),
    subject: { workspace, stateDir, base, task, verifyCommand: verify, redact },
    verifying: {
      command: verify,
      timeoutSeconds: options.verifyTimeoutSeconds ?? VERIFY_TIMEOUT_SECONDS,
      onEvent: (event) => artifacts.tell(event),
      ...{ cwd, env, signal },
    },
    oldSignals: tree === base.tree ? [] : await findSignals(workspace, base.tree, tree, { verify }),
    previous: await readRecord<Summary>(store, "summary.json"),
  });
  await supervision.save();
  return {
    recordTurn: (turn) => supervision.recordTurn(turn),
    takeCorrection: () => supervision.takeCorrection(),
    workerStopped: () => supervision.workerStopped(),
    end: (status, reason) => supervision.end(status, reason),
  };
}
