// The Waiting screen: each change that needs a person, and the form to answer it.
import type { Tone } from "../../base/text/blocks.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { badge, facts, notice } from "../../base/text/html/parts.ts";
import { evidencePart, settingsPart } from "./pages/change.ts";
import { withoutToken } from "./pages/file.ts";
import { pageWords } from "../locales/page_words.ts";
import type { Proposal } from "../change/proposal.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { TONES } from "../evaluation/evaluation_text.ts";
import { riskInWords } from "../policy/policy_text.ts";
import { droppedRows } from "../change/proposal_text.ts";
import { timeInWords } from "../locales/settings_in_words.ts";
import { type Board, type Card, type CardState, fingerprintOf } from "./board.ts";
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

const STATE_TONES: Record<CardState, Tone | undefined> = {
  waiting: "warning",
  granted: "good",
  saved: "good",
  rejected: "bad",
  expired: undefined,
  outdated: undefined,
  ended: undefined,
};

function isOpen({ state }: Card): boolean {
  return state === "waiting" || state === "granted";
}

/** Such as `4:07`. */
function clockOf(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function risksOf({ change, tenantId, dropped }: Proposal, text: Catalogue): string[] {
  if (change) return change.risks.map((risk) => riskInWords(risk, text));
  return [text.confirm.reset(tenantId), ...dropped ? [] : [text.confirm.blindReset]];
}

/** A proposal of the last release has a verdict and its reasons, and no replies. */
function evaluationOf({ change }: Proposal, text: Catalogue): Content {
  if (!change) return undefined;
  if (change.evidence) return evidencePart(change.evidence, text);
  const lines = [
    text.evaluation.actions[change.verdict],
    ...change.reasons,
    text.history.noEvidence,
  ];
  return notice(lines.join("\n"), TONES[change.verdict]);
}

/** All that a person needs to decide, with the risks first. */
function proposalPart({ proposal, approval }: Card, text: Catalogue): Content {
  const diff = proposal.change?.diff ?? droppedRows(proposal, text);
  const words = pageWords(text).waiting;
  const isLocal = /^local(:|$)/.test(proposal.service);
  const about = facts([
    [text.confirm.reason, proposal.reason],
    [text.history.proposedBy, proposal.proposedBy],
    [words.askedAt, timeInWords(approval.createdAt)],
    [text.terminal.service, isLocal ? words.localService : proposal.service],
  ]);
  const isKnown = Boolean(proposal.change ?? proposal.dropped);
  return markup`${risksOf(proposal, text).map((risk) => notice(risk, "bad"))}
    ${about}
    ${isKnown && settingsPart(diff, text)}
    ${evaluationOf(proposal, text)}`;
}

function answerForm(site: Site, card: Card): Content {
  const { text } = site.context;
  const words = pageWords(text).waiting;
  const isGranted = card.state === "granted";
  const approve =
    markup`<button class="primary" name="decision" value="approve">${words.approve}</button>`;
  return markup`<form class="row decide" method="post" action="${linkTo(site, "/answer")}">
    ${NO_ENTER}
    ${hiddenFields({ id: card.approval.id, fingerprint: fingerprintOf(card.approval) })}
    ${nameField(text)}
    <label class="grow">${words.reason}
      <input name="reason" maxlength="${MOST_CHARACTERS}" autocomplete="off">
    </label>
    ${!isGranted && approve}
    <button class="bad" name="decision" value="reject">${
    isGranted ? words.withdraw : words.reject
  }</button>
  </form>`;
}

/** `said` is why an answer to this card was not recorded. */
function cardPart(site: Site, card: Card, said: Content): Content {
  const { text, now } = site.context;
  const words = pageWords(text).waiting;
  const { state, approval } = card;
  const shown = withoutToken(site.context, card);
  const title = words[shown.proposal.change ? "update" : "reset"](shown.proposal.tenantId);
  const clock = isOpen(card) &&
    markup`<span class="clock muted">${words.timeLeft(clockOf(approval.expiresAt - now()))}</span>`;
  const proposal = proposalPart(shown, text);
  const form = isOpen(card) && answerForm(site, card);
  const history = linkTo(site, "/history", { tenant: shown.proposal.tenantId });
  const toHistory = ["saved", "rejected", "ended"].includes(state) &&
    markup`<a href="${history}">${words.toHistory}</a>`;
  const body = state === "waiting" ? [proposal, form] : markup`
    <p class="muted text">${text.pair(text.confirm.reason, shown.proposal.reason)}</p>
    ${notice([words.next[state], toHistory], STATE_TONES[state])}
    <details><summary>${words.details}</summary>${proposal}${form}</details>`;
  const content = markup`<article class="card">
    <div class="row head">
      <h2>${title}</h2>
      <div class="row">${clock}${badge(words.states[state], STATE_TONES[state])}</div>
    </div>
    ${said}${body}
  </article>`;
  return livePart(`change-${approval.id}`, content, state + fingerprintOf(approval));
}

/** When the answer that led here was not recorded, the query has why (`said`) and its `id`. */
export async function waitingScreen(site: Site, board: Board, query: Fields): Promise<Screen> {
  const { text } = site.context;
  const { waiting: words, tabs, recovers } = pageWords(text);
  const heading = markup`<h1>${tabs.waiting}</h1>`;
  let cards: Card[];
  try {
    cards = await board.cards();
  } catch (error) {
    const trouble = `${troubleInWords(site.context, error)}\n${recovers}`;
    return { tab: "waiting", live: true, trouble, content: livePart("heading", heading) };
  }
  const open = cards.filter(isOpen);
  const newestClosed = cards.filter((card) => !isOpen(card)).reverse().slice(0, MOST_CLOSED);
  const shown = [...open, ...newestClosed];
  const said = (query.said === "gone" || query.said === "already") &&
    notice(words[query.said], "warning");
  // It stays with its own card, so that it is never read as being about a later change.
  const answered = shown.find(({ approval }) => approval.id === query.id);
  const isOperatorMode = site.context.settings.rules.approval === "operator";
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
      shown.map((card) => cardPart(site, card, card === answered && said)),
    ],
  };
}
