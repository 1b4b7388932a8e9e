// A Supervisor for a host that runs the Worker itself: the sidecar, or a Session.
import { messageOf } from "../../base/errors.ts";
import { onStopRequest } from "./control.ts";
import { type Conditions, overseeAttempt } from "./oversee.ts";
import type { ClaimedAttempt } from "./prepare.ts";
import type { AttemptRecord } from "./task.ts";
import type { Supervisor } from "../supervisor/contract.ts";
import type { Summary } from "../records/summary.ts";

/**
 * Oversees an attempt from `prepareTask` or `prepareFollow`, and keeps its record up to date, so
 * that `delegate status`, `wait`, `stop` and `list` treat it as they do their own. `onStop`
 * is called when `delegate stop` ends it, for a host that can stop its Worker.
 */
export async function hostAttempt(
  { task, attempt }: ClaimedAttempt,
  options: Conditions & { onStop?(): void },
): Promise<Supervisor> {
  let saved: Promise<void> | undefined;
  let stopListening = (): void => {};
  function save(ending: Pick<AttemptRecord, "state" | "reason" | "verify">): Promise<void> {
    stopListening();
    // A record that cannot be written reads as `failed` once this process has gone.
    return saved ??= task.save({ ...attempt, ...ending, ended_at: new Date().toISOString() })
      .catch(() => {});
  }
  async function closed(summary: Summary, early: boolean): Promise<Summary> {
    const { status, reason, verify } = summary;
    const failed = early && status === "incomplete";
    const state = status === "cancelled" ? "stopped" : failed ? "failed" : "completed";
    await save({ state, reason: state === "completed" ? null : reason, verify });
    return summary;
  }

  const inner = await task.snapshot()
    .then((snapshot) => overseeAttempt(task, attempt, snapshot, options))
    .catch(async (error) => {
      await save({ state: "failed", reason: messageOf(error), verify: null });
      throw error;
    });
  let ending = false;
  const supervisor: Supervisor = {
    ...inner,
    async workerStopped() {
      const next = await inner.workerStopped();
      if (next.action === "done") await closed(next.summary, ending);
      return next;
    },
    async end(status, reason) {
      ending = true;
      return closed(await inner.end(status, reason), ending);
    },
  };
  stopListening = onStopRequest(task, attempt, () => {
    supervisor.end("cancelled", "it was stopped");
    options.onStop?.();
  });
  return supervisor;
}
