// Verify for a task with no Supervisor. Git is not required, and only tells which files changed.
import { join } from "node:path";
import { dutiesFor } from "../../roles/settings.ts";
import { Workspace } from "../../workspace/workspace.ts";
import { type FailedTest, type Verifying, verifyUntilSteady } from "../review/verify.ts";
import { taskSettings, verifyCommandsOf } from "./project.ts";
import type { Task } from "./task.ts";

/** The git tree that the task began from, in its folder. Only `paths` needs it. */
const BASE_FILE = "base-tree";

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
  if (settings.paths.length > 0 && await task.store.read(BASE_FILE) === undefined) {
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
    const { verify } = await verifyUntilSteady(takeTree, commandsFor, verifying);
    return verify?.failed_tests ?? [];
  };
}
