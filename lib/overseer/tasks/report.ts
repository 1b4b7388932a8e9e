// How a task stands, from its records.
import type { ErrorKind } from "../../core/errors.ts";
import { readRecord } from "../records/artifacts.ts";
import type { Status, Summary } from "../records/summary.ts";
import { type AttemptRecord, isOverseen, type State, type Task } from "./task.ts";

type Tallies =
  | "cost_usd"
  | "roles"
  | "activations"
  | "findings"
  | "corrections"
  | "terminal_cycles";

/** What `run`, `follow`, `status` and `wait` print with `--json`. */
export interface TaskReport extends
  Pick<
    Summary,
    "open_findings" | "signals" | "no_verdicts" | "changed_files" | "withheld_files"
  > {
  task_id: string;
  state: State;
  attempt: number;
  verify: { exit_code: number | null } | null;
  oversight: { status: Status; profile: string | null } & Pick<Summary, Tallies>;
  /** Why it has that state or status. */
  reason: string | null;
  text: string;
  started_at: string;
  verify_command: string | null;
  verify_timed_out: boolean;
  worker: AttemptRecord["worker"];
  warnings?: string[];
  cwd: string;
  branch: string | null;
  folder: string;
}

/** Only an attempt that completed has its summary's status, whatever that summary says. */
export function statusOf(overseen: boolean, state: State, summary: Summary | undefined): Status {
  if (!overseen) return "disabled";
  if (state === "stopped") return "cancelled";
  return state === "completed" && summary ? summary.status : "incomplete";
}

/** Which exit code a task's end deserves. */
export function outcomeOf(
  { state, verify, oversight: { status } }: Pick<TaskReport, "state" | "verify" | "oversight">,
): "done" | ErrorKind {
  if (state === "stopped" || status === "cancelled") return "cancelled";
  if (state !== "completed" || status === "incomplete") return "failed";
  return status === "blocked" || (verify && verify.exit_code !== 0) ? "refused" : "done";
}

/** Reports on one attempt: by default, the latest. */
export async function reportOn(task: Task, number?: number): Promise<TaskReport> {
  const { attempt, state, reason, verify, text, started_at, worker, warnings } = await task.attempt(
    number,
  );
  const { profile, cwd, branch } = task.record;
  const summary = await readRecord<Summary>(task.oversight, `attempts/${attempt}/summary.json`);
  const { cost_usd = 0, roles = 0, activations = 0, findings = 0 } = summary ?? {};
  const { corrections = 0, terminal_cycles = 0, no_verdicts = 0 } = summary ?? {};
  const tallies = { cost_usd, roles, activations, findings, corrections, terminal_cycles };
  return {
    task_id: task.id,
    state,
    attempt,
    verify: verify && { exit_code: verify.exit_code },
    oversight: { status: statusOf(isOverseen(task.record), state, summary), profile, ...tallies },
    reason: reason ?? (state === "completed" && summary?.reason || null),
    open_findings: summary?.open_findings ?? [],
    signals: summary?.signals ?? [],
    changed_files: summary?.changed_files ?? null,
    withheld_files: summary?.withheld_files ?? [],
    no_verdicts,
    text,
    started_at,
    verify_command: task.record.verify ?? verify?.command ?? null,
    verify_timed_out: verify?.timed_out ?? false,
    worker,
    warnings,
    cwd,
    branch,
    folder: task.dir,
  };
}
