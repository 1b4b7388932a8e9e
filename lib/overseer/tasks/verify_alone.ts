// Verify for a task with no Supervisor. Git is not required, and only tells which files changed.
import { join } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { dutiesFor } from "../config/settings.ts";
import { Workspace } from "../git/workspace.ts";
import {
  type FailedTest,
  type Verified,
  type Verifying,
  verifyUntilSteady,
} from "../review/verify.ts";
import { taskSettings, verifyCommandsOf } from "./project.ts";
import type { Task } from "./task.ts";

/** The git tree that the task began from, in its folder. `paths` and a worktree need it. */
const BASE_FILE = "base-tree";

/** Throws if a green verify ran the main checkout's code, and not the worktree's. */
async function refuseOtherCode(
  workspace: Workspace,
  baseTree: string,
  { tree, commandRuns }: Verified,
  { cwd, env, signal, testReport, timeoutSeconds }: Verifying,
): Promise<void> {
  const { checkTreeInHand } = await import("../examination/other_checkout.ts");
  for (const { command, exit_code, duration_ms, tests } of commandRuns) {
    const found = await checkTreeInHand({
      workspace,
      baseTree,
      tree,
      verify: { command, cwd, timeoutMs: timeoutSeconds * 1000 },
      run: { exitCode: exit_code, durationMs: duration_ms, tests },
      signals: [],
      testReport,
      env,
      signal,
    });
    if (!found) continue;
    throw new CountersignError("failed", "verify_ran_elsewhere", `${found.cause}: ${found.mend}`);
  }
}

/** Call this before the Worker starts. What it returns runs verify, and gives the failing tests. */
export async function prepareVerify(
  task: Task,
  conditions: Pick<Verifying, "env" | "signal" | "onEvent">,
): Promise<() => Promise<FailedTest[]>> {
  const { cwd, verify_timeout_seconds: timeoutSeconds } = task.record;
  const settings = taskSettings(task.record);
  const everyCommand = verifyCommandsOf(settings);
  if (everyCommand.length === 0) return () => Promise.resolve([]);

  const { env, signal } = conditions;
  const workspace = await Workspace.open({ env, signal, cwd, stateDir: task.dir }).catch(() =>
    undefined
  );
  const takeTree = async (): Promise<string | undefined> =>
    await workspace?.currentTree().catch(() => undefined);
  const provesWorktree = task.record.branch !== null && task.record.examine !== false;
  const needsBase = provesWorktree || settings.paths.length > 0;
  if (needsBase && await task.store.read(BASE_FILE) === undefined) {
    await task.store.replace(BASE_FILE, await takeTree() ?? "");
  }

  async function commandsFor(tree: string | undefined): Promise<string[]> {
    const base = await task.store.read(BASE_FILE);
    // Where it is not known what changed, every command is due.
    if (!workspace || !base || !tree) return everyCommand;
    const changes = await workspace.changes(base, tree);
    return dutiesFor(
      settings,
      changes.flatMap(({ path, oldPath }) => oldPath ? [oldPath, path] : [path]),
    ).verify;
  }
  const { verify_folder } = settings;
  const folder = verify_folder !== null && workspace ? join(workspace.root, verify_folder) : cwd;
  const testReport = settings.test_report ?? undefined;
  const verifying = { ...conditions, timeoutSeconds, testReport, cwd: folder };
  return async () => {
    const verified = await verifyUntilSteady(takeTree, commandsFor, verifying);
    const { tree, verify } = verified;
    const base = await task.store.read(BASE_FILE);
    if (provesWorktree && workspace && base && tree && verify?.exit_code === 0) {
      await refuseOtherCode(workspace, base, { ...verified, tree }, verifying);
    }
    return verify?.failed_tests ?? [];
  };
}
