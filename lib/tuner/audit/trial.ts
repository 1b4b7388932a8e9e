// What a draft did to the replies that it was tried on. Everything here is pure.
import type { Pair } from "./kept_audits.ts";
import { type Problem, problemIn } from "./problems.ts";

/** A gain counts only if luck would give it this seldom. */
const MOST_CHANCE = 0.05;

/** The fewest conversations on which a gain can be more than chance. */
export const LEAST_UNSEEN = Math.ceil(-Math.log2(MOST_CHANCE));

/** A trial in figures. */
export interface Score {
  conversations: number;
  /** How many had the problem under the policy, and under the draft. */
  before: number;
  after: number;
  /** How many have a problem, of any cause, only under the draft. */
  newlyFailing: number;
  /** The probability of such a gain from a draft that makes no difference. */
  chance: number;
}

/** The problems that only the draft's reply has. A gap in the facts is not the draft's. */
export function newProblems({ before, after }: Pair): Problem[] {
  return after.problems.filter((problem) => problem.kind !== "gap" && !problemIn(before, problem));
}

/** A one-sided sign test: how likely `wins + losses` tosses of a coin give `wins` heads or more. */
export function chanceOf(wins: number, losses: number): number {
  const tosses = wins + losses;
  let ways = 1;
  let sum = 0;
  for (let tails = 0; tails <= losses; tails++) {
    sum += ways;
    ways *= (tosses - tails) / (tails + 1);
  }
  return sum / 2 ** tosses;
}

/** Scores a trial for the problem with this cause. */
export function scoreOf(pairs: readonly Pair[], cause: Pick<Problem, "kind" | "cause">): Score {
  const count = (test: (pair: Pair) => unknown): number => pairs.filter(test).length;
  const before = count((pair) => problemIn(pair.before, cause));
  const after = count((pair) => problemIn(pair.after, cause));
  const both = count((pair) => problemIn(pair.before, cause) && problemIn(pair.after, cause));
  return {
    conversations: pairs.length,
    before,
    after,
    newlyFailing: count((pair) => newProblems(pair).length > 0),
    chance: chanceOf(before - both, after - both),
  };
}

/** Whether a draft removes at least half of the problems. */
export function halves({ before, after }: Score): boolean {
  return after * 2 <= before;
}

/** Whether it does so by more than chance. */
export function gains(score: Score): boolean {
  return halves(score) && score.chance <= MOST_CHANCE;
}
