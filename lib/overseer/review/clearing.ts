// A Role clears a signal by quoting the words that asked for it.
import { roleMayClear, type Rules } from "../checks/rules.ts";
import type { Review } from "../observers/reviews.ts";
import type { Raised } from "../records/decisions.ts";
import type { Explanation, RuledSignal } from "../records/summary.ts";
import { countedVerdict } from "./decide.ts";
import { untilPassing } from "./old_failures.ts";

/** Whether a signal blocks, and a Role could lift that. */
export function isClearable(signal: RuledSignal, rules: Rules): boolean {
  return signal.effect === "block" && roleMayClear(signal, rules);
}

/** The quote and the reason, as every report gives them. */
export function describeExplanation(
  { role, asked, reason, source, until_passing }: Explanation & Pick<Raised, "until_passing">,
): string {
  // Nobody asked for an old failure. Its quote shows what the task is about instead.
  if (until_passing) return `no part of the task, which is "${asked}". ${role} says: ${reason}`;
  const how = source === "commits" ? "explained by the author" : "asked for";
  return `${how}: "${asked}". ${role} says: ${reason}`;
}

/** Gives each signal that a Role explained its explanation. It clears only if every Role approves. */
export function withClearings(
  signals: readonly RuledSignal[],
  reviews: readonly Review[],
  { rules, source }: { rules: Rules; source: Explanation["source"] },
): RuledSignal[] {
  const allApprove = reviews.every((review) => countedVerdict(review) === "approve");
  const offered = new Map<string, Explanation>();
  for (const { role, verdict, cleared = [] } of reviews) {
    if (!verdict) continue;
    for (const { id, asked, reason } of cleared) offered.set(id, { role, asked, reason, source });
  }
  return signals.map((signal) => {
    const explanation = offered.get(signal.id);
    if (!explanation || !isClearable(signal, rules)) return signal;
    if (!allApprove) return { ...signal, explanation };
    const cleared = describeExplanation({ ...explanation, ...untilPassing(signal) });
    return { ...signal, explanation, effect: "cleared", cleared };
  });
}
