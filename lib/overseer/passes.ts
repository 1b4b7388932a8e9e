// Passes by tree, so that one can be found without knowing the task that earned it.
import type { Store } from "../store/store.ts";
import { readLog } from "./artifacts.ts";
import type { Base } from "./subject.ts";

/** Everything that a pass was made with. It holds for nothing else. */
export interface Pass {
  tree: string;
  /** The digest of the ignore rules from outside the tree: see `Workspace.excludes`. */
  excludes: string;
  base: Base;
  profile: string;
  snapshot_digest: string;
  verify_command: string | null;
}

/** A pass as it is kept, with when and where it was earned. */
export interface RecordedPass extends Pass {
  at: string;
  /** The top of the work tree. */
  root: string;
  /** The folder that the verify command ran in. */
  cwd: string;
}

/** Keeps a pass. */
export function recordPass(store: Store, pass: RecordedPass): Promise<void> {
  return store.append(`passes/${pass.tree}.jsonl`, JSON.stringify({ schema_version: 1, ...pass }));
}

/** The passes of a tree, oldest first. */
export function passesOf(store: Store, tree: string): Promise<RecordedPass[]> {
  return readLog(store, `passes/${tree}.jsonl`);
}
