// What happened in a task and what it cost, attempt by attempt, from its records.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import type { Tone } from "../../base/text/blocks.ts";
import { addUsd } from "../observers/budget.ts";
import { type Verification, verifyOutcome } from "../observers/evidence.ts";
import type { RunRecord } from "../records/artifacts.ts";
import type { CycleRecord } from "../records/cycle.ts";
import { costText } from "../records/events.ts";
import { readLog } from "../records/stored.ts";
import { cycleKey, readCycles } from "../records/upgrade.ts";
import { applicationsOf } from "./apply.ts";
import { setupOf } from "./setup.ts";
import type { AttemptRecord, Task } from "./task.ts";

/** One thing that happened. */
export interface Step {
  at: string;
  title: string;
  details: string[];
  tone?: Tone;
}

/** What the Worker, or one Role, has cost in all attempts. */
export interface Spending {
  who: string;
  /** The Worker's attempts, or the Role's reviews. */
  runs: number;
  cost_usd: number;
  unpriced_tokens: number;
}

const DECISIONS: Record<CycleRecord["decision"], [words: string, tone: Tone]> = {
  passed: ["passed", "good"],
  observed: ["nothing blocks", "good"],
  revise: ["sent back to the Worker", "warning"],
  blocked: ["blocked", "bad"],
  incomplete: ["incomplete", "bad"],
};
const VERDICT_TONES = { approve: "good", revise: "warning", block: "bad" } as const;

function verifyLines(verify: Verification | null): string[] {
  return verify ? [`Verify ${verifyOutcome(verify)}: ${verify.command}`] : [];
}

function runStep(run: RunRecord): Step {
  const { at, role, verdict, failure, summary } = run;
  const when = "cycle" in run ? "" : ", while the Worker worked";
  return {
    at,
    title: `${role}: ${verdict ?? "no verdict"} (${costText(run)})${when}`,
    details: [failure?.message ?? summary],
    tone: verdict ? VERDICT_TONES[verdict] : "bad",
  };
}

/** A cycle's record holds no time, so that of its file is taken, and kept within its attempt. */
async function cycleSteps(task: Task, attempt: AttemptRecord): Promise<Step[]> {
  const steps = [];
  for (const record of await readCycles(task.oversight, attempt.attempt)) {
    const key = cycleKey(attempt.attempt, record.cycle);
    const written = (await stat(join(task.dir, "oversight", key))).mtime.toISOString();
    const [words, tone] = DECISIONS[record.decision];
    const answer = record.answer ? [`The Worker had answered: ${record.answer}`] : [];
    steps.push({
      at: [attempt.started_at, written, attempt.ended_at ?? written].sort()[1]!,
      title: `Check ${record.cycle}: ${words}`,
      details: [...verifyLines(record.verify), ...answer, record.headline],
      tone,
    });
  }
  return steps;
}

async function setupSteps(task: Task, { attempt }: AttemptRecord): Promise<Step[]> {
  const run = await setupOf(task, attempt);
  if (!run) return [];
  const title = `Setup ${verifyOutcome(run)} (${(run.duration_ms / 1000).toFixed(1)} s)`;
  const tone = run.exit_code === 0 ? "good" : "bad";
  return [{ at: run.ended_at, title, details: [run.command], tone }];
}

function endSteps(record: AttemptRecord, hasCycles: boolean): Step[] {
  const { attempt, state, reason, worker, started_at, ended_at } = record;
  if (state === "running") return [];
  const details = [
    ...hasCycles ? [] : verifyLines(record.verify),
    ...reason ? [reason] : [],
    ...worker?.message ? [`The Worker said: ${worker.message}`] : [],
  ];
  const how = { completed: "ended", failed: "failed", stopped: "was stopped" }[state];
  const tone = state === "completed" ? undefined : "bad";
  return [{ at: ended_at ?? started_at, title: `Attempt ${attempt} ${how}`, details, tone }];
}

function runsOf(task: Task): Promise<RunRecord[]> {
  return readLog(task.oversight, "runs.jsonl");
}

/** A task's steps, oldest first. */
export async function timelineOf(task: Task): Promise<Step[]> {
  const runs = await runsOf(task);
  const applied = (await applicationsOf(task))
    .map(({ at }): Step => ({ at, title: "The work was applied", details: [], tone: "good" }));
  const steps: Step[] = [];
  for (const { attempt } of await task.attempts()) {
    const record = await task.attempt(attempt);
    const { started_at: at, text, new_verify } = record;
    const cycles = await cycleSteps(task, record);
    const reviews = runs.filter((run) => run.attempt === attempt).map(runStep);
    const details = new_verify ? [text, `Verify was replaced with: ${new_verify}`] : [text];
    while (applied[0] && applied[0].at < at) steps.push(applied.shift()!);
    steps.push(
      { at, title: `Attempt ${attempt} began`, details },
      ...await setupSteps(task, record),
      ...[...reviews, ...cycles].sort((a, b) => a.at.localeCompare(b.at)),
      ...endSteps(record, cycles.length > 0),
    );
  }
  return [...steps, ...applied];
}

/** Adds up costs under one name. */
export function spendingOf(
  who: string,
  costs: readonly { cost_usd: number; unpriced_tokens?: number }[],
): Spending {
  return {
    who,
    runs: costs.length,
    cost_usd: costs.reduce((sum, { cost_usd }) => addUsd(sum, cost_usd), 0),
    unpriced_tokens: costs.reduce((sum, { unpriced_tokens = 0 }) => sum + unpriced_tokens, 0),
  };
}

/** What the Worker and each Role have cost. A host's own Worker reports no cost. */
export async function costsOf(task: Task): Promise<{ worker: Spending; roles: Spending[] }> {
  const runs = await runsOf(task);
  const attempts = (await task.attempts()).flatMap(({ worker }) => worker ?? []);
  const roles = [...new Set(runs.map(({ role }) => role))].sort()
    .map((id) => spendingOf(id, runs.filter(({ role }) => role === id)));
  return { worker: spendingOf("Worker", attempts), roles };
}
