// Runs both sides on every case.
import { CountersignError } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { RequestQueue } from "../../model/queue.ts";
import { Budget } from "../observers/budget.ts";
import type { Role } from "../config/snapshot.ts";
import type { Signal } from "../git/signal.ts";
import { isBinding } from "../observers/findings.ts";
import type { ObserverRunner } from "../observers/port.ts";
import { type Review, runReviews } from "../observers/reviews.ts";
import { countedVerdict } from "../review/decide.ts";
import { underWaivers } from "../review/policy.ts";
import type { SavedCase } from "./cases.ts";
import type { CaseTrials, Trial } from "./decision.ts";
import { firstUncleared } from "./needs_reason.ts";
import { type Origin, withReplay } from "./replay.ts";

/** The two Roles that are compared, ready to run. */
export interface Sides {
  in_force: Role | null;
  draft: Role;
}

/** A trial that has ended. */
export interface Progress {
  name: string;
  side: keyof Sides;
  trial: Trial;
  done: number;
  total: number;
}

/** How the trials run. */
export interface TrialOptions {
  observe: ObserverRunner;
  /** For each side on each case. */
  trials: number;
  /** The most Observers, and the most checkouts, at one time. */
  parallel: number;
  maxCostUsd: number;
  onProgress(progress: Progress): void;
}

/**
 * A trial counts as it would in a real review: minor findings stop nothing, and a missing requirement
 * or an `uncleared` signal sends the work back.
 */
function trialOf(given: Review, uncleared: Signal | undefined): Trial {
  const review = underWaivers(given, []);
  const { failure, findings, cost_usd, unpriced_tokens, requirements, cleared } = review;
  const objection = findings.find(isBinding)?.title;
  const summary = failure?.message ?? objection ?? review.summary;
  const tests = findings.flatMap(({ test }) => test ?? []);
  const trial: Trial = {
    verdict: countedVerdict(review),
    summary,
    cost_usd,
    ...unpriced_tokens && { unpriced_tokens },
    ...requirements && { requirements },
    ...cleared && { cleared },
    ...tests.length > 0 && { tests },
  };
  if (trial.verdict !== "approve" || !uncleared) return trial;
  const { kind, path } = uncleared;
  return { ...trial, verdict: "revise", summary: `it did not clear ${kind} in ${path}` };
}

/** Every trial. It returns or throws only once each Observer and each checkout is gone. */
export async function runTrials(
  cases: readonly SavedCase[],
  sides: Sides,
  from: Origin,
  { observe, trials, parallel, maxCostUsd, onProgress }: TrialOptions,
): Promise<CaseTrials[]> {
  const failed = new AbortController();
  const signal = AbortSignal.any([failed.signal, ...from.git.signal ? [from.git.signal] : []]);
  const redact = redactor(secretsIn(from.git.env));
  const budget = new Budget(maxCostUsd, "--max-cost");
  const shared = { observe, workerModel: null, budget, redact, signal };
  const [checkouts, observers] = [new RequestQueue(parallel), new RequestQueue(parallel)];
  // The sides take turns, so that a provider's bad minute falls on both.
  const order = Array.from({ length: trials })
    .flatMap((): (keyof Sides)[] => sides.in_force ? ["in_force", "draft"] : ["draft"]);
  // A draft that drops `may_clear` leaves blocked what the Role in force let through.
  const mustClear = sides.draft.may_clear || sides.in_force?.may_clear;
  let done = 0;

  function replay(saved: SavedCase): Promise<CaseTrials> {
    const { name, expect } = saved;
    signal.throwIfAborted();
    return withReplay(saved, from, async (evidence, folder) => {
      const ended = await Promise.all(order.map((side) =>
        observers.run(async () => {
          const role = sides[side]!;
          const reviewing = { ...shared, folder };
          const [review] = await runReviews([role], evidence, role.timeout_seconds, reviewing);
          const trial = trialOf(review!, mustClear && firstUncleared(evidence, review!));
          const total = order.length * cases.length;
          if (!signal.aborted) onProgress({ name, side, trial, done: ++done, total });
          return trial;
        })
      ));
      const of = (side: keyof Sides): Trial[] => ended.filter((_, at) => order[at] === side);
      return { name, expect, in_force: sides.in_force && of("in_force"), draft: of("draft") };
    });
  }

  const results = await Promise.all(
    cases.map((saved) => checkouts.run(() => replay(saved)).catch((error) => failed.abort(error))),
  );
  if (from.git.signal?.aborted) throw new CountersignError("cancelled", "cancelled", "stopped");
  failed.signal.throwIfAborted();
  return results as CaseTrials[];
}
