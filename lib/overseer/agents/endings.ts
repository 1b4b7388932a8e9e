// How the runs of all agents end when they do not end well.
import { CountersignError } from "../../base/errors.ts";

/** How often in a row a Worker is asked to go on after an answer that was cut. */
export const MAX_CONTINUATIONS = 2;

/** What it is then told. */
export const GO_ON = "Your last answer was cut off at the model's output limit. " +
  "Go on from where it stopped, in smaller steps.";

/** Why it then fails. */
export const ANSWERS_CUT = "the Worker's answers were cut off at its model's output limit";

/** A Worker did not come to a normal end. */
export function workerFailed(why: string): CountersignError {
  return new CountersignError("failed", "worker_failed", why);
}

/** An Observer's program or provider failed. */
export function observerFailed(why: string): CountersignError {
  return new CountersignError("failed", "observer_failed", why);
}

/** An Observer ended by itself, and gave no report. */
export function noReport(why = "it gave no report, even after a reminder"): CountersignError {
  return new CountersignError("failed", "no_report", why);
}

/** An Observer went on calling tools after it was told to report. */
export function toolCallsSpent(limit: number): CountersignError {
  const message = `it gave no report within max_tool_calls (${limit})`;
  return new CountersignError("failed", "tool_calls_spent", message);
}

/** An Observer's model did not have all of the record, so its verdict would be a guess. */
export function evidenceLost(how: string): CountersignError {
  return new CountersignError("failed", "evidence_lost", `it did not see all the evidence: ${how}`);
}

/** An Observer's agent replaced the conversation with a summary. */
export function compacted(): CountersignError {
  return evidenceLost(
    "its agent summarised the record away: use a model with a larger context window",
  );
}
