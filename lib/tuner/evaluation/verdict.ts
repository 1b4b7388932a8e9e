// From the service's answer to the verdict that the gate keeps. Everything here is pure.
import { type Unmet, unmetBy } from "./expectations.ts";
import type { BuiltCase } from "../ras/inputs.ts";
import type { Action } from "../ras/outputs.ts";
import type { CaseAnswer, EvaluationAnswer, FactIssue } from "../ras/answers.ts";
import type { Rules } from "../policy/settings.ts";

/** Reasons to keep the gate shut that lie in the patch. */
export const FAULTS = [
  "hard",
  "fact",
  "patchFact",
  "expectation",
  "savedCase",
  "replayFailed",
  "review",
] as const;

/** Those for which the fact check counts as not passed. */
export const FACT_BLOCKERS = ["fact", "patchFact", "factsUnchecked"] as const;

/** A reason to keep the gate shut: a fault, or evidence that is missing. */
export type Blocker =
  | typeof FAULTS[number]
  | "draftFailed"
  | "factsUnchecked"
  | "expectationsUnchecked"
  | "untried"
  | "replayIncomplete"
  | "reviewIncomplete"
  | "superseded";

/** A reason for a person to look closely. */
export type Caution =
  | "judgeObjects"
  | "judgeAbsent"
  | "purposeUnmet"
  | "regressionWarnings"
  | "notRecommended"
  | "savedUnread";

/** Why an evaluation, or a part of one, does not simply pass. */
export interface Reasons {
  blockers: Blocker[];
  cautions: Caution[];
}

/** Problems in the draft's reply, by whether the base's reply had them too. */
export interface Split<T> {
  added: T[];
  old: T[];
}

/** One case as it was asked, answered and judged. */
export interface CaseOutcome {
  sent: BuiltCase;
  answer: CaseAnswer;
  violations: Split<string>;
  issues: Split<FactIssue>;
  unmet: Unmet[];
  judge: "content" | "objects" | "absent";
  blockers: Blocker[];
}

/** The verdict on one answer of the service. */
export interface Assessment extends Reasons {
  cases: CaseOutcome[];
}

/** Each of the base's items excuses at most one equal item of the draft's. */
function split<T>(draft: readonly T[], base: readonly T[], keyOf: (item: T) => string): Split<T> {
  const unused = base.map(keyOf);
  const result: Split<T> = { added: [], old: [] };
  for (const item of draft) {
    const at = unused.indexOf(keyOf(item));
    if (at >= 0) unused.splice(at, 1);
    result[at >= 0 ? "old" : "added"].push(item);
  }
  return result;
}

function judgeOf({ judge }: CaseAnswer): CaseOutcome["judge"] {
  if (!judge || (judge.source ?? "llm") !== "llm") return "absent";
  if (judge.recommendedForPublish === false || judge.blockingIssues?.length) return "objects";
  if (judge.recommendedForPublish) return "content";
  if (judge.winner === undefined) return "absent";
  return judge.winner === "base" ? "objects" : "content";
}

/** The names whose conditions hold. */
function namesWhere<Name extends string>(conditions: Record<Name, unknown>): Name[] {
  return (Object.keys(conditions) as Name[]).filter((name) => conditions[name]);
}

function assessCase(sent: BuiltCase, answer: CaseAnswer, strict: boolean): CaseOutcome {
  const { base, draft, factVerification: facts } = answer;
  const violations = split(draft.gateViolations ?? [], base.gateViolations ?? [], String);
  const issues = split(
    facts?.draft.blockingIssues ?? [],
    facts?.base.blockingIssues ?? [],
    ({ code, claim }) => JSON.stringify([code, claim?.replace(/\s+/g, "")]),
  );
  const unmet = unmetBy(draft.suggestedReply, sent);
  const blockers = namesWhere({
    hard: violations.added.length > 0 || answer.comparison?.draftIntroducedGateViolations ||
      (strict && violations.old.length > 0),
    fact: strict
      ? issues.added.length + issues.old.length > 0
      : issues.added.length > 0 && sent.regressionScope !== "general",
    expectation: unmet.length > 0,
    draftFailed: draft.suggestedReply.trim() === "",
    factsUnchecked: !facts,
  });
  return { sent, answer, violations, issues, unmet, judge: judgeOf(answer), blockers };
}

/**
 * Judges an answer that holds one result for each case in `sent`. The summary and the cases must
 * both be clean. In `incremental` mode a false verdict is excused only by problems that the cases
 * show and that this mode tolerates.
 */
export function assess(
  { summary, cases: answers, patchFacts }: EvaluationAnswer,
  sent: readonly BuiltCase[],
  mode: Rules["gateMode"],
): Assessment {
  const strict = mode !== "incremental";
  const cases = sent.map((each) =>
    assessCase(each, answers.find(({ caseId }) => caseId === each.caseId)!, strict)
  );
  const inCases = (blocker: Blocker): boolean => cases.some((c) => c.blockers.includes(blocker));
  const hardExcused = !strict && cases.some(({ violations }) => violations.old.length > 0);
  const factExcused = !strict &&
    cases.some(({ issues }) => issues.old.length + issues.added.length);
  const { hardRecommendedForPublish: hard, factRecommendedForPublish: fact } = summary;
  const { judgeRecommendedForPublish: judge } = summary;
  const judged = cases.some((each) => each.judge !== "absent");
  const isPatchFalse = Boolean(patchFacts?.blockingIssues.length);
  const isPatchUnchecked = patchFacts?.checked === false;
  const purposesMet = answers.flatMap(({ judge }) => judge?.purposeMet ?? []);
  return {
    cases,
    blockers: namesWhere({
      hard: inCases("hard") || (!hard && !hardExcused && summary.draftFailures === 0),
      fact: inCases("fact") || (!fact && !factExcused && !isPatchFalse && !isPatchUnchecked),
      // Where a reply shows the fault already, it is not named twice.
      patchFact: isPatchFalse && !inCases("fact"),
      expectation: inCases("expectation"),
      draftFailed: inCases("draftFailed") || summary.draftFailures > 0,
      factsUnchecked: inCases("factsUnchecked") || isPatchUnchecked,
    }),
    cautions: namesWhere({
      judgeObjects: cases.some((each) => each.judge === "objects") || (!judge && judged),
      judgeAbsent: cases.some((each) => each.judge === "absent"),
      purposeUnmet: purposesMet.length > 0 && !purposesMet.includes(true),
      regressionWarnings: summary.regressionWarnings > 0,
      notRecommended: hard && fact && judge && !summary.recommendedForPublish,
    }),
  };
}

/** The reasons of several parts of an evaluation, each once. */
export function combined(...parts: readonly Reasons[]): Reasons {
  return {
    blockers: [...new Set(parts.flatMap(({ blockers }) => blockers))],
    cautions: [...new Set(parts.flatMap(({ cautions }) => cautions))],
  };
}

/** What the caller should do next. */
export function actionFor({ blockers, cautions }: Reasons): Action {
  if (blockers.length > 0) return "rollback_to_propose";
  return cautions.length > 0 ? "decide_with_warnings" : "ready_to_publish";
}
