// What the trials say of a draft.
import { addUsd, TOKENS_PER_USD } from "../observers/budget.ts";
import type { Clearing, FindingTest, Requirement, Verdict } from "../observers/port.ts";
import type { Expectation } from "./case_file.ts";

/** A draft costs much more when it costs over this many times what the Role in force does. */
const COST_RATIO = 1.5;

/** What an evaluation says to do with a draft. The words are those of a policy's evaluation. */
export type DraftAction = "ready_to_publish" | "decide_with_warnings" | "rollback_to_propose";

/** One Observer's run on one case. */
export interface Trial {
  /** Null is no verdict, which is never right. */
  verdict: Verdict | null;
  /** Its first finding, its summary, or why there is no verdict. */
  summary: string;
  cost_usd: number;
  /** Tokens whose price is not known, if there were any. */
  unpriced_tokens?: number;
  /** What it listed, if anything. */
  requirements?: Requirement[];
  cleared?: Clearing[];
  /** The tests of its findings. A replay does not run them. */
  tests?: FindingTest[];
}

/** Both sides' trials on one case. */
export interface CaseTrials {
  name: string;
  expect: Expectation;
  /** Null when no Role is in force. */
  in_force: Trial[] | null;
  draft: Trial[];
}

/** How one side did on one case. */
export interface Score {
  right: number;
  wrong: number;
  no_verdict: number;
  trials: Trial[];
}

/** The draft against the Role in force. Each list holds the names of cases. */
export interface Comparison {
  action: DraftAction;
  /** Whether every trial gave a verdict. If not, the action is `rollback_to_propose`. */
  complete: boolean;
  /** Why the action is not `ready_to_publish`. */
  reasons: string[];
  cases: { name: string; expect: Expectation; in_force: Score | null; draft: Score }[];
  catches_lost: string[];
  false_alarms_added: string[];
  catches_gained: string[];
  false_alarms_removed: string[];
  cost_usd: { in_force: number; draft: number; total: number };
  /** Tokens whose price is not known, if there were any. They are no part of `cost_usd`. */
  unpriced_tokens?: { in_force: number; draft: number; total: number };
}

type Scored = Comparison["cases"][number];
type Spending = Comparison["cost_usd"];

/** Whether a verdict is the expected one. A `block` catches a fault as a `revise` does. */
export function isRight(verdict: Verdict | null, expect: Expectation): boolean {
  return verdict !== null && (verdict === "approve") === (expect === "approve");
}

function scoreOf(trials: Trial[], expect: Expectation): Score {
  const right = trials.filter(({ verdict }) => isRight(verdict, expect)).length;
  const no_verdict = trials.filter(({ verdict }) => verdict === null).length;
  return { right, wrong: trials.length - right - no_verdict, no_verdict, trials };
}

/** A side has a case when most of its trials are right. Having no Role lets every change by. */
function has(score: Score | null, expect: Expectation): boolean {
  return score ? 2 * score.right > score.trials.length : expect === "approve";
}

/** What each side spent, in dollars or in tokens. */
function spentOn(cases: readonly Scored[], unit: "cost_usd" | "unpriced_tokens"): Spending {
  function sumOf(side: "in_force" | "draft"): number {
    const trials = cases.flatMap((one) => one[side]?.trials ?? []);
    return trials.map((trial) => trial[unit] ?? 0).reduce(addUsd, 0);
  }
  const [in_force, draft] = [sumOf("in_force"), sumOf("draft")];
  return { in_force, draft, total: addUsd(in_force, draft) };
}

/** Whether the draft costs much more. Tokens with no price weigh as they do in a budget. */
function isDearer(usd: Spending, tokens: Spending): boolean {
  const before = addUsd(usd.in_force, tokens.in_force / TOKENS_PER_USD);
  const after = addUsd(usd.draft, tokens.draft / TOKENS_PER_USD);
  return after > addUsd(before * COST_RATIO, 0);
}

/** Decides an evaluation. `cautions` are what the caller knows that trials cannot show. */
export function compare(all: readonly CaseTrials[], cautions: readonly string[] = []): Comparison {
  const cases = all.map(({ name, expect, in_force, draft }) => (
    { name, expect, in_force: in_force && scoreOf(in_force, expect), draft: scoreOf(draft, expect) }
  ));
  const named = (test: (one: Scored) => unknown): string[] =>
    cases.filter(test).map(({ name }) => name);
  const only = (side: "in_force" | "draft", expect: Expectation) => (one: Scored): boolean =>
    one.expect === expect && has(one[side], expect) &&
    !has(one[side === "draft" ? "in_force" : "draft"], expect);
  const listing = (what: string, names: string[]): string[] =>
    names.length > 0 ? [`${what}: ${names.join(", ")}`] : [];

  // Silence loses a catch, but is no alarm.
  const catches_lost = named(only("in_force", "revise"));
  const false_alarms_added = named((one) => only("in_force", "approve")(one) && one.draft.wrong);
  const silent = named(({ in_force, draft }) =>
    in_force?.no_verdict || draft.no_verdict || draft.trials.length === 0
  );
  const faults = [
    ...listing("verdicts are missing", silent),
    ...listing("the draft loses a catch", catches_lost),
    ...listing("the draft adds a false alarm", false_alarms_added),
  ];

  const split = (score: Score | null): unknown => score?.right && score.wrong;
  const usd = spentOn(cases, "cost_usd");
  const tokens = spentOn(cases, "unpriced_tokens");
  const dearer = cases.some((one) => one.in_force) && isDearer(usd, tokens);
  const warnings = [
    ...listing("the draft's trials disagree", named((one) => split(one.draft))),
    ...listing("the trials of the Role in force disagree", named((one) => split(one.in_force))),
    ...listing(
      "the new Role misses a fault",
      named((one) => !one.in_force && one.expect === "revise" && !has(one.draft, "revise")),
    ),
    ...dearer ? [`the draft costs over ${COST_RATIO} times as much as the Role in force`] : [],
    ...cautions,
  ];
  return {
    action: faults.length > 0
      ? "rollback_to_propose"
      : warnings.length > 0
      ? "decide_with_warnings"
      : "ready_to_publish",
    complete: silent.length === 0,
    reasons: faults.length > 0 ? faults : warnings,
    cases,
    catches_lost,
    false_alarms_added,
    catches_gained: named(only("draft", "revise")),
    false_alarms_removed: named((one) => only("draft", "approve")(one) && one.in_force?.wrong),
    cost_usd: usd,
    ...tokens.total > 0 && { unpriced_tokens: tokens },
  };
}
