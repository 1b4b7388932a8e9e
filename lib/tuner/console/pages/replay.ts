// A replay of all imported questions: its verdict, a chart by stage, and its replies.
import { groupBy } from "../../../base/group.ts";
import type { Tone } from "../../../base/text/blocks.ts";
import { clip } from "../../../base/text/escape.ts";
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { badge, facts, notice, table } from "../../../base/text/html/parts.ts";
import type { TunerContext } from "../../policy/context.ts";
import type { KeptReplay } from "../../evaluation/questions/kept_replays.ts";
import {
  outcomesIn,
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
import { comparison, risksPart, settingsPart, titledList } from "./change.ts";
import { type EvidenceFile, evidenceFile, withoutToken } from "./file.ts";
import { type ReplayState, replayStateOf } from "./replay_state.ts";
import { pageWords } from "../../locales/page_words.ts";

/** In a file, each problem gets this many replies in full, and this many more questions by name. */
const EXAMPLES = 2;
const QUESTIONS_NAMED = 20;

const OUTCOME_TONES: Record<ReplayOutcome, Tone | undefined> = {
  newly_fails: "bad",
  unchecked: "warning",
  still_fails: "warning",
  no_longer_checked: "warning",
  mended: "good",
  changed: undefined,
  same: undefined,
};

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
export function replaySummary(replay: KeptReplay, state: ReplayState, text: Catalogue): Content {
  const { rows } = replay;
  const verdict = replayVerdict(replay, text);
  const warnings = replayWarnings(replay, text).map((warning) => withLabels(warning, text));
  const about = facts([
    [text.confirm.reason, replay.reason],
    [pageWords(text).replays.startedAt, timeInWords(replay.at)],
    [text.terminal.id, replay.id],
  ]);
  const isStale = state === "outdated";
  const hasOtherWarnings = replay.warnings.length > Number(replay.rehearsal);
  return markup`<section class="card">
    ${notice(pageWords(text).replays.states[state], isStale ? "warning" : undefined)}
    ${risksPart(replay, text)}
    ${
    notice(
      markup`<strong>${verdict.text}</strong>`,
      isStale && verdict.tone === "good" ? undefined : verdict.tone,
    )
  }
    ${about}
    ${rows.length > 0 && [tilesOf(tallyOf(rows), text), chartOf(rows, text)]}
    ${titledList(text.headings.warnings, warnings, hasOtherWarnings ? "warning" : undefined)}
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

/** Rows with one outcome and the same problems, worst first. Changed ones are grouped by stage. */
function groupsOf(rows: readonly ReplayRow[], text: Catalogue): [string, ReplayRow[]][] {
  const { outcomes } = commandWords(text).replay;
  const groups = groupBy(worstFirst(rows), (row) => {
    // A problem's details, such as the quoted sentence, follow its name after a mark.
    const kinds = new Set(row.problems.map((problem) => problem.split(/ ?[（(;；]/)[0]!));
    const topic = text.list([...kinds]) || stageInWords(row.stage, text);
    return text.pair(outcomes[row.outcome], clip(topic, 200));
  });
  return [...groups];
}

function groupPart([title, rows]: [string, ReplayRow[]], text: Catalogue): Content {
  const words = pageWords(text).replays;
  const others = rows.slice(EXAMPLES);
  const named = others.slice(0, QUESTIONS_NAMED).map(({ question }) => clip(question, 40));
  if (others.length > named.length) named.push(text.values.more(others.length - named.length));
  return markup`<h3>${text.aside(title, String(rows.length))}</h3>
    ${replayRows(rows.slice(0, EXAMPLES), text)}
    ${
    others.length > 0 && markup`<p class="muted">${text.pair(words.alike, text.list(named))}</p>`
  }`;
}

/** A replay as one self-contained page: a summary, then what changed or failed, by problem. */
export async function replayFile(context: TunerContext, kept: KeptReplay): Promise<EvidenceFile> {
  const { text } = context;
  const words = pageWords(text).replays;
  const replay = withoutToken(context, kept);
  const groups = groupsOf(replay.rows.filter(isNotable), text);
  const leftOut = tallyOf(replay.rows).same;
  const counts = groups.map(([title, rows]) => [title, rows.length]);
  return await evidenceFile(context, { tenantId: kept.tenantId, kind: "replays", at: kept.at }, [
    replaySummary(replay, await replayStateOf(context, kept), text),
    groups.length > 0 && markup`<h2>${words.notable}</h2>${table(words.groupColumns, counts)}`,
    groups.map((group) => groupPart(group, text)),
    leftOut > 0 && notice(words.leftOut(leftOut)),
  ]);
}
