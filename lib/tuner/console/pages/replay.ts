// A replay of all imported questions: its verdict, a chart by stage, and its replies.
import type { Tone } from "../../../base/text/blocks.ts";
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { badge, facts, notice } from "../../../base/text/html/parts.ts";
import type { TunerContext } from "../../policy/context.ts";
import type { KeptReplay } from "../../evaluation/questions/kept_replays.ts";
import {
  OUTCOMES,
  type ReplayOutcome,
  type ReplayRow,
  type Tally,
  tallyByStage,
  tallyOf,
  worstFirst,
} from "../../evaluation/questions/replay_rows.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { commandWords } from "../../locales/command_words.ts";
import {
  replayVerdict,
  replayWarnings,
  stageInWords,
} from "../../evaluation/questions/replay_text.ts";
import { timeInWords, withLabels } from "../../locales/settings_in_words.ts";
import { comparison, settingsPart, titledList } from "./change.ts";
import { evidenceFile, withoutToken } from "./file.ts";
import { pageWords } from "../../locales/page_words.ts";

const OUTCOME_TONES: Record<ReplayOutcome, Tone | undefined> = {
  newly_fails: "bad",
  unchecked: "warning",
  still_fails: "warning",
  mended: "good",
  changed: undefined,
  same: undefined,
};

/** The outcomes that at least one of these replies had, worst first. */
export function outcomesIn(tally: Tally): ReplayOutcome[] {
  return OUTCOMES.filter((outcome) => tally[outcome] > 0);
}

/** Whether a reply has changed, or has a problem. */
export function isNotable({ outcome }: ReplayRow): boolean {
  return outcome !== "same";
}

/** One stage's outcomes end to end. The stage with the `most` questions fills the width. */
function barOf(tally: Tally, most: number): Content {
  let start = 0;
  const pieces = outcomesIn(tally).map((outcome) => {
    const width = tally[outcome];
    const piece = markup`<rect class="${outcome}" x="${start}" width="${width}" height="1"/>`;
    start += width;
    return piece;
  });
  return markup`<svg viewBox="0 0 ${most} 1" preserveAspectRatio="none" aria-hidden="true"
    >${pieces}</svg>`;
}

/** A bar for each stage. Its counts stand below it in words, so that colour is never needed. */
function chartOf(rows: readonly ReplayRow[], text: Catalogue): Content {
  const { outcomes } = commandWords(text).replay;
  const stages = tallyByStage(rows);
  const most = Math.max(...stages.map(({ total }) => total));
  const lines = stages.map((tally) => {
    const counts = outcomesIn(tally).map((outcome) =>
      markup`<span class="key ${outcome}">${outcomes[outcome]} ${tally[outcome]}</span>`
    );
    return markup`<dt>${stageInWords(tally.stage, text)}</dt>
      <dd>${barOf(tally, most)}<div class="row muted">${counts}</div></dd>`;
  });
  return markup`<h3>${pageWords(text).replays.byStage}</h3><dl class="chart">${lines}</dl>`;
}

function tilesOf(tally: Tally, text: Catalogue): Content {
  const { outcomes } = commandWords(text).replay;
  const tiles = outcomesIn(tally).map((outcome) =>
    markup`<div class="tile ${outcome}"><b>${tally[outcome]}</b>${outcomes[outcome]}</div>`
  );
  return markup`<div class="tiles">${tiles}</div>`;
}

/** The verdict, the counts, the chart, what was not checked, and the change that was tried. */
export function replaySummary(replay: KeptReplay, text: Catalogue): Content {
  const { rows } = replay;
  const verdict = replayVerdict(replay, text);
  const warnings = replayWarnings(replay, text).map((warning) => withLabels(warning, text));
  const about = facts([
    [text.confirm.reason, replay.reason],
    [pageWords(text).replays.startedAt, timeInWords(replay.at)],
    [text.terminal.id, replay.id],
  ]);
  return markup`<section class="card">
    ${notice(markup`<strong>${verdict.text}</strong>`, verdict.tone)}
    ${about}
    ${rows.length > 0 && [tilesOf(tallyOf(rows), text), chartOf(rows, text)]}
    ${titledList(text.headings.warnings, warnings)}
    ${settingsPart(replay.diff, text)}
  </section>`;
}

/** Each of these rows with its two replies. */
export function replayRows(rows: readonly ReplayRow[], text: Catalogue): Content {
  const { outcomes } = commandWords(text).replay;
  const comparisons = rows.map((row) => {
    const badges = [
      badge(outcomes[row.outcome], OUTCOME_TONES[row.outcome]),
      badge(stageInWords(row.stage, text)),
    ];
    return comparison({ ...row, badges }, text);
  });
  return markup`<div class="cases">${comparisons}</div>`;
}

/** A replay as one self-contained page, with every reply that changed or failed. */
export function replayFile(context: TunerContext, kept: KeptReplay): string {
  const { text } = context;
  const words = pageWords(text).replays;
  const replay = withoutToken(context, kept);
  const notable = worstFirst(replay.rows).filter(isNotable);
  const leftOut = replay.rows.length - notable.length;
  return evidenceFile(context, words.title(replay.tenantId), [
    replaySummary(replay, text),
    notable.length > 0 && markup`<h2>${words.notable}</h2>${replayRows(notable, text)}`,
    leftOut > 0 && notice(words.leftOut(leftOut)),
  ]);
}
