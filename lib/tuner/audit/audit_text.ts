// An audit and its draft, for the operator and for programs.
import type { Block } from "../../base/text/blocks.ts";
import { clip } from "../../base/text/escape.ts";
import { auditWords } from "../locales/audit_words.ts";
import { TEXTS } from "../locales/authority_words.ts";
import { type Catalogue, wordFor } from "../locales/catalogue.ts";
import { problemInWords, withLabels } from "../locales/settings_in_words.ts";
import { changeBlocks } from "../policy/policy_text.ts";
import type { AuditGroup, AuditReport, DraftReport } from "../ras/audit_outputs.ts";
import type { Audit, Draft } from "./kept_audits.ts";
import {
  countsOf,
  examplesOf,
  type Group,
  groupsOf,
  type Problem,
  problemIn,
  type Row,
} from "./problems.ts";
import { scoreOf } from "./trial.ts";

const GROUPS_ON_SCREEN = 6;
const EXAMPLES_ON_SCREEN = 2;

/** The name of a group, or of the group that a problem belongs to. */
export function causeInWords(
  { kind, cause }: Pick<Problem, "kind" | "cause">,
  text: Catalogue,
): string {
  const { kinds, topics, subjects } = auditWords(text);
  if (kind === "rule") return problemInWords(cause, text);
  if (kind === "gap") return wordFor(topics, cause) ?? cause;
  if (kind === "unanswered") return kinds.unanswered;
  if (kind === "criterion") return text.aside(kinds.criterion, cause);
  return text.aside(kinds.false, wordFor(subjects, cause) ?? problemInWords(cause, text));
}

/** What the facts say to a problem, or what a guard found. */
export function detailInWords({ kind, detail }: Problem, text: Catalogue): string {
  if (!detail) return "";
  const isSentence = kind === "rule" || detail === TEXTS[text.locale].nothingOnRecord;
  return isSentence ? detail : text.evaluation.expected(clip(detail, 160));
}

function exampleInWords(row: Row, group: Group, text: Catalogue): string {
  const problem = problemIn(row, group)!;
  const said = group.kind === "unanswered" ? row.reply : problem.quote || row.reply;
  const example = auditWords(text).example(clip(row.candidateMessage, 60), clip(said, 120));
  return problem.detail ? text.aside(example, detailInWords(problem, text)) : example;
}

/** A gap's questions, each once. */
export function questionsOf(gap: Group, most: number): string[] {
  return [...new Set(examplesOf(gap, most).map((row) => clip(problemIn(row, gap)!.quote, 60)))];
}

function uncheckedIn({ rows, total }: Audit): number {
  return total - rows.filter(({ checked }) => checked).length;
}

/** `fails` when a reply is false or breaks a rule, and `weak` for any other problem of the policy. */
export function statusOf(audit: Audit): AuditReport["status"] {
  const counts = countsOf(audit.rows);
  if (counts.false + counts.rule > 0) return "fails";
  if (uncheckedIn(audit) > 0) return "unfinished";
  return counts.unanswered + counts.criterion > 0 ? "weak" : "clean";
}

/** What an audit comes to, in a sentence or two. */
export function auditVerdict(audit: Audit, text: Catalogue): Extract<Block, { text: string }> {
  const say = auditWords(text);
  const { candidates, ...kinds } = countsOf(audit.rows);
  const met = Object.values(kinds).reduce((sum, count) => sum + count);
  const status = statusOf(audit);
  const unchecked = uncheckedIn(audit);
  const sentences = [
    met > 0 && say.found(met, candidates),
    status === "clean" && say.clean,
    unchecked > 0 && say.unfinished(unchecked),
    say.checked[audit.source](audit.total - unchecked),
  ].filter((each) => each !== false);
  const isPartial = audit.limits.some((limit) => limit !== "noCriteria");
  const good = status === "clean" && !isPartial ? "good" : "warning";
  const tone = status === "fails" || status === "unfinished" ? "bad" : good;
  return { text: text.sentences(sentences), tone };
}

/** What was not checked, and why. */
export function limitsInWords({ limits, warnings }: Audit, text: Catalogue): string[] {
  return [
    ...limits.map((limit) => auditWords(text).limits[limit]),
    ...warnings.slice(0, 3).map((warning) => withLabels(warning, text)),
  ];
}

/** An audit on one screen: the verdict, the worst groups with examples, the gaps and the limits. */
export function auditBlocks(audit: Audit, text: Catalogue): Block[] {
  const say = auditWords(text);
  const { groups, gaps } = groupsOf(audit.rows);
  const titleOf = (group: Group): string =>
    text.pair(causeInWords(group, text), say.candidates(group.candidates));
  const blocks: Block[] = [{ heading: say.heading(audit.tenantId) }, auditVerdict(audit, text)];
  for (const [at, group] of groups.slice(0, GROUPS_ON_SCREEN).entries()) {
    const examples = examplesOf(group, EXAMPLES_ON_SCREEN);
    blocks.push(
      { text: `${at + 1}. ${titleOf(group)}` },
      { bullets: examples.map((row) => exampleInWords(row, group, text)) },
    );
  }
  if (groups.length > GROUPS_ON_SCREEN) {
    blocks.push({ text: say.moreGroups(groups.length - GROUPS_ON_SCREEN) });
  }
  if (gaps.length > 0) {
    const bullets = gaps.map((gap) => text.aside(titleOf(gap), questionsOf(gap, 3).join(" / ")));
    blocks.push({ heading: say.kinds.gap }, { text: say.gapsHint }, { bullets });
  }
  const limits = limitsInWords(audit, text);
  if (limits.length > 0) blocks.push({ heading: say.notChecked }, { bullets: limits });
  return blocks;
}

/** What a draft was shown to do, in sentences. */
export function evidenceInWords(draft: Draft, text: Catalogue): string[] {
  const { improve: say, limits } = auditWords(text);
  const score = scoreOf(draft.unseen, draft);
  return [
    say.onSeen(scoreOf(draft.seen, draft)),
    say.onUnseen(score),
    say.chance(Math.max(0.1, score.chance * 100).toFixed(1)),
    ...draft.rehearsal ? [limits.rehearsal] : [],
  ];
}

/** A draft: what it is for, what it changes, and its evidence. */
export function draftBlocks(draft: Draft, text: Catalogue): Block[] {
  const say = auditWords(text).improve;
  return [
    { heading: say.heading(causeInWords(draft, text)) },
    { text: text.pair(text.confirm.reason, draft.reason) },
    ...changeBlocks(draft.diff, text, []),
    { bullets: evidenceInWords(draft, text) },
  ];
}

/** An audit for a program, with up to `most` examples of each group. */
export function auditReport(audit: Audit, text: Catalogue, most = Infinity): AuditReport {
  const { id, at, source, policyVersion, total: replies } = audit;
  const { groups, gaps } = groupsOf(audit.rows);
  function reported(group: Group): AuditGroup {
    const examples = examplesOf(group, most).map((row) => {
      const { candidateMessage, conversationHistory, reply, stage } = row;
      const { quote, detail } = problemIn(row, group)!;
      return { candidateMessage, conversationHistory, reply, stage, quote, detail };
    });
    const { kind, cause, candidates } = group;
    return { kind, cause, title: causeInWords(group, text), candidates, examples };
  }
  return {
    status: statusOf(audit),
    ...{ id, at, source, policyVersion, replies },
    candidates: countsOf(audit.rows).candidates,
    groups: groups.map(reported),
    gaps: gaps.map(reported),
    notChecked: limitsInWords(audit, text),
  };
}

/** A draft for a program. */
export function draftReport(draft: Draft): DraftReport {
  const { basePolicyVersion, patch, reason, cases } = draft;
  return { basePolicyVersion, patch, reason, cases, unseen: scoreOf(draft.unseen, draft) };
}
