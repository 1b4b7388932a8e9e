// An evaluation's verdict and cases, for the operator.
import { clip } from "../../base/text/escape.ts";
import type { Block, Tone } from "../../base/text/blocks.ts";
import type { PatchEvaluation } from "./evaluation.ts";
import type { ShownCase, ShownEvidence } from "./evidence.ts";
import { hasExpectations } from "./expectations.ts";
import type { Action } from "../ras/outputs.ts";
import { actionFor, type Blocker, type CaseOutcome, FAULTS } from "./verdict.ts";
import { issueInWords, offencesOf, problemsOf } from "./case_text.ts";
import { type Catalogue, wordFor } from "../locales/catalogue.ts";
import { replyBlocks, warningBlocks } from "../policy/policy_text.ts";
import { withLabels } from "../locales/settings_in_words.ts";

type Mark = keyof Catalogue["evaluation"]["marks"];

const GUARD_CODE = /^(too_many_questions|audit_tone|taboo_phrase|first_turn_specific_facts)\b/;

const TONES = {
  ready_to_publish: "good",
  decide_with_warnings: "warning",
  rollback_to_propose: "bad",
  advisedAgainst: "warning",
  rehearsed: undefined,
  unjudged: undefined,
} as const;

/** A verdict's words and colour, for every screen and file. */
export function headlineOf(
  verdict: Action,
  evidence: ShownEvidence | undefined,
  { evaluation: say }: Catalogue,
): { text: string; tone?: Tone } {
  const isAdvisedAgainst = verdict !== "rollback_to_propose" &&
    evidence?.checks.some(([, mark]) => mark === say.marks.notRecommended);
  const headline = isAdvisedAgainst ? "advisedAgainst" : evidence?.headline ?? verdict;
  return { text: say.actions[headline], tone: TONES[headline] };
}

function allCases({ own, replay }: PatchEvaluation): CaseOutcome[] {
  return [...own.cases, ...replay?.cases ?? []];
}

/** Whether the service says that it held every reply to the text of every hard rule. */
function rulesWereChecked(found: PatchEvaluation): boolean {
  return allCases(found).every(({ answer }) => answer.draft.rulesChecked === true);
}

/** Whether output guards, and no hard rule, are what the replies broke. */
function onlyGuardsBroke({ own }: PatchEvaluation): boolean {
  const broken = own.cases.flatMap(({ violations }) => [...violations.added, ...violations.old]);
  return broken.length > 0 && broken.every((code) => GUARD_CODE.test(code));
}

function blockerInWords(blocker: Blocker, found: PatchEvaluation, text: Catalogue): string[] {
  const say = text.evaluation;
  if (blocker === "hard" && onlyGuardsBroke(found)) return [say.guardBroken];
  const reason = say.reasons[blocker];
  if (blocker === "replayFailed") return [reason, say.seeReplay(found.failedReplay!)];
  if (blocker === "untried") {
    return [
      reason,
      say.addCases(found.untried.map((each) => wordFor(text.settings, each) ?? each)),
    ];
  }
  if (blocker !== "patchFact") return [reason];
  const issues = found.answer.patchFacts?.blockingIssues ?? [];
  return [reason, say.inPatch(text.list(issues.map((issue) => issueInWords(issue, text))))];
}

/** Why an evaluation is blocked or, if it is not, what a person should know before saving. */
export function reasonsInWords(found: PatchEvaluation, text: Catalogue): string[] {
  const say = text.evaluation;
  if (found.blockers.length > 0) {
    const reasons = found.blockers.flatMap((blocker) => blockerInWords(blocker, found, text));
    reasons.push(...found.replay?.failures ?? []);
    if (found.review?.outcome === "incomplete") {
      reasons.push(say.forAdministrator(clip(found.review.cause, 1000)));
    }
    return reasons;
  }
  const reasons = found.cautions.map((caution) => say.reasons[caution]);
  const tolerated = allCases(found)
    .flatMap(({ violations, issues }) => [...violations.old, ...issues.old, ...issues.added]);
  if (tolerated.length > 0) reasons.push(say.tolerated(tolerated.length));
  if (!rulesWereChecked(found)) reasons.push(say.rulesUnchecked);
  return reasons;
}

/** The reasons, and what to do next. */
function guidanceFor(found: PatchEvaluation, text: Catalogue): string {
  const { fix, again, save } = text.evaluation;
  const faulty = FAULTS.some((fault) => found.blockers.includes(fault));
  const ifBlocked = faulty ? fix : again;
  const next = found.blockers.length > 0 ? ifBlocked : save;
  return text.sentences([...reasonsInWords(found, text), next]);
}

/** A check's result: failed on its `fault`, unfinished on a `gap` in the evidence. */
function markOf(blockers: Blocker[], fault: Blocker, gap: Blocker | undefined, clean = true): Mark {
  if (blockers.includes(fault)) return "failed";
  if (gap && blockers.includes(gap)) return "unfinished";
  return clean ? "passed" : "tolerated";
}

function judgeMark({ own }: PatchEvaluation): Mark {
  if (own.cautions.includes("judgeObjects")) return "failed";
  return own.cautions.includes("judgeAbsent") ? "notRun" : "passed";
}

function checkRows(found: PatchEvaluation, text: Catalogue): string[][] {
  const { answer: { summary }, own, replay, review, blockers } = found;
  const { checks, marks } = text.evaluation;
  const hard = markOf(own.blockers, "hard", "draftFailed", summary.hardRecommendedForPublish);
  const fact = markOf(own.blockers, "fact", "factsUnchecked", summary.factRecommendedForPublish);
  const rows: [string, Mark][] = [
    [checks.hard, hard === "passed" && !rulesWereChecked(found) ? "rulesUnchecked" : hard],
    [checks.fact, own.blockers.includes("patchFact") ? "failed" : fact],
  ];
  if (onlyGuardsBroke(found)) {
    rows.splice(0, 1, [checks.hard, rulesWereChecked(found) ? "passed" : "rulesUnchecked"], [
      text.settings.outputGuards,
      hard,
    ]);
  }
  if (blockers.includes("expectationsUnchecked")) {
    rows.push([checks.expectations, markOf(blockers, "expectation", "expectationsUnchecked")]);
  } else if (own.cases.some(({ sent }) => hasExpectations(sent))) {
    rows.push([checks.expectations, markOf(own.blockers, "expectation", "draftFailed")]);
  }
  rows.push([checks.judge, judgeMark(found)]);
  rows.push([checks.service, summary.recommendedForPublish ? "recommended" : "notRecommended"]);
  if (replay?.cautions.includes("savedUnread")) rows.push([checks.saved, "notRun"]);
  else if (replay) {
    rows.push([checks.saved, markOf(replay.blockers, "savedCase", replay.blockers[0])]);
  }
  if (found.untried.length > 0) rows.push([checks.stages, "unfinished"]);
  if (found.failedReplay) rows.push([checks.replay, "failed"]);
  if (review) rows.push([checks.review, markOf(blockers, "review", "reviewIncomplete")]);
  return rows.map(([check, mark]) => [check, marks[mark]]);
}

function findingsOf({ review }: PatchEvaluation, text: Catalogue): string[] {
  if (review?.outcome !== "objected") return [];
  return review.findings.map(({ reviewer, title, detail, quote }) => {
    const finding = withLabels(text.pair(text.aside(title, reviewer), detail), text);
    return quote ? text.aside(finding, text.pair(text.evaluation.quote, quote)) : finding;
  });
}

function shownCase(outcome: CaseOutcome, kind: ShownCase["kind"], text: Catalogue): ShownCase {
  return {
    kind,
    candidateMessage: outcome.sent.input.candidateMessage,
    conversationHistory: outcome.sent.input.conversationHistory,
    before: outcome.answer.base.suggestedReply,
    after: outcome.answer.draft.suggestedReply,
    blocks: outcome.blockers.length > 0,
    problems: problemsOf(outcome, text),
  };
}

function notCheckedIn(found: PatchEvaluation, text: Catalogue): string[] {
  const say = text.evaluation;
  const notChecked = rulesWereChecked(found) ? [] : [say.rulesUnchecked];
  if (found.blockers.includes("factsUnchecked")) notChecked.push(say.reasons.factsUnchecked);
  if (found.cautions.includes("judgeAbsent")) notChecked.push(say.reasons.judgeAbsent);
  if (found.cautions.includes("savedUnread")) notChecked.push(say.reasons.savedUnread);
  return notChecked;
}

function specialHeadline(found: PatchEvaluation): ShownEvidence["headline"] {
  const { blockers, cautions, answer } = found;
  if (blockers.length > 0) return undefined;
  if (!answer.summary.recommendedForPublish) return "advisedAgainst";
  if (cautions.join() !== "judgeAbsent") return undefined;
  return answer.rehearsal ? "rehearsed" : "unjudged";
}

/** An evaluation in words, in the form that is shown and kept. */
export function evidenceOf(found: PatchEvaluation, text: Catalogue): ShownEvidence {
  const ownCases = found.own.cases
    .map((each) => shownCase(each, each.sent.regressionScope ?? each.sent.role, text));
  const savedCases = found.replay?.cases.map((each) => shownCase(each, "saved", text)) ?? [];
  return {
    verdict: actionFor(found),
    headline: specialHeadline(found),
    guidance: guidanceFor(found, text),
    checks: checkRows(found, text),
    findings: findingsOf(found, text),
    cases: [...ownCases, ...savedCases],
    offences: allCases(found).flatMap((each) => offencesOf(each, text)),
    notChecked: notCheckedIn(found, text),
    warnings: found.warnings.map((warning) => withLabels(warning, text)),
  };
}

/** Every case as it was asked and answered. */
export function caseBlocks(cases: readonly ShownCase[], text: Catalogue): Block[] {
  const say = text.evaluation;
  return cases.flatMap((each, at) => [
    { heading: say.caseHeading(at + 1, say.kinds[each.kind]) },
    ...replyBlocks({
      sampleMessage: each.candidateMessage,
      conversationHistory: each.conversationHistory,
      currentReply: each.before,
      previewReply: each.after,
    }, text),
    { bullets: each.problems },
  ]);
}

/** The verdict first, then each check, then every case, then the warnings. */
export function evidenceBlocks(evidence: ShownEvidence, text: Catalogue): Block[] {
  const say = text.evaluation;
  const { verdict, findings, cases } = evidence;
  const primaries = cases.filter(({ kind }) => kind === "primary").length;
  const review = findings.length > 0 ? [{ heading: say.checks.review }, { bullets: findings }] : [];
  const headline = headlineOf(verdict, evidence, text);
  return [
    { heading: headline.text },
    { text: evidence.guidance, tone: headline.tone },
    { columns: say.columns, rows: evidence.checks },
    ...review,
    { text: say.counts(primaries, cases.length - primaries) },
    ...caseBlocks(cases, text),
    ...warningBlocks(evidence.warnings, text),
  ];
}
