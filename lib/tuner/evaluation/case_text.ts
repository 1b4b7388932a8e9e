// What the checks found in one case, for the operator.
import { clip } from "../../base/text/escape.ts";
import { sentenceWith, type Unmet } from "./expectations.ts";
import type { Offence } from "../ras/outputs.ts";
import type { FactIssue } from "../ras/answers.ts";
import type { CaseOutcome } from "./verdict.ts";
import { type Catalogue, wordFor } from "../locales/catalogue.ts";
import { problemInWords, withLabels } from "../locales/settings_in_words.ts";

const SENTENCE_LENGTH = 300;

/** A problem with the facts: its kind, what the reply says, and what is true. */
export function issueInWords({ code, claim, expected }: FactIssue, text: Catalogue): string {
  const parts = [problemInWords(code, text)];
  if (claim) parts.push(text.evaluation.claim(claim));
  if (expected) parts.push(text.evaluation.expected(expected));
  return text.list(parts);
}

/** A phrase that a reply had to hold, or must not hold. */
export function unmetInWords({ kind, phrase }: Unmet, text: Catalogue): string {
  return text.evaluation.unmet[kind](phrase);
}

function opinionOf({ answer }: CaseOutcome, text: Catalogue): string {
  const { winner = "", rationale = "" } = answer.judge ?? {};
  const parts = [wordFor(text.evaluation.winners, winner) ?? "", withLabels(rationale, text)];
  return text.list(parts.filter(Boolean));
}

/** Everything that the checks and the judge said of a case, gravest first. */
export function problemsOf(outcome: CaseOutcome, text: Catalogue): string[] {
  const { answer, violations, issues, unmet, blockers } = outcome;
  const say = text.evaluation;
  const problems = unmet.map((each) => unmetInWords(each, text));
  const addViolations = (label: string, codes: string[]): void => {
    for (const code of codes) problems.push(text.pair(label, problemInWords(code, text)));
  };
  const addIssues = (label: string, found: FactIssue[] = []): void => {
    for (const issue of found) problems.push(text.pair(label, issueInWords(issue, text)));
  };

  addViolations(say.newViolation, violations.added);
  const flagged = answer.comparison?.draftIntroducedGateViolations;
  if (flagged && violations.added.length === 0) problems.push(say.unnamedViolation);
  addViolations(say.oldViolation, violations.old);
  addIssues(say.newIssue, issues.added);
  addIssues(say.oldIssue, issues.old);
  addIssues(say.minorIssue, answer.factVerification?.draft.nonBlockingIssues);
  if (blockers.includes("factsUnchecked")) problems.push(say.reasons.factsUnchecked);
  const opinion = opinionOf(outcome, text);
  if (opinion) problems.push(text.pair(say.judge, opinion));
  return problems;
}

/** The words that a violation such as `taboo_phrase: 包过` points at: its first quote, or its detail. */
export function wordsIn(violation: string): string {
  const detail = violation.slice(violation.indexOf(":") + 1).trim();
  return /[“"]([^“”"]+)[”"]/.exec(detail)?.[1] ?? detail;
}

/** The sentences for which a case blocks, each with what is wrong in it. */
export function offencesOf(outcome: CaseOutcome, text: Catalogue): Offence[] {
  const { sent, answer, violations, issues, unmet, blockers } = outcome;
  const offence = (words: string, problem: string): Offence => ({
    candidateMessage: sent.input.candidateMessage,
    sentence: clip(sentenceWith(answer.draft.suggestedReply, words), SENTENCE_LENGTH),
    problem,
  });
  const broken = blockers.includes("hard") ? [...violations.added, ...violations.old] : [];
  const untrue = blockers.includes("fact") ? [...issues.added, ...issues.old] : [];
  return [
    ...unmet.map((each) => offence(each.phrase, unmetInWords(each, text))),
    ...broken.map((code) => offence(wordsIn(code), problemInWords(code, text))),
    ...untrue.map((issue) => offence(issue.claim ?? "", issueInWords(issue, text))),
  ];
}

/** An offence in one line: what was asked, what was said, and what is wrong with it. */
export function offenceInWords(offence: Offence, text: Catalogue): string {
  return text.evaluation.offence(offence.candidateMessage, offence.sentence, offence.problem);
}
