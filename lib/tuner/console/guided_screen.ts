// The screen of an undo or a draft: where it stands, what was found, and the next button.
import { codeOf } from "../../base/errors.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { notice } from "../../base/text/html/parts.ts";
import { comparison, evidencePart, risksPart, settingsPart } from "./pages/change.ts";
import { withoutToken } from "./pages/file.ts";
import { auditWords } from "../locales/audit_words.ts";
import { pageWords } from "../locales/page_words.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import type { ProposedChange } from "../change/decisions.ts";
import type { Preview } from "../ras/outputs.ts";
import { withLabels } from "../locales/settings_in_words.ts";
import { nameField, NO_ENTER } from "./forms.ts";
import { hiddenFields, linkTo, livePart, type Screen, type Site } from "./site.ts";
import { troubleInWords } from "./trouble.ts";
import type { GuidedChange, GuidedFindings, GuidedStage } from "./guided_change.ts";

/** Which of the four steps each stage belongs to. After the last, all are done. */
const STEP_OF: Partial<Record<GuidedStage, number>> = {
  previewing: 0,
  previewed: 0,
  evaluating: 1,
  evaluated: 2,
  saving: 3,
  saved: 4,
};

/** What differs between an undo and a draft: the words, and the tab that it starts from. */
function mannerOf(
  { target }: GuidedChange,
  text: Catalogue,
): { words: ReturnType<typeof pageWords>["undo"]; tab: "history" | "audits" } {
  const { undo } = pageWords(text);
  if (target.kind === "undo") return { words: undo, tab: "history" };
  return { words: { ...undo, ...auditWords(text).steps }, tab: "audits" };
}

function stepsPart({ reached }: GuidedChange, text: Catalogue): Content {
  const current = STEP_OF[reached] ?? 0;
  const steps = pageWords(text).undo.steps.map((name, at) => {
    const isDone = at < current && markup`class="done"`;
    const isCurrent = at === current && markup`aria-current="step"`;
    return markup`<li ${isDone} ${isCurrent}>${name}</li>`;
  });
  return markup`<ol class="steps">${steps}</ol>`;
}

function samplePart(preview: Preview, text: Catalogue): Content {
  const { sampleMessage: question, currentReply: before, previewReply: after } = preview;
  const tone = preview.warnings.length > ("rehearsal" in preview ? 1 : 0) ? "warning" : undefined;
  const warnings = preview.warnings.map((each) => notice(withLabels(each, text), tone));
  return markup`<h3>${text.headings.replies}</h3>
    ${comparison({ question, before, after }, text)}${warnings}`;
}

function findingsPart(
  { plan, checked, preview, evidence }: GuidedFindings,
  text: Catalogue,
): Content {
  if (!plan) return undefined;
  return markup`<div class="card">
    ${checked && risksPart(checked, text)}
    ${plan.notes.map((note) => notice(note))}
    ${checked && settingsPart(checked.diff, text)}
    ${evidence ? evidencePart(evidence, text) : preview && samplePart(preview, text)}
  </div>`;
}

/** Asks for the recruiter's account, and starts again with it. */
function recruiterForm(site: Site, { target }: GuidedChange): Content {
  const words = pageWords(site.context.text);
  return markup`<form class="row" method="post" action="${linkTo(site, `/${target.kind}`)}">
    ${hiddenFields({ tenant: target.tenantId, entry: target.entryId })}
    <label>${words.undo.recruiter}<input name="recruiter" required></label>
    <button class="primary">${words.retry}</button>
  </form>`;
}

/** What is happening or has happened, and what the person can do now. */
function nextPart(site: Site, run: GuidedChange, voided: readonly ProposedChange[]): Content {
  const { context } = site;
  const { text } = context;
  const { words, tab } = mannerOf(run, text);
  const action = linkTo(site, `/${run.target.kind}/next`, { id: run.id });
  const { stage, progress, error } = run;
  const form = (controls: Content): Content =>
    markup`<form class="row" method="post" action="${action}">
      ${NO_ENTER}${controls}
      <button name="step" value="cancel" formnovalidate>${words.cancel}</button>
    </form>`;
  const button = (step: string, label: string): Content =>
    markup`<button class="primary" name="step" value="${step}">${label}</button>`;
  const start = linkTo(site, `/${tab}`, { tenant: run.target.tenantId });
  const back = markup`<p><a class="button" href="${start}">${pageWords(text).tabs[tab]}</a></p>`;

  switch (stage) {
    case "previewed":
      return [
        markup`<p class="muted">${words.evaluateHint}</p>`,
        voided.map(({ proposal }) => notice(text.terminal.voids(proposal.reason), "warning")),
        form([
          hiddenFields({ voids: voided.map(({ approval }) => approval.id).join() }),
          button("evaluate", voided.length > 0 ? words.evaluateAnyway : words.evaluate),
        ]),
      ];
    case "evaluated":
      return [
        risksPart(run.found.checked ?? {}, text),
        form([nameField(text), button("confirm", words.confirm)]),
      ];
    case "saved": {
      const warnings = run.found.warnings.map((each) => notice(withLabels(each, text), "warning"));
      return [notice(words.saved, "good"), warnings, back];
    }
    case "cancelled":
      return [notice(words.cancelled), back];
    case "stopped": {
      const why = error ? troubleInWords(context, error) : text.gate.blocked;
      const needsRecruiter = codeOf(error)?.startsWith("recruiter_");
      return [notice(why, "bad"), needsRecruiter && recruiterForm(site, run), back];
    }
    default: {
      const waited = text.progress.waited(Math.round((context.now() - progress.since) / 1000));
      return markup`<p role="status">${progress.step || words[stage]}</p>
        <progress aria-label="${words[stage]}"></progress><p class="clock muted">${waited}</p>
        ${stage !== "saving" && form(undefined)}`;
    }
  }
}

/** The screen updates by itself until the change has ended. */
export async function guidedScreen(
  site: Site,
  run: GuidedChange,
  nameOf: (tenantId: string) => Promise<string>,
): Promise<Screen> {
  const tenantName = await nameOf(run.target.tenantId);
  const stageBefore = run.stage;
  const voided = withoutToken(site.context, await run.wouldVoid());
  if (run.stage !== stageBefore) return guidedScreen(site, run, nameOf);
  const { text } = site.context;
  const { words: { title }, tab } = mannerOf(run, text);
  const { stage, target } = run;
  const heading = markup`<h1>${text.aside(title, tenantName)}</h1>${stepsPart(run, text)}`;
  const findings = livePart("findings", findingsPart(withoutToken(site.context, run.found), text));
  const version = [stage, run.progress.step, voided.map(({ approval }) => approval.id)].join();
  const next = livePart("next", nextPart(site, run, voided), version);
  // A question comes after what it is about. News comes first, where it is seen without scrolling.
  const isAsking = stage === "previewed" || stage === "evaluated";
  return {
    tab,
    title,
    tenant: target.tenantId,
    live: !["saved", "stopped", "cancelled"].includes(stage),
    content: [livePart("heading", heading), isAsking ? [findings, next] : [next, findings]],
  };
}
