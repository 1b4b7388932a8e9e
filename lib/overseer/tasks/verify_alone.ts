// Verify for a task with no Supervisor. Git is not required, and only tells which files changed.
import { CountersignError } from "../../base/errors.ts";
import type { Settings } from "../config/settings.ts";
import { Workspace } from "../git/workspace.ts";
import { dutiesOf, fromRoot, verifyFolder, verifyingFor } from "../review/subject.ts";
import {
  type FailedTest,
  type Verified,
  type Verifying,
  verifyUntilSteady,
} from "../review/verify.ts";
import { taskSettings, verifyCommandsOf } from "./project.ts";
import type { Task } from "./task.ts";
import { startTreeOf } from "./work.ts";

/** Throws if a green verify ran the main checkout's code, and not the worktree's. */
async function refuseOtherCode(
  workspace: Workspace,
  baseTree: string,
  { tree, commandRuns }: Verified,
  { cwd, env, signal, testReport, timeoutSeconds }: Verifying,
  settings: Settings,
): Promise<void> {
  const { checkOwnCheckout } = await import("../examination/other_checkout.ts");
  for (const { command, exit_code, duration_ms, tests } of commandRuns) {
    const found = await checkOwnCheckout({
      workspace,
      baseTree,
      tree,
      verify: { command, cwd, timeoutMs: timeoutSeconds * 1000 },
      run: { exitCode: exit_code, durationMs: duration_ms, tests },
      signals: [],
      testReport,
      sandbox: settings.sandbox,
      noCopy: fromRoot(settings, settings.no_copy),
      env,
      signal,
    });
    if (!found) continue;
    throw new CountersignError("failed", "verify_ran_elsewhere", `${found.cause}: ${found.mend}`);
  }
}

/** Runs verify once the Worker has stopped, and gives the failing tests. */
export async function verifyAlone(
  task: Task,
  { env, signal, onEvent }: Pick<Verifying, "env" | "signal" | "onEvent">,
): Promise<FailedTest[]> {
  const { cwd, branch, examine, verify_timeout_seconds: timeoutSeconds } = task.record;
  const settings = taskSettings(task.record);
  const everyCommand = verifyCommandsOf(settings);
  if (everyCommand.length === 0) return [];

  const opening = Workspace.open({ env, signal, cwd, stateDir: task.dir });
  const workspace = await opening.catch(() => undefined);
  const base = await startTreeOf(task);
  async function commandsFor(tree: string | undefined): Promise<string[]> {
    // Where it is not known what changed, every command is due.
    if (!workspace || !base || !tree) return everyCommand;
    return (await dutiesOf({ workspace, settings, base: { tree: base } }, tree)).verify;
  }
  const folder = workspace ? verifyFolder(settings, workspace.root, cwd) : cwd;
  const verifying = verifyingFor(settings, { cwd: folder, env, signal }, {
    timeoutSeconds,
    onEvent,
  });
  const takeTree = async () => await workspace?.currentTree().catch(() => undefined);
  const verified = await verifyUntilSteady(takeTree, commandsFor, verifying);

  const { tree, verify } = verified;
  const provesWorktree = branch !== null && examine !== false && verify?.exit_code === 0;
  if (provesWorktree && workspace && base && tree) {
    await refuseOtherCode(workspace, base, { ...verified, tree }, verifying, settings);
  }
  return verify?.failed_tests ?? [];
}
