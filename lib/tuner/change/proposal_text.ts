// What a person is asked to confirm.
import { clip, oneLine } from "../../base/text/escape.ts";
import type { Block } from "../../base/text/blocks.ts";
import type { DiffRow } from "../ras/inputs.ts";
import { diffOf } from "../policy/policy_diff.ts";
import type { Proposal } from "./proposal.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { caseBlocks, headlineOf } from "../evaluation/evaluation_text.ts";
import { changeBlocks, riskInWords, warningBlocks } from "../policy/policy_text.ts";
import { labelOf, valueInWords } from "../locales/settings_in_words.ts";

/** The most that roll's chat shows in its prompt. A longer summary hands the token to the model. */
const SUMMARY_LENGTH = 2000;
const VALUE_LENGTH = 160;
/** No more rows than this fit into the summary, so no more risks need an order. */
const MOST_ROWS = 200;
const RISKS_NAMED = 4;
const WARNINGS_NAMED = 3;

function opening({ tool, tenantId }: Proposal, text: Catalogue): string {
  return text.confirm[tool === "reset_policy" ? "reset" : "update"](tenantId);
}

function verdictOf(
  { verdict, evidence, reasons }: NonNullable<Proposal["change"]>,
  text: Catalogue,
): string {
  const action = headlineOf(verdict, evidence, text).text;
  const words = reasons.length > 0 ? text.aside(action, text.sentences(reasons)) : action;
  return text.pair(text.headings.evaluation, words);
}

/** Long values are shown from where they begin to differ, so that the cut never hides the change. */
function fromDifference(before: string, after: string): string[] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const long = Math.max(before.length, after.length) > VALUE_LENGTH;
  const start = long && same > 20 ? same - 20 : 0;
  return [before, after].map((value) =>
    clip(start > 0 ? `…${value.slice(start).replace(/^[\udc00-\udfff]/, "")}` : value, VALUE_LENGTH)
  );
}

function rowInWords({ path, before, after }: DiffRow, text: Catalogue): string {
  const words = (value: unknown): string => oneLine(valueInWords(path, value, text));
  const label = clip(labelOf(path, text), 100);
  const whole = [words(before), words(after)] as const;
  if (Array.isArray(before) && Array.isArray(after) && whole.some((w) => w.length > VALUE_LENGTH)) {
    const only = (label: string, items: unknown[], others: unknown[]): string[] => {
      const known = new Set(others.map(words));
      const rest = items.map(words).filter((item) => !known.has(item));
      const count = text.aside(label, String(rest.length));
      return rest.length > 0 ? [text.pair(count, clip(text.list(rest), 2 * VALUE_LENGTH))] : [];
    };
    const moves = [
      ...only(text.change.removed, before, after),
      ...only(text.change.added, after, before),
    ];
    if (moves.length > 0) return text.pair(label, text.list(moves));
  }
  return text.pair(label, fromDifference(...whole).join(" → "));
}

/** What a reset drops. The service does not say what takes its place until it is done. */
export function droppedRows({ dropped = {} }: Proposal, text: Catalogue): DiffRow[] {
  return diffOf(dropped, {}).map((row) => ({ ...row, after: text.confirm.shared }));
}

/** The evaluation's first warnings, such as that it was only a rehearsal, and a count of the rest. */
function warningLines({ change }: Proposal, text: Catalogue): string[] {
  const warnings = change?.evidence?.warnings ?? [];
  const lines = warnings.slice(0, WARNINGS_NAMED).map((warning) => clip(oneLine(warning), 160));
  if (warnings.length > lines.length) lines.push(text.values.more(warnings.length - lines.length));
  return lines.map((line) => text.pair(text.headings.warnings, line));
}

/** A proposal in plain text of bounded length: dangerous rows first, rows that do not fit counted. */
export function proposalSummary(proposal: Proposal, text: Catalogue): string {
  const { change } = proposal;
  const reason = text.pair(text.confirm.reason, clip(oneLine(proposal.reason), 200));
  const { diff, risks } = change ?? { diff: droppedRows(proposal, text), risks: [] };
  const head = [
    ...risks.slice(0, RISKS_NAMED).map((risk) => clip(riskInWords(risk, text), 160)),
    ...risks.length > RISKS_NAMED
      ? [text.pair(text.change.risky, text.values.more(risks.length - RISKS_NAMED))]
      : [],
    opening(proposal, text),
    ...diff.length === 0 ? [change ? text.change.nothing : text.confirm.blindReset] : [],
  ].map(oneLine);
  const verdict = change ? [clip(oneLine(verdictOf(change, text)), 400)] : [];
  const tail = [...verdict, ...warningLines(proposal, text), reason];
  const ranked = risks.slice(0, MOST_ROWS);
  function danger({ path }: DiffRow): number {
    const rank = ranked.findIndex((risk) =>
      `${risk.path}.`.startsWith(`${path}.`) || path.startsWith(risk.path)
    );
    return rank < 0 ? ranked.length : rank;
  }
  let room = SUMMARY_LENGTH -
    [...head, ...tail, text.confirm.moreRows(diff.length)].join("\n").length;
  const rows: string[] = [];
  for (const row of diff.toSorted((a, b) => danger(a) - danger(b))) {
    const line = `- ${oneLine(rowInWords(row, text))}`;
    room -= line.length + 1;
    if (room < 0) break;
    rows.push(line);
  }
  if (rows.length < diff.length) rows.push(text.confirm.moreRows(diff.length - rows.length));
  return [...head, ...rows, ...tail].join("\n");
}

/** A proposal in full, for a terminal. */
export function proposalBlocks(proposal: Proposal, text: Catalogue): Block[] {
  const { change, proposedBy } = proposal;
  const blocks: Block[] = [{ text: opening(proposal, text), tone: change ? undefined : "bad" }];
  if (change) {
    blocks.push(
      ...changeBlocks(change.diff, text, change.risks),
      ...caseBlocks(change.evidence?.cases ?? [], text),
      ...warningBlocks(change.evidence?.warnings ?? [], text),
      {
        text: verdictOf(change, text),
        tone: headlineOf(change.verdict, change.evidence, text).tone,
      },
    );
  } else if (proposal.dropped) blocks.push(...changeBlocks(droppedRows(proposal, text), text));
  else blocks.push({ text: text.confirm.blindReset });

  const bullets = [text.pair(text.confirm.reason, proposal.reason)];
  if (proposedBy) bullets.push(text.pair(text.history.proposedBy, proposedBy));
  bullets.push(text.pair(text.terminal.service, proposal.service));
  return [...blocks, { bullets }];
}
