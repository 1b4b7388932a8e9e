// A change and its evidence, as the console and the evidence files show them.
import type { Tone } from "../../../base/text/blocks.ts";
import { markDifferences } from "../../../base/text/html/differences.ts";
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { badge, bullets, notice, table } from "../../../base/text/html/parts.ts";
import type { ShownEvidence } from "../../evaluation/evidence.ts";
import type { DiffRow } from "../../ras/inputs.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { headlineOf } from "../../evaluation/evaluation_text.ts";
import { riskInWords } from "../../policy/policy_text.ts";
import { type RecordedChange, risksOfRecord } from "../../policy/risks.ts";
import type { Action } from "../../ras/outputs.ts";
import { labelOf, valueInWords, withLabels } from "../../locales/settings_in_words.ts";
import { pageWords } from "../../locales/page_words.ts";

/** A question with its replies before and after. */
export interface Comparison {
  question: string;
  earlier?: readonly string[];
  before: string;
  after: string;
  badges?: Content;
  problems?: readonly string[];
}

/** A list's items on lines of their own, with those that the other side lacks marked whole. */
function listSides(before: string[], after: string[]): Content[] {
  const lines = (items: Content[]): Content => items.map((item) => markup`<div>${item}</div>`);
  const [old, kept] = [new Set(before), new Set(after)];
  return [
    lines(before.map((item) => kept.has(item) ? item : markup`<del>${item}</del>`)),
    lines(after.map((item) => old.has(item) ? item : markup`<ins>${item}</ins>`)),
  ];
}

function sidesOf({ path, before, after }: DiffRow, text: Catalogue): Content[] {
  const words = (value: unknown): string => valueInWords(path, value, text);
  if (Array.isArray(before) && Array.isArray(after) && before.length > 0 && after.length > 0) {
    return listSides(before.map(words), after.map(words));
  }
  const marked = markDifferences(words(before), words(after));
  return [marked.before, marked.after];
}

/** A change's risks, each in red. */
export function risksPart(change: RecordedChange, text: Catalogue): Content {
  return risksOfRecord(change).map((risk) => notice(riskInWords(risk, text), "bad"));
}

/** The mark of a risky change, for a line that stands for it. */
export function riskBadge(change: RecordedChange, text: Catalogue): Content {
  return risksOfRecord(change).length > 0 && badge(text.change.risky, "bad");
}

/** A verdict's headline, with more lines below it. */
export function verdictPart(
  verdict: Action,
  evidence: ShownEvidence | undefined,
  lines: readonly string[],
  text: Catalogue,
): Content {
  const headline = headlineOf(verdict, evidence, text);
  return notice(markup`<strong>${headline.text}</strong>\n${lines.join("\n")}`, headline.tone);
}

/** Each setting before and after, with the differences marked. */
export function settingsTable(diff: readonly DiffRow[], text: Catalogue): Content {
  if (diff.length === 0) return markup`<p>${text.change.nothing}</p>`;
  const rows = diff.map((row) => [labelOf(row.path, text), ...sidesOf(row, text)]);
  return markup`<div class="change">${table(text.change.columns, rows)}</div>`;
}

/** {@link settingsTable} under its heading. */
export function settingsPart(diff: readonly DiffRow[], text: Catalogue): Content {
  return markup`<h3>${text.headings.change}</h3>${settingsTable(diff, text)}`;
}

/** The two replies side by side, with the differences marked. */
export function comparison(shown: Comparison, text: Catalogue): Content {
  const { preview } = text;
  const marked = markDifferences(shown.before, shown.after);
  const side = (label: string, whole: string, reply: Content): Content =>
    markup`<div class="reply"><p class="muted">${label}</p>
      <p class="text">${whole.trim() ? reply : text.values.empty}</p></div>`;
  const earlier = shown.earlier?.length
    ? markup`<p class="muted text">${text.pair(preview.earlier, text.list(shown.earlier))}</p>`
    : undefined;
  return markup`<div class="case">${earlier}
    <div class="row">
      <strong class="text">${text.pair(preview.asked, shown.question)}</strong>${shown.badges}
    </div>
    <div class="pair">
      ${side(preview.before, shown.before, marked.before)}
      ${side(preview.after, shown.after, marked.after)}
    </div>
    ${bullets(shown.problems ?? [])}
  </div>`;
}

/** A check that did not run is grey, so that yellow always means that something was found. */
function toneOfResult(result: string, { evaluation: { marks } }: Catalogue): Tone | undefined {
  if (result === marks.notRun || result === marks.rulesUnchecked) return undefined;
  if (result === marks.passed || result === marks.recommended) return "good";
  return result === marks.failed || result === marks.notRecommended ? "bad" : "warning";
}

/** Things to keep in mind, under a title. With none, it shows nothing. */
export function titledList(title: string, items: readonly string[], tone?: Tone): Content {
  if (items.length === 0) return undefined;
  return markup`<div class="notice ${tone ?? "plain"}"><strong>${title}</strong>${
    bullets(items)
  }</div>`;
}

/** What an evaluation did not check. A clean rehearsal's one warning only says that it was one. */
export function limitsOf({ headline, notChecked, warnings }: ShownEvidence): string[] {
  return headline === "rehearsed" && warnings.length === 1
    ? [...notChecked, ...warnings]
    : notChecked;
}

/** The verdict, each check, what was not checked, and every case. */
export function evidencePart(evidence: ShownEvidence, text: Catalogue): Content {
  const say = text.evaluation;
  const words = pageWords(text).evidence;
  // What was not checked has a list of its own below, so the guidance need not say it too.
  const guidance = evidence.notChecked
    .reduce((rest, sentence) => rest.replace(sentence, ""), evidence.guidance)
    .replace(/ {2,}/g, " ")
    .trim();
  const checks = evidence.checks.map(([name, result = ""]) =>
    markup`<li>${name} ${badge(result, toneOfResult(result, text))}</li>`
  );
  const limits = limitsOf(evidence);
  const warnings = evidence.warnings
    .filter((warning) => !limits.includes(warning))
    .map((warning) => withLabels(warning, text));
  const cases = evidence.cases.map((each) => {
    const badges = [
      badge(say.kinds[each.kind]),
      each.blocks && badge(words.blocks, "bad"),
      each.before === each.after && badge(words.sameReply),
    ];
    const asked = { question: each.candidateMessage, earlier: each.conversationHistory };
    return comparison({ ...each, ...asked, badges }, text);
  });
  return markup`<h3>${text.headings.evaluation}</h3>
    ${verdictPart(evidence.verdict, evidence, [guidance], text)}
    <ul class="checks">${checks}</ul>
    ${titledList(say.checks.review, evidence.findings, "bad")}
    ${titledList(words.notChecked, limits)}
    ${titledList(text.headings.warnings, warnings, "warning")}
    ${cases.length > 0 && markup`<h3>${text.headings.replies}</h3>${cases}`}`;
}
