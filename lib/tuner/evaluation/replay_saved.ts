// Replays a tenant's saved cases against a draft.
import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError } from "../../base/errors.ts";
import { buildCase, CASES_PER_REQUEST } from "./cases.ts";
import type { Call } from "../policy/context.ts";
import { hasExpectations } from "./expectations.ts";
import type { BuiltCase, EvaluationRequest } from "../ras/inputs.ts";
import type { RateLimit } from "../ras/rate_limit.ts";
import { idOf, type SavedCase, savedCases } from "./saved_cases.ts";
import type { Settings } from "../policy/settings.ts";
import {
  assess,
  type Assessment,
  type Blocker,
  type CaseOutcome,
  combined,
  FAULTS,
} from "./verdict.ts";

const PARALLEL_REQUESTS = 3;
/** How often one request is sent again after a 429. */
const RETRIES = 2;

/** What the saved cases showed. */
export interface Replay extends Assessment {
  /** Why some were not replayed, for the operator. */
  failures: string[];
  /** The service's own, on these cases. */
  warnings: string[];
}

/** The longest that a replay takes, waits included. */
export function replayBudgetMs({ evaluateTimeoutMs }: Settings): number {
  return 2 * evaluateTimeoutMs + 60_000;
}

/** The saved cases that an evaluation replays, and the ids of those that cannot be read. */
export interface CasesToReplay {
  cases: SavedCase[];
  damaged: string[];
}

/**
 * All saved cases when replaying is on. Otherwise those with expectations: a person who wrote
 * "must not say" relies on it, whatever the settings are.
 */
export async function casesToReplay(call: Call, tenantId: string): Promise<CasesToReplay> {
  const { cases, damaged } = await savedCases(call, tenantId);
  if (call.settings.rules.replaySavedCases) return { cases, damaged };
  return { cases: cases.filter(hasExpectations), damaged };
}

function batchesFor(
  saved: SavedCase[],
  { tenantId, cases: sent }: EvaluationRequest,
): BuiltCase[][] {
  // A general case may be tolerated where a saved one would block, so it does not stand in for one.
  const asked = sent.filter((c) => c.regressionScope !== "general").map(({ input }) => idOf(input));
  const { username } = sent[0]!.input.target.recruiterBinding;
  const built = saved
    .filter((each) => hasExpectations(each) || !asked.includes(idOf(each)))
    .map(({ id, origin: _origin, savedAt: _savedAt, ...each }) =>
      buildCase({ caseId: `saved-${id}`, role: "regression", ...each }, tenantId, username)
    );
  const batches: BuiltCase[][] = [];
  while (built.length > 0) batches.push(built.splice(0, CASES_PER_REQUEST));
  return batches;
}

/** Replays the saved cases that `request` did not ask. Any not replayed by `deadline` is a blocker. */
export async function replay(
  call: Call,
  request: EvaluationRequest,
  { cases: saved, damaged }: CasesToReplay,
  { rate, deadline }: { rate: RateLimit; deadline: number },
): Promise<Replay> {
  const { settings, text } = call;
  const batches = batchesFor(saved, request);
  const warnings = new Set<string>();
  const failures = damaged.map(text.cases.damaged);
  const queue = batches.map((cases) => ({ cases, retries: RETRIES }));
  const results = new Map<BuiltCase[], Assessment>();

  async function send(batch: typeof queue[number]): Promise<void> {
    const { cases } = batch;
    const timeoutMs = Math.min(settings.evaluateTimeoutMs, deadline - call.now());
    try {
      const answer = await call.ras()
        .evaluate({ ...request, cases }, { timeoutMs, onRateLimit: rate.note });
      results.set(cases, assess(answer, cases, settings.rules.gateMode));
      for (const warning of answer.warnings) warnings.add(warning);
    } catch (error) {
      if (!(error instanceof CountersignError) || error.kind === "cancelled") throw error;
      if (error.code !== "rate_limited" || batch.retries-- === 0) failures.push(error.message);
      else {
        rate.note({ remaining: 0, resetSeconds: Number(error.details.retryAfterSeconds ?? 1) });
        queue.unshift(batch);
      }
    }
  }

  while (queue.length > 0 && failures.length === 0) {
    const { waitMs } = rate;
    if (call.now() + waitMs >= deadline) {
      failures.push(
        waitMs > 0 ? text.errors.rateLimited(Math.ceil(waitMs / 1000)) : text.cases.outOfTime,
      );
      break;
    }
    call.progress(text.progress.replaying(results.size, batches.length));
    if (waitMs > 0) await sleep(waitMs, undefined, { signal: call.signal });
    const wave = queue.splice(0, Math.min(PARALLEL_REQUESTS, rate.remaining || 1));
    await Promise.all(wave.map(send));
  }

  const parts = batches.flatMap((cases) => results.get(cases) ?? []);
  const { blockers: found, cautions } = combined(...parts);
  const faults: readonly Blocker[] = FAULTS;
  const blockers = [...new Set(found.map((each) => faults.includes(each) ? "savedCase" : each))];
  if (failures.length > 0) blockers.push("replayIncomplete");
  const cases: CaseOutcome[] = parts.flatMap((part) => part.cases);
  return { cases, blockers, cautions, failures: [...new Set(failures)], warnings: [...warnings] };
}
