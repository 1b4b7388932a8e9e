// An audit: its verdict, a chart over policy versions, its draft, and its groups with examples.
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { badge, bullets, facts, notice, table } from "../../../base/text/html/parts.ts";
import {
  auditVerdict,
  causeInWords,
  detailInWords,
  evidenceInWords,
  limitsInWords,
  questionsOf,
} from "../../audit/audit_text.ts";
import {
  type Audit,
  type AuditHeading,
  type Draft,
  listAudits,
  readDraft,
} from "../../audit/kept_audits.ts";
import { examplesOf, type Group, groupsOf, problemIn, type Row } from "../../audit/problems.ts";
import { stageInWords } from "../../evaluation/questions/replay_text.ts";
import { auditWords } from "../../locales/audit_words.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { timeInWords } from "../../locales/settings_in_words.ts";
import type { TunerContext } from "../../policy/context.ts";
import { comparison, settingsTable, titledList } from "./change.ts";
import { type EvidenceFile, evidenceFile, withoutToken } from "./file.ts";

const EXAMPLES = 3;
const QUESTIONS_NAMED = 5;
const BARS = 8;
const CHARTED = ["false", "rule", "unanswered", "criterion"] as const;

/** One bar for each audit up to this one. Of those with one version and source, the last stands. */
function trendPart(headings: readonly AuditHeading[], shown: Audit, text: Catalogue): Content {
  const { page: words, kinds } = auditWords(text);
  const finished = headings.filter(({ at, counts }) => counts && at <= shown.at).toReversed();
  const versions = [...new Set(finished.map(({ policyVersion }) => policyVersion))];
  const last = new Map(finished.map((each) => [`${each.source} ${each.policyVersion}`, each]));
  const charted = finished.filter((each) => [...last.values()].includes(each)).slice(-BARS);
  if (charted.length === 0) return undefined;
  const lines = charted.map(({ policyVersion, source, at, counts }) => {
    const present = CHARTED.filter((kind) => counts![kind] > 0);
    let met = 0;
    const pieces = present.map((kind) => {
      const piece = markup`<rect class="is-${kind}" x="${met}" width="${
        counts![kind]
      }" height="1"/>`;
      met += counts![kind];
      return piece;
    });
    const keys = present.map((kind) =>
      markup`<span class="key is-${kind}">${kinds[kind]} ${counts![kind]}</span>`
    );
    return markup`<dt>${words.version(versions.indexOf(policyVersion) + 1)}
        <div class="muted">${words.sources[source]} · ${timeInWords(at).slice(5)}</div></dt>
      <dd><svg class="whole" viewBox="0 0 ${counts!.candidates} 1" preserveAspectRatio="none"
        aria-hidden="true">${pieces}</svg>
        <div class="row muted"><b>${words.share(met, counts!.candidates)}</b>${keys}</div></dd>`;
  });
  return markup`<h3>${words.trend}</h3><dl class="chart">${lines}</dl>
    <p class="muted">${words.trendHint}</p>`;
}

/** The verdict, the groups in a table, the chart, and what was not checked. */
export function auditSummary(
  audit: Audit,
  headings: readonly AuditHeading[],
  text: Catalogue,
): Content {
  const { page: words, notChecked } = auditWords(text);
  const verdict = auditVerdict(audit, text);
  const rows = groupsOf(audit.rows).groups
    .map((group, at) => [`${at + 1}. ${causeInWords(group, text)}`, group.candidates]);
  const about = facts([
    [words.at, timeInWords(audit.at)],
    [text.terminal.id, audit.id],
    [words.criteria, audit.criteria.join("\n")],
  ]);
  return markup`<section class="card">
    ${notice(markup`<strong>${verdict.text}</strong>`, verdict.tone)}${about}
    ${rows.length > 0 && table(words.columns, rows)}
    ${trendPart(headings, audit, text)}
    ${titledList(notChecked, limitsInWords(audit, text))}
  </section>`;
}

/** A text with `quote` marked, where it stands in it word for word. */
function marking(whole: string, quote: string): Content {
  const at = quote ? whole.indexOf(quote) : -1;
  if (at < 0) return whole;
  return markup`${whole.slice(0, at)}<mark>${quote}</mark>${whole.slice(at + quote.length)}`;
}

function examplePart(row: Row, group: Group, text: Catalogue): Content {
  const problem = problemIn(row, group)!;
  const { conversationHistory: history = [], candidateMessage, reply } = row;
  const earlier = text.pair(text.preview.earlier, history.slice(-4).join(" / "));
  return markup`<div class="case">
    ${history.length > 0 && markup`<p class="muted text">${earlier}</p>`}
    <div class="row"><strong class="text">${
    text.pair(text.preview.asked, candidateMessage)
  }</strong>
      ${badge(stageInWords(row.stage, text))}</div>
    <div class="reply"><p class="muted">${auditWords(text).page.botSaid}</p>
      <p class="text">${marking(reply, problem.quote)}</p></div>
    ${problem.detail && bullets([detailInWords(problem, text)])}
  </div>`;
}

/** Each group with its examples, and then the gaps in the facts. */
export function groupsPart({ rows }: Audit, text: Catalogue): Content {
  const say = auditWords(text);
  const { groups, gaps } = groupsOf(rows);
  const parts = groups.map((group, at) => {
    const title = text.pair(causeInWords(group, text), say.candidates(group.candidates));
    const examples = examplesOf(group, EXAMPLES).map((row) => examplePart(row, group, text));
    const more = group.rows.length - examples.length;
    return markup`<h3 class="text">${at + 1}. ${title}</h3><div class="cases">${examples}</div>
      ${more > 0 && markup`<p class="muted">${say.page.moreExamples(more)}</p>`}`;
  });
  const missing = gaps.map((
    gap,
  ) => [causeInWords(gap, text), gap.candidates, questionsOf(gap, QUESTIONS_NAMED).join(" / ")]);
  return [
    groups.length > 0 && markup`<h2>${say.page.problems}</h2>${parts}`,
    gaps.length > 0 &&
    markup`<h2>${say.kinds.gap}</h2><p>${say.gapsHint}</p>${table(say.page.gapColumns, missing)}`,
  ];
}

/** A draft with its evidence. `controls` go above the replies, which are folded beside them. */
export function draftPart(draft: Draft, text: Catalogue, controls?: Content): Content {
  const say = auditWords(text);
  const changed = draft.unseen.filter(({ before, after }) => before.reply !== after.reply);
  const replies = changed.map(({ before, after }) => {
    const left = after.problems.filter(({ kind, repeats }) => kind !== "gap" && !repeats);
    return comparison({
      question: before.candidateMessage,
      before: before.reply,
      after: after.reply,
      problems: left.map((each) => text.pair(say.page.remains, causeInWords(each, text))),
    }, text);
  });
  return markup`<section class="card" id="draft">
    <h2 class="text">${say.improve.heading(causeInWords(draft, text))}</h2>
    ${facts([[text.confirm.reason, draft.reason]])}${settingsTable(draft.diff, text)}
    ${bullets(evidenceInWords(draft, text))}${controls}
    <details ${!controls && markup`open`}><summary>${say.page.unseenExamples}</summary>${replies}
    </details>
  </section>`;
}

/** An audit, with its draft if it has one, as one self-contained page. */
export async function auditFile(context: TunerContext, kept: Audit): Promise<EvidenceFile> {
  const { text } = context;
  const { tenantId, at } = kept;
  const audit = withoutToken(context, { ...kept, stoppedBy: undefined });
  const draft = await readDraft(context, audit);
  return await evidenceFile(context, { tenantId, kind: "audits", at }, [
    auditSummary(audit, await listAudits(context, tenantId), text),
    draft && draftPart(withoutToken(context, draft), text),
    groupsPart(audit, text),
  ]);
}
