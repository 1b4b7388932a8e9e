// Replays a tenant's saved cases against a draft.
import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError } from "../core/errors.ts";
import { buildCase, CASES_PER_REQUEST } from "./cases.ts";
import type { Call } from "./context.ts";
import type { BuiltCase, EvaluationRequest } from "./inputs.ts";
import { idOf, savedCases } from "./saved_cases.ts";
import type { Settings } from "./settings.ts";
import { assess, type Assessment, type Blocker, type CaseOutcome, combined } from "./verdict.ts";

const PARALLEL_REQUESTS = 3;
/** How often one request is sent again after a 429. */
const RETRIES = 2;

/** What the saved cases showed. */
export interface Replay extends Assessment {
  /** Why some were not replayed, for the operator. */
  failures: string[];
}

/** The longest that a replay takes, waits included. */
export function replayBudgetMs({ evaluateTimeoutMs }: Settings): number {
  return 2 * evaluateTimeoutMs + 60_000;
}

/** What the service last said of its rate limit. */
export class RateLimit {
  #remaining = Infinity;
  #resetAt = 0;
  readonly #now: () => number;

  constructor(now: () => number) {
    this.#now = now;
  }

  readonly note = ({ remaining, resetSeconds }: { remaining: number; resetSeconds: number }) => {
    // Answers overtake each other, so within one window only a lower count is news.
    this.#remaining = Math.min(this.remaining, remaining);
    this.#resetAt = this.#now() + resetSeconds * 1000;
  };

  get remaining(): number {
    return this.#now() < this.#resetAt ? this.#remaining : Infinity;
  }

  get waitMs(): number {
    return this.remaining > 0 ? 0 : this.#resetAt - this.#now();
  }
}

async function batchesFor(
  call: Call,
  { tenantId, cases: sent }: EvaluationRequest,
): Promise<{ batches: BuiltCase[][]; damaged: string[] }> {
  const { cases, damaged } = await savedCases(call, tenantId);
  // A general case may be tolerated where a saved one would block, so it does not stand in for one.
  const asked = sent.filter((c) => c.regressionScope !== "general").map(({ input }) => idOf(input));
  const { username } = sent[0]!.input.target.recruiterBinding;
  const built = cases.filter((saved) => !asked.includes(idOf(saved))).map((saved) => {
    const { id, candidateMessage, conversationHistory } = saved;
    const identity = { caseId: `saved-${id}`, role: "regression" } as const;
    return buildCase({ ...identity, candidateMessage, conversationHistory }, tenantId, username);
  });
  const batches: BuiltCase[][] = [];
  while (built.length > 0) batches.push(built.splice(0, CASES_PER_REQUEST));
  return { batches, damaged };
}

/** Replays the saved cases that `request` did not ask. Any that is not replayed is a blocker. */
export async function replay(
  call: Call,
  request: EvaluationRequest,
  rate: RateLimit,
): Promise<Replay> {
  const { settings, text } = call;
  const deadline = call.now() + replayBudgetMs(settings);
  const { batches, damaged } = await batchesFor(call, request);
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
  const blockers = found.map((each): Blocker => /^(hard|fact)$/.test(each) ? "savedCase" : each);
  if (failures.length > 0) blockers.push("replayIncomplete");
  const cases: CaseOutcome[] = parts.flatMap((part) => part.cases);
  return { cases, blockers, cautions, failures: [...new Set(failures)] };
}
