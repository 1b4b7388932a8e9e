// The Waiting screen: each change that needs a person, and the form to answer it.
import type { Tone } from "../../base/text/blocks.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { badge, facts, notice } from "../../base/text/html/parts.ts";
import {
  type ChangeState,
  isOpen,
  type ProposedChange,
  proposedChanges,
} from "../change/decisions.ts";
import { droppedRows } from "../change/proposal_text.ts";
import { headlineOf } from "../evaluation/evaluation_text.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { pageWords } from "../locales/page_words.ts";
import { timeInWords } from "../locales/settings_in_words.ts";
import { changeIn, fingerprintOf, NOT_RECORDED } from "./answers.ts";
import { evidencePart, riskBadge, risksPart, settingsPart, verdictPart } from "./pages/change.ts";
import { serviceInWords, withoutToken } from "./pages/file.ts";
import { MOST_CHARACTERS, nameField, NO_ENTER } from "./forms.ts";
import {
  emptyState,
  type Fields,
  hiddenFields,
  linkTo,
  livePart,
  type Screen,
  type Site,
} from "./site.ts";
import { troubleInWords } from "./trouble.ts";

/** How many changes that have ended stay below the open ones. */
const MOST_CLOSED = 10;

const STATE_TONES: Partial<Record<ChangeState, Tone>> = {
  waiting: "warning",
  granted: "good",
  saved: "good",
  retry: "bad",
  failed: "bad",
  rejected: "bad",
  unknown: "warning",
};

/** A change, with what the screen adds to it. */
interface Card extends ProposedChange {
  tenantName: string;
  /** Whether it has taken the place of another change that the person may have been reading. */
  replacesAnother: boolean;
  /** Why an answer to it was not recorded. */
  said: Content;
}

/** Such as `4:07`. */
function clockOf(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** An older proposal has a verdict and its reasons, and no replies. */
function evaluationOf({ proposal: { change } }: Card, text: Catalogue): Content {
  if (!change) return undefined;
  if (change.evidence) return evidencePart(change.evidence, text);
  return verdictPart(change.verdict, undefined, [...change.reasons, text.history.noEvidence], text);
}

/** All that a person needs to decide, with the risks first. */
function proposalPart(card: Card, text: Catalogue): Content {
  const { proposal, approval } = card;
  const about = facts([
    [text.confirm.reason, proposal.reason],
    [text.history.proposedBy, proposal.proposedBy],
    [pageWords(text).waiting.askedAt, timeInWords(approval.createdAt)],
    [text.terminal.service, serviceInWords(proposal.service, text)],
  ]);
  const settings = proposal.change ?? proposal.dropped
    ? settingsPart(proposal.change?.diff ?? droppedRows(proposal, text), text)
    : notice(text.confirm.blindReset, "bad");
  return [risksPart(changeIn(proposal), text), about, settings, evaluationOf(card, text)];
}

/** A card is longer than a window, so what must be seen before a yes is repeated at the button. */
function lastLook({ proposal, replacesAnother }: Card, text: Catalogue): Content {
  const words = pageWords(text).waiting;
  const { change } = proposal;
  const headline = change && headlineOf(change.verdict, change.evidence, text);
  const tick = riskBadge(changeIn(proposal), text) &&
    markup`<label class="tick"><input type="checkbox" name="sawRisks">${words.sawRisks}</label>`;
  return markup`<div class="last-look">
    ${replacesAnother && notice(words.replacesAnother(proposal.reason), "warning")}
    ${headline?.tone === "warning" && notice(headline.text, "warning")}
    ${risksPart(changeIn(proposal), text)}${tick}
  </div>`;
}

function answerForm(site: Site, card: Card, fingerprint: string): Content {
  const { text } = site.context;
  const words = pageWords(text).waiting;
  const isWaiting = card.state === "waiting";
  const approve =
    markup`<button class="primary" name="decision" value="approve">${words.approve}</button>`;
  return markup`<form class="row decide" method="post" action="${linkTo(site, "/answer")}">
    ${NO_ENTER}
    ${hiddenFields({ id: card.approval.id, fingerprint })}
    ${isWaiting && lastLook(card, text)}
    ${nameField(text)}
    <label class="grow">${isWaiting ? words.reason : words.withdrawReason}
      <input name="reason" maxlength="${MOST_CHARACTERS}" autocomplete="off">
    </label>
    ${isWaiting && approve}
    <button class="bad" name="decision" value="reject">${
    isWaiting ? words.reject : words.withdraw
  }</button>
  </form>`;
}

/** What became of a change, who decided, and why a save failed. */
function newsPart(site: Site, card: Card, state: Exclude<ChangeState, "waiting">): Content {
  const { text } = site.context;
  const words = pageWords(text).waiting;
  const { proposal, decision, outcome } = card;
  const history = linkTo(site, "/history", { tenant: proposal.tenantId });
  const toHistory = !isOpen(card) && markup`<a href="${history}">${words.toHistory}</a>`;
  const about = facts([
    [text.confirm.reason, proposal.reason],
    [decision?.granted ? text.history.approvedBy : text.history.rejectedBy, decision?.by],
    [text.history.rejectionReason, !decision?.granted && decision?.reason],
    [words.failure, outcome?.message],
  ]);
  return [notice([words.next[state], toHistory], STATE_TONES[state]), about];
}

function cardPart(site: Site, stored: Card): Content {
  const { text, now } = site.context;
  const words = pageWords(text).waiting;
  const { said, ...data } = stored;
  const card = { ...withoutToken(site.context, data), said };
  const { state, approval, proposal, tenantName } = card;
  const fingerprint = fingerprintOf(stored.approval);
  const title = words[proposal.change ? "update" : "reset"](tenantName);
  const clock = isOpen(card) &&
    markup`<span class="clock muted">${words.timeLeft(clockOf(approval.expiresAt - now()))}</span>`;
  const form = isOpen(card) && answerForm(site, card, fingerprint);
  const body = state === "waiting"
    ? proposalPart(card, text)
    : markup`${newsPart(site, card, state)}
    <details><summary>${words.details}</summary>${proposalPart(card, text)}</details>`;
  const badges = [
    riskBadge(changeIn(proposal), text),
    badge(words.states[state], STATE_TONES[state]),
  ];
  const content = markup`<article class="card" data-state="${state}">
    <div class="row head"><h2>${title}</h2><div class="row">${clock}${badges}</div></div>
    ${said}${body}${form}
  </article>`;
  return livePart(`change-${approval.id}`, content, [state, fingerprint, card.outcome?.at].join());
}

function replacesAnother(change: ProposedChange, all: readonly ProposedChange[]): boolean {
  const subject = change.proposal.change?.subject;
  return all.some(({ state, proposal }) =>
    state === "outdated" && proposal.change?.subject === subject
  );
}

/** When the answer that led here was not recorded, the query has why (`said`) and its `id`. */
export async function waitingScreen(
  site: Site,
  nameOf: (tenantId: string) => Promise<string>,
  query: Fields,
): Promise<Screen> {
  const { text, settings } = site.context;
  const { waiting: words, tabs, recovers } = pageWords(text);
  const heading = markup`<h1>${tabs.waiting}</h1>`;
  let all: ProposedChange[];
  try {
    all = await proposedChanges(site.context);
  } catch (error) {
    const trouble = `${troubleInWords(site.context, error)}\n${recovers}`;
    return { tab: "waiting", live: true, trouble, content: livePart("heading", heading) };
  }
  const open = all.filter(isOpen);
  const shown = [...open, ...all.filter((each) => !isOpen(each)).reverse().slice(0, MOST_CLOSED)];
  const why = NOT_RECORDED.find((each) => each === query.said);
  const said = why && notice(words[why], "warning");
  // It stays with its own card, so that it is never read as being about a later change.
  const answered = shown.find(({ approval }) => approval.id === query.id);
  const cards = await Promise.all(shown.map(async (change): Promise<Card> => ({
    ...change,
    tenantName: await nameOf(change.proposal.tenantId),
    replacesAnother: replacesAnother(change, all),
    said: change === answered && said,
  })));
  const isOperatorMode = settings.rules.approval === "operator";
  const empty = emptyState(words.none, words.noneHint, !isOperatorMode && words.modeHint);
  const count = open.filter(({ state }) => state === "waiting").length;
  return {
    tab: "waiting",
    title: count > 0 ? `(${count}) ${tabs.waiting}` : tabs.waiting,
    tenant: query.tenant,
    live: true,
    content: [
      livePart("heading", [heading, !answered && said]),
      open.length === 0 && livePart("empty", empty),
      cards.map((card) => cardPart(site, card)),
    ],
  };
}
