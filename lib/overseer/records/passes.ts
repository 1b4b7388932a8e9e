// Passes by tree, so that one can be found without knowing the task that earned it.
import { type Redact, redactJson } from "../../core/redact.ts";
import type { Store } from "../../store/store.ts";
import type { SignalKind } from "../../evidence/signals/signal.ts";
import { readLog } from "./artifacts.ts";
import type { Base } from "../review/subject.ts";

/** Everything that a pass was made with. It holds for nothing else. */
export interface Pass {
  tree: string;
  /** The digest of the ignore rules from outside the tree: see `Workspace.excludes`. */
  excludes: string;
  base: Base;
  profile: string;
  snapshot_digest: string;
  verify_command: string | null;
  /** The kinds of signal that were allowed. Null in a task, where the Roles weigh them all. */
  allowed_signals?: SignalKind[] | null;
  /** The kinds of signal that were raised. */
  signals?: SignalKind[];
  /** What may be work and was outside the tree, by new or personal ignore rules. */
  hidden?: string[];
}

/** A pass as it is kept, with when and where it was earned. */
export interface RecordedPass extends Pass {
  at: string;
  /** The top of the work tree. */
  root: string;
  /** The folder that the verify command ran in. */
  cwd: string;
}

/** A later review of the same tree that found a fault. It voids the passes before it in `root`. */
export interface Refusal {
  /** The reason. */
  refused: string;
  at: string;
  root: string;
}

/** Keeps a pass. */
export function recordPass(store: Store, pass: RecordedPass): Promise<void> {
  return store.append(`passes/${pass.tree}.jsonl`, JSON.stringify({ schema_version: 1, ...pass }));
}

/** Voids the passes that a tree has in the refusal's work tree. With none, it writes nothing. */
async function voidPasses(store: Store, tree: string, refusal: Refusal): Promise<void> {
  // A pass that cannot be read lets nothing through.
  const passes = await passesOf(store, tree).catch(() => []);
  if (!passes.some(({ root }) => root === refusal.root)) return;
  await store.append(`passes/${tree}.jsonl`, JSON.stringify({ schema_version: 1, ...refusal }));
}

/** The passes of a tree that stand, and the refusals that voided others, each oldest first. */
export async function standingOf(
  store: Store,
  tree: string,
): Promise<{ passes: RecordedPass[]; refusals: Refusal[] }> {
  let passes: RecordedPass[] = [];
  const refusals: Refusal[] = [];
  for (const line of await readLog<RecordedPass | Refusal>(store, `passes/${tree}.jsonl`)) {
    if ("refused" in line) {
      refusals.push(line);
      passes = passes.filter(({ root }) => root !== line.root);
    } else if (line.tree === tree) passes.push(line);
  }
  return { passes, refusals };
}

/** The passes of a tree that stand, oldest first. */
export async function passesOf(store: Store, tree: string): Promise<RecordedPass[]> {
  return (await standingOf(store, tree)).passes;
}

/** Keeps what a cycle says of its tree: a pass, or a fault that voids earlier passes. */
export async function recordOutcome(
  store: Store,
  { decision, reason, tree, pass }: {
    decision: string;
    reason: string;
    tree: string;
    pass: Pass | null;
  },
  { root, cwd, at }: Pick<RecordedPass, "root" | "cwd" | "at">,
  redact: Redact,
): Promise<void> {
  if (pass) await recordPass(store, redactJson({ ...pass, root, cwd, at }, redact));
  if (decision !== "blocked" && decision !== "revise") return;
  await voidPasses(store, tree, redactJson({ refused: reason, at, root }, redact));
}
