// How a task stands, from its records.
import type { ErrorKind } from "../../base/errors.ts";
import { readSummary } from "../records/upgrade.ts";
import type { Status, Summary } from "../records/summary.ts";
import { failsAnew } from "../review/old_failures.ts";
import { type AttemptRecord, isOverseen, type State, type Task, type TaskRecord } from "./task.ts";

type Tallies =
  | "cost_usd"
  | "unpriced_tokens"
  | "roles"
  | "activations"
  | "findings"
  | "corrections"
  | "terminal_cycles";

/** What `run`, `follow`, `status` and `wait` print with `--json`. */
export interface TaskReport extends
  Pick<
    Summary,
    | "open_findings"
    | "signals"
    | "no_verdicts"
    | "changed_files"
    | "withheld_files"
    | "headline"
    | "conclusion"
    | "requirements"
    | "noted_findings"
    | "examinations"
    | "waivers"
    | "worker_answer"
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
  failed_tests?: AttemptRecord["failed_tests"];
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
  { state, verify, signals, oversight: { status } }: Pick<
    TaskReport,
    "state" | "verify" | "signals" | "oversight"
  >,
): "done" | ErrorKind {
  if (state === "stopped" || status === "cancelled") return "cancelled";
  if (state !== "completed" || status === "incomplete") return "failed";
  return status === "blocked" || failsAnew(verify, signals) ? "refused" : "done";
}

function talliesOf(summary: Summary | undefined): Pick<Summary, Tallies> {
  return {
    cost_usd: summary?.cost_usd ?? 0,
    unpriced_tokens: summary?.unpriced_tokens,
    roles: summary?.roles ?? 0,
    activations: summary?.activations ?? 0,
    findings: summary?.findings ?? 0,
    corrections: summary?.corrections ?? 0,
    terminal_cycles: summary?.terminal_cycles ?? 0,
  };
}

/** The verify command of an attempt that has not run one, as far as it is known before a change. */
function plannedVerify({ verify, project }: TaskRecord): string | null {
  const command = verify ?? (project?.keys.paths ? null : project?.keys.verify) ?? null;
  return project && command === "none" ? null : command;
}

/** Reports on one attempt: by default, the latest. */
export async function reportOn(task: Task, number?: number): Promise<TaskReport> {
  const record = await task.attempt(number);
  const { attempt, state, reason, text, started_at, worker, warnings } = record;
  const { profile, cwd, branch } = task.record;
  const summary = await readSummary(task.oversight, attempt);
  // The summary of an attempt that did not complete says only how far it came, as its last verify does.
  const final = state === "completed" ? summary : undefined;
  const verify = final?.verify ?? record.verify ?? summary?.verify ?? null;
  return {
    task_id: task.id,
    state,
    attempt,
    verify: verify && { exit_code: verify.exit_code },
    oversight: {
      status: statusOf(isOverseen(task.record), state, summary),
      profile,
      ...talliesOf(summary),
    },
    reason: reason ?? (final?.reason || null),
    headline: final?.headline,
    conclusion: final?.conclusion,
    requirements: summary?.requirements,
    open_findings: summary?.open_findings ?? [],
    signals: summary?.signals ?? [],
    changed_files: summary?.changed_files ?? null,
    withheld_files: summary?.withheld_files ?? [],
    no_verdicts: summary?.no_verdicts ?? 0,
    noted_findings: summary?.noted_findings,
    examinations: summary?.examinations,
    waivers: summary?.waivers,
    worker_answer: summary?.worker_answer,
    text,
    started_at,
    verify_command: verify?.command ?? plannedVerify(task.record),
    verify_timed_out: verify?.timed_out ?? false,
    failed_tests: record.failed_tests,
    worker,
    warnings: summary?.notices?.length ? [...warnings ?? [], ...summary.notices] : warnings,
    cwd,
    branch,
    folder: task.dir,
  };
}
