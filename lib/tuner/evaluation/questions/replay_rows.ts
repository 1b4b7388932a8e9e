// What a change does to the reply to one question. Everything here is pure.
import { says, unmetBy } from "../expectations.ts";
import type { BuiltCase } from "../../ras/inputs.ts";
import type { EvaluationAnswer } from "../../ras/answers.ts";
import { issueInWords, unmetInWords, wordsIn } from "../case_text.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { problemInWords } from "../../locales/settings_in_words.ts";
import { assess, type CaseOutcome } from "../verdict.ts";

/** What became of a question, worst first. `unchecked` means that a reply or a check is missing. */
export const OUTCOMES = [
  "newly_fails",
  "unchecked",
  "still_fails",
  "no_longer_checked",
  "mended",
  "changed",
  "same",
] as const;

export type ReplayOutcome = typeof OUTCOMES[number];

/** One question's replies before and after. */
export interface ReplayRow {
  id: string;
  question: string;
  /** The service's name for the stage, or empty when it gave none. */
  stage: string;
  before: string;
  after: string;
  outcome: ReplayOutcome;
  /** In words: what is wrong with the new reply or, when it is fixed, was wrong with the old. */
  problems: string[];
}

/** How many questions there are in all, how many replies differ, and how many had each outcome. */
export type Tally = Record<"total" | "differ" | ReplayOutcome, number>;

/** What is wrong with one side's reply, in words. */
function problemsOn(side: "base" | "draft", outcome: CaseOutcome, text: Catalogue): string[] {
  const { sent, answer } = outcome;
  const { suggestedReply, gateViolations = [] } = answer[side];
  const issues = answer.factVerification?.[side].blockingIssues ?? [];
  return [
    ...unmetBy(suggestedReply, sent).map((unmet) => unmetInWords(unmet, text)),
    ...gateViolations.map((code) => problemInWords(code, text)),
    ...issues.map((issue) => issueInWords(issue, text)),
  ];
}

function newlyFails({ sent, answer, blockers, unmet }: CaseOutcome): boolean {
  if (blockers.includes("hard") || blockers.includes("fact")) return true;
  const unmetBefore = unmetBy(answer.base.suggestedReply, sent);
  return unmet.some(({ kind, phrase }) =>
    !unmetBefore.some((old) => old.kind === kind && old.phrase === phrase)
  );
}

function judged(outcome: CaseOutcome, text: Catalogue): Pick<ReplayRow, "outcome" | "problems"> {
  const { reasons, unnamedViolation } = text.evaluation;
  const { answer, blockers } = outcome;
  if (blockers.includes("draftFailed")) {
    return { outcome: "unchecked", problems: [reasons.draftFailed] };
  }
  const problems = problemsOn("draft", outcome, text);
  if (answer.base.suggestedReply.trim() === "" && problems.length === 0) {
    return { outcome: "unchecked", problems: [text.evaluation.baseFailed] };
  }
  if (newlyFails(outcome)) {
    return {
      outcome: "newly_fails",
      problems: problems.length > 0 ? problems : [unnamedViolation],
    };
  }
  if (blockers.includes("factsUnchecked")) {
    return { outcome: "unchecked", problems: [reasons.factsUnchecked] };
  }
  if (problems.length > 0) return { outcome: "still_fails", problems };
  const oldProblems = problemsOn("base", outcome, text);
  const isSame = answer.base.suggestedReply === answer.draft.suggestedReply;
  if (oldProblems.length > 0) {
    // The words may still be there, and only the ban on them gone.
    const remains = isSame ||
      answer.base.gateViolations?.some((code) => says(answer.draft.suggestedReply, wordsIn(code)));
    return { outcome: remains ? "no_longer_checked" : "mended", problems: oldProblems };
  }
  return { outcome: isSame ? "same" : "changed", problems: [] };
}

/** A row for each case of one answer. */
export function rowsOf(
  answer: EvaluationAnswer,
  sent: readonly BuiltCase[],
  text: Catalogue,
): ReplayRow[] {
  // The incremental rule is the one that tells new problems from old ones.
  const { cases, blockers } = assess(answer, sent, "incremental");
  // A false verdict that no case explains could be about any of them.
  const unexplained = blockers
    .filter((blocker) => !cases.some((each) => each.blockers.includes(blocker)))
    .map((blocker) => text.evaluation.reasons[blocker]);
  return cases.map((each) => {
    const found = judged(each, text);
    const isInDoubt = unexplained.length > 0 && found.outcome !== "newly_fails";
    return {
      id: each.sent.caseId,
      question: each.sent.input.candidateMessage,
      stage: each.answer.draft.stage ?? "",
      before: each.answer.base.suggestedReply,
      after: each.answer.draft.suggestedReply,
      outcome: isInDoubt ? "unchecked" : found.outcome,
      problems: isInDoubt ? unexplained : found.problems,
    };
  });
}

/** Counts rows by their outcome. */
export function tallyOf(rows: readonly ReplayRow[]): Tally {
  const tally: Tally = {
    total: rows.length,
    differ: 0,
    newly_fails: 0,
    unchecked: 0,
    still_fails: 0,
    no_longer_checked: 0,
    mended: 0,
    changed: 0,
    same: 0,
  };
  for (const { outcome, before, after } of rows) {
    tally[outcome]++;
    if (before !== after) tally.differ++;
  }
  return tally;
}

/** The outcomes that at least one reply had, worst first. Each reply has exactly one. */
export function outcomesIn(tally: Tally): ReplayOutcome[] {
  return OUTCOMES.filter((outcome) => tally[outcome] > 0);
}

/** A tally for each stage, the worst stage first. */
export function tallyByStage(rows: readonly ReplayRow[]): (Tally & { stage: string })[] {
  const stages = [...new Set(rows.map(({ stage }) => stage))];
  const tallies = stages
    .map((stage) => ({ stage, ...tallyOf(rows.filter((row) => row.stage === stage)) }));
  return tallies.sort((a, b) =>
    b.newly_fails - a.newly_fails || b.unchecked - a.unchecked ||
    b.still_fails - a.still_fails || b.differ - a.differ || b.total - a.total
  );
}

/** The rows, worst first. Rows of one outcome keep their order. */
export function worstFirst(rows: readonly ReplayRow[]): ReplayRow[] {
  return rows.toSorted((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
}
