// A replay of all questions, for the operator: one screen, or every row for a spreadsheet.
import type { Block } from "../../../base/text/blocks.ts";
import { clip } from "../../../base/text/escape.ts";
import type { Offence } from "../../ras/outputs.ts";
import type { KeptReplay } from "./kept_replays.ts";
import { outcomesIn, type ReplayRow, tallyByStage, tallyOf, worstFirst } from "./replay_rows.ts";
import { type Catalogue, wordFor } from "../../locales/catalogue.ts";
import { commandWords } from "../../locales/command_words.ts";
import { riskBlocks, riskInWords, warningBlocks } from "../../policy/policy_text.ts";
import { risksOfRecord } from "../../policy/risks.ts";

const EXAMPLES_SHOWN = 5;
const WARNINGS_SHOWN = 3;

/** A stage's name in words. */
export function stageInWords(stage: string, text: Catalogue): string {
  return wordFor(text.settings, stage) ?? (stage || text.values.unknown);
}

/** What a replay comes to, in one sentence. */
export function replayVerdict(
  replay: KeptReplay,
  text: Catalogue,
): Extract<Block, { text: string }> {
  const say = commandWords(text).replay;
  const tally = tallyOf(replay.rows);
  const missing = replay.total - tally.total + tally.unchecked;
  const sentences: string[] = [];
  if (tally.newly_fails > 0) sentences.push(say.failing(tally.newly_fails));
  if (missing > 0) sentences.push(say.unfinished(missing));
  const isClean = sentences.length === 0;
  if (isClean) sentences.push(say.clean);
  const risks = risksOfRecord(replay);
  if (risks.length > 0) sentences.push(say.risky);
  const counts = outcomesIn(tally).map((outcome) => `${say.outcomes[outcome]} ${tally[outcome]}`);
  if (counts.length > 0) sentences.push(say.counts(tally.total, text.list(counts)));
  const ifClean = tally.still_fails + tally.no_longer_checked > 0 || risks.length > 0
    ? "warning"
    : "good";
  return { text: text.sentences(sentences), tone: isClean ? ifClean : "bad" };
}

/** The worst rows. Of those with one stage and the same problems, only the first is shown. */
function examplesOf(rows: readonly ReplayRow[]): ReplayRow[] {
  const kinds = new Map<string, ReplayRow>();
  for (const row of worstFirst(rows)) {
    const kind = JSON.stringify([row.outcome, row.stage, row.problems]);
    if (row.outcome !== "same" && !kinds.has(kind)) kinds.set(kind, row);
  }
  return [...kinds.values()].slice(0, EXAMPLES_SHOWN);
}

function exampleInWords(row: ReplayRow, text: Catalogue): string {
  const say = commandWords(text).replay;
  const example = say.example(clip(row.question, 40), clip(row.after, 90));
  const problems = clip(text.list(row.problems), 100);
  return text.pair(say.outcomes[row.outcome], problems ? text.aside(example, problems) : example);
}

/** One reply for each way in which replies newly fail, for the history. */
export function replayOffences({ rows }: KeptReplay, text: Catalogue): Offence[] {
  return examplesOf(rows).filter(({ outcome }) => outcome === "newly_fails").map((row) => ({
    candidateMessage: row.question,
    sentence: clip(row.after, 300),
    problem: text.list(row.problems),
  }));
}

/** What a replay did not check, and the first of the service's warnings. */
export function replayWarnings(replay: KeptReplay, text: Catalogue): string[] {
  const warnings = replay.warnings.slice(0, WARNINGS_SHOWN);
  const more = replay.warnings.length - warnings.length;
  if (more > 0) warnings.push(text.values.more(more));
  if (!replay.rulesChecked && replay.rows.length > 0) warnings.push(text.evaluation.rulesUnchecked);
  return warnings;
}

/** The verdict, then each stage, then examples: each of them worst first. */
export function replayBlocks(replay: KeptReplay, text: Catalogue): Block[] {
  const say = commandWords(text).replay;
  const outcomes = outcomesIn(tallyOf(replay.rows));
  const columns = [...say.stageColumns, ...outcomes.map((outcome) => say.outcomes[outcome])];
  const rows = tallyByStage(replay.rows).map((tally) => [
    stageInWords(tally.stage, text),
    ...[tally.total, ...outcomes.map((outcome) => tally[outcome])].map(String),
  ]);
  return [
    { heading: text.aside(say.heading(replay.tenantId), text.pair(text.terminal.id, replay.id)) },
    replayVerdict(replay, text),
    ...riskBlocks(risksOfRecord(replay), text),
    ...rows.length > 0 ? [{ columns, rows }] : [],
    { bullets: examplesOf(replay.rows).map((row) => exampleInWords(row, text)) },
    ...warningBlocks(replayWarnings(replay, text), text),
  ];
}

/** The change's risks, then every row, worst first. */
export function replayTable(replay: KeptReplay, text: Catalogue): string[][] {
  const say = commandWords(text).replay;
  const rows = worstFirst(replay.rows).map((row) => [
    say.outcomes[row.outcome],
    stageInWords(row.stage, text),
    row.question,
    row.before,
    row.after,
    text.list(row.problems),
  ]);
  const risks = risksOfRecord(replay)
    .map((risk) => [text.change.risky, "", "", "", "", riskInWords(risk, text)]);
  return [say.rowColumns, ...risks, ...rows];
}
