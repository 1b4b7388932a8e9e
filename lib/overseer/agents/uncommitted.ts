import { existsSync } from "node:fs";
import { join } from "node:path";
import type { WorkerOptions } from "../tasks/worker.ts";

/** Warns of those of an agent's project files that the user has and a worktree of HEAD lacks. */
export function warnOfUncommitted(names: readonly string[], options: WorkerOptions): void {
  const { origin, cwd, onWarning } = options;
  if (origin === undefined) return;
  const missing = names.filter((name) =>
    existsSync(join(origin, name)) && !existsSync(join(cwd, name))
  );
  if (missing.length === 0) return;
  onWarning(
    `A worktree holds only what is committed, so the Worker runs without ${missing.join(", ")}`,
  );
}
