// The page of a review or a task: the verdict, what blocks and what to do, then the evidence.
import { VERSION } from "../../base/version.ts";
import type { CommandExamination } from "../observers/evidence.ts";
import type { RoleRequirement } from "../records/summary.ts";
import { requirementLine } from "../review/conclusion.ts";
import type { Block, Tone } from "../../base/text/blocks.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { renderPage } from "../../base/text/html/page.ts";
import { bullets, notice, toHtml } from "../../base/text/html/parts.ts";
import { diffSection, remarkCard, type ShownChange } from "./diff_view.ts";
import { REPORT_STYLE } from "./page_style.ts";
import { withCode } from "./prose.ts";
import { type Found, type Remark, remarksOf } from "./remarks.ts";
import { examinationSection } from "./run_matrix.ts";

/** A change can raise thousands of signals, and nobody reads that many. */
const MOST_REMARKS = 200;

/** All that a page shows. Its secrets are already masked. */
export interface ReportPage {
  title: string;
  verdict: string;
  tone: Tone;
  found: Found;
  requirements: readonly RoleRequirement[];
  /** What the reader can do now. */
  next: readonly Block[];
  notices: readonly string[];
  examinations: readonly CommandExamination[];
  change: ShownChange;
  /** What was checked and what was not, each in one line. */
  checked: readonly string[];
  /** Sections that stand between the examination and the diff. */
  more?: Content;
  /** The git tree that all this is about. */
  tree: string | null;
}

/** One HTML file with no script, which needs no network. */
export function reportPage(page: ReportPage): string {
  const { title, verdict, tone, notices, checked, requirements, tree } = page;
  const all = remarksOf(page.found);
  const remarks = all.slice(0, MOST_REMARKS);
  const { section: diff, anchors } = diffSection(page.change, remarks);

  function listed(heading: string, ...effects: Remark["effect"][]): Content {
    const cards = remarks.filter(({ effect }) => effects.includes(effect))
      .map((remark) => remarkCard(remark, { link: anchors.get(remark) }));
    return cards.length > 0 && [markup`<h2>${heading}</h2>`, cards];
  }
  const left = all.length - remarks.length;
  const body = [
    markup`<h1>${title}</h1>`,
    markup`<div class="verdict">${notice(withCode(verdict), tone)}</div>`,
    notices.map((text) => notice(text)),
    listed("What blocks", "block"),
    toHtml(page.next),
    requirements.length > 0 &&
    [markup`<h2>Requirements</h2>`, bullets(requirements.map(requirementLine).map(withCode))],
    listed("Cleared by a Role", "cleared"),
    listed("Let through by a person", "waived", "allowed"),
    listed("Notes", "note"),
    left > 0 && notice(`${left} more signals and findings are left out: --json lists them all.`),
    examinationSection(page.examinations),
    checked.length > 0 && [markup`<h2>What was checked</h2>`, bullets(checked.map(withCode))],
    page.more,
    diff,
    markup`<p class="muted">Countersign ${VERSION}${tree && `, on the git tree ${tree}`}</p>`,
  ];
  const main = markup`<main>${body}</main>`;
  return renderPage({ title, language: "en", body: main, style: REPORT_STYLE });
}
