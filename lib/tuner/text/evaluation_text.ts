// An evaluation's verdict and cases, for the operator.
import { clip } from "../../text/escape.ts";
import type { Block } from "../../text/blocks.ts";
import type { PatchEvaluation } from "../evaluation.ts";
import type { Action } from "../outputs.ts";
import type { FactIssue } from "../ras/answers.ts";
import { actionFor, type Blocker, type CaseOutcome, FAULTS } from "../verdict.ts";
import { type Catalogue, wordFor } from "./catalogue.ts";
import { replyBlocks, warningBlocks } from "./policy_text.ts";
import { problemInWords, withLabels } from "./settings_in_words.ts";

/** The colour of each verdict. */
export const TONES = {
  ready_to_publish: "good",
  decide_with_warnings: "warning",
  rollback_to_propose: "bad",
} as const satisfies Record<Action, string>;

/** Why an evaluation is blocked or, if it is not, what a person should know before saving. */
export function reasonsInWords(found: PatchEvaluation, text: Catalogue): string[] {
  const say = text.evaluation;
  if (found.blockers.length > 0) {
    const cause = found.review?.outcome === "incomplete" ? [found.review.cause] : [];
    return [
      ...found.blockers.map((blocker) => say.reasons[blocker]),
      ...found.replay?.failures ?? [],
      ...cause.map((words) => say.forAdministrator(clip(words, 1000))),
    ];
  }
  const tolerated = [...found.own.cases, ...found.replay?.cases ?? []]
    .flatMap(({ violations, issues }) => [...violations.old, ...issues.old, ...issues.added])
    .length;
  const cautions = found.cautions.map((caution) => say.reasons[caution]);
  return tolerated > 0 ? [...cautions, say.tolerated(tolerated)] : cautions;
}

/** The reasons, and what to do next. */
export function guidanceFor(found: PatchEvaluation, text: Catalogue): string {
  const { mend, again, save } = text.evaluation;
  const faulty = FAULTS.some((fault) => found.blockers.includes(fault));
  const next = faulty ? mend : found.blockers.length > 0 ? again : save;
  return text.sentences([...reasonsInWords(found, text), next]);
}

function checkRows(
  { answer, own, replay, review, blockers }: PatchEvaluation,
  text: Catalogue,
): string[][] {
  const { checks, marks } = text.evaluation;
  const { summary } = answer;
  const mark = (among: Blocker[], fault: Blocker, gap: Blocker, clean = true): string =>
    among.includes(fault)
      ? marks.failed
      : among.includes(gap)
      ? marks.unfinished
      : marks[clean ? "passed" : "tolerated"];
  const judge = own.cautions.includes("judgeObjects")
    ? marks.failed
    : marks[own.cautions.includes("judgeAbsent") ? "notRun" : "passed"];
  return [
    [checks.hard, mark(own.blockers, "hard", "draftFailed", summary.hardRecommendedForPublish)],
    [checks.fact, mark(own.blockers, "fact", "factsUnchecked", summary.factRecommendedForPublish)],
    [checks.judge, judge],
    [checks.service, marks[summary.recommendedForPublish ? "recommended" : "notRecommended"]],
    ...replay
      ? [[checks.saved, mark(replay.blockers, "savedCase", replay.blockers[0] ?? "savedCase")]]
      : [],
    ...review ? [[checks.review, mark(blockers, "review", "reviewIncomplete")]] : [],
  ];
}

function problemsOf(
  { answer, violations, issues, blockers }: CaseOutcome,
  text: Catalogue,
): string[] {
  const say = text.evaluation;
  const violation = (label: string) => (code: string) =>
    text.pair(label, problemInWords(code, text));
  const issue = (label: string) => ({ code, claim, expected }: FactIssue) => {
    const facts = [claim && say.claim(claim), expected && say.expected(expected)];
    return text.pair(
      label,
      text.list([problemInWords(code, text), ...facts.flatMap((f) => f || [])]),
    );
  };
  const unnamed = answer.comparison?.draftIntroducedGateViolations && violations.added.length === 0;
  const { winner = "", rationale = "" } = answer.judge ?? {};
  const opinion = text.list(
    [wordFor(say.winners, winner) ?? "", withLabels(rationale, text)].filter(Boolean),
  );
  return [
    ...violations.added.map(violation(say.newViolation)),
    ...unnamed ? [say.unnamedViolation] : [],
    ...violations.old.map(violation(say.oldViolation)),
    ...issues.added.map(issue(say.newIssue)),
    ...issues.old.map(issue(say.oldIssue)),
    ...answer.factVerification?.draft.nonBlockingIssues.map(issue(say.minorIssue)) ?? [],
    ...blockers.includes("factsUnchecked") ? [say.reasons.factsUnchecked] : [],
    ...opinion ? [text.pair(say.judge, opinion)] : [],
  ];
}

function caseBlocks(outcome: CaseOutcome, heading: string, text: Catalogue): Block[] {
  const { candidateMessage: sampleMessage, conversationHistory } = outcome.sent.input;
  const { base, draft } = outcome.answer;
  const replies = { currentReply: base.suggestedReply, previewReply: draft.suggestedReply };
  return [
    { heading },
    ...replyBlocks({ sampleMessage, conversationHistory, ...replies }, text),
    { bullets: problemsOf(outcome, text) },
  ];
}

function reviewBlocks({ review }: PatchEvaluation, text: Catalogue): Block[] {
  if (review?.outcome !== "objected") return [];
  const bullets = review.findings.map(({ reviewer, title, detail, quote }) => {
    const finding = withLabels(text.pair(text.aside(title, reviewer), detail), text);
    return quote ? text.aside(finding, text.pair(text.evaluation.quote, quote)) : finding;
  });
  return [{ heading: text.evaluation.checks.review }, { bullets }];
}

/** The verdict first, then each check, then every case as it was asked and answered. */
export function evaluationBlocks(
  found: PatchEvaluation,
  warnings: readonly string[],
  text: Catalogue,
): Block[] {
  const say = text.evaluation;
  const action = actionFor(found);
  const cases = [
    ...found.own.cases.map((each) => [each, each.sent.regressionScope ?? each.sent.role] as const),
    ...found.replay?.cases.map((each) => [each, "saved"] as const) ?? [],
  ];
  const primaries = cases.filter(([, kind]) => kind === "primary").length;
  return [
    { heading: say.actions[action] },
    { text: guidanceFor(found, text), tone: TONES[action] },
    { columns: say.columns, rows: checkRows(found, text) },
    ...reviewBlocks(found, text),
    { text: say.counts(primaries, cases.length - primaries) },
    ...cases.flatMap(([each, kind], at) =>
      caseBlocks(each, say.caseHeading(at + 1, say.kinds[kind]), text)
    ),
    ...warningBlocks(warnings, text),
  ];
}
