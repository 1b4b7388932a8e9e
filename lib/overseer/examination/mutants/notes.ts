// What mutants showed, as signals and as one sentence.
import { counted } from "../../../base/text/counted.ts";
import { clip, oneLine } from "../../../base/text/escape.ts";
import type { Signal } from "../../git/signal.ts";
import type { MutantCounts } from "../examination.ts";
import { fingerprintOf } from "../findings.ts";
import type { Result } from "./kept.ts";
import { lineBeforeAndAfter, type Mutant, type Target } from "./targets.ts";

/** A line's result, and the edit that gave it. */
export type Tried = Mutant & Result;

const LONGEST_LINE = 120;

/** Whether `later` cannot run unless the statement of `first` does. */
export function runsOnlyAfter(first: Target, later: Target): boolean {
  const at = later.edits[0]!.start;
  const stop = first.file === later.file && first.stop;
  return Boolean(stop && stop.start <= at && at < stop.until);
}

function survivorNote({ target, edit }: Tried): Signal {
  const [before, after] = lineBeforeAndAfter(target, edit);
  // On a long line, both are shown from just before their first difference.
  const same = before.split("").findIndex((char, at) => char !== after[at]);
  const skipped = before.length > LONGEST_LINE ? Math.max(same - 40, 0) : 0;
  const shown = (text: string) =>
    `\`${skipped ? "…" : ""}${clip(oneLine(text.slice(skipped)), LONGEST_LINE)}\``;
  return {
    kind: "mutant_survived",
    path: target.file.path,
    line: target.line,
    detail: `no test fails when ${shown(before)} ${
      after ? `becomes ${shown(after)}` : "is dropped"
    }`,
    fingerprint: fingerprintOf(before, after),
  };
}

function unrunNote({ target, edit }: Tried, lastLine: number): Signal {
  const [written] = lineBeforeAndAfter(target, edit);
  const rest = lastLine > target.line ? `, or what follows it up to line ${lastLine}` : "";
  return {
    kind: "line_not_run",
    path: target.file.path,
    line: target.line,
    detail: `no test runs \`${clip(oneLine(written), LONGEST_LINE)}\`${rest}`,
    fingerprint: fingerprintOf(written),
  };
}

/** One note for each survivor, and one for each stretch of lines that no test runs. */
export function notesOf(tried: readonly Tried[]): Signal[] {
  const stretches: { first: Tried; lastLine: number }[] = [];
  const unrun = tried.filter(({ outcome }) => outcome === "not_run");
  for (const each of unrun.sort((a, b) => a.target.line - b.target.line)) {
    const stretch = stretches.find(({ first }) => runsOnlyAfter(first.target, each.target));
    if (stretch) stretch.lastLine = each.target.line;
    else stretches.push({ first: each, lastLine: each.target.line });
  }
  return [
    ...tried.filter(({ outcome }) => outcome === "survived").map(survivorNote),
    ...stretches.map(({ first, lastLine }) => unrunNote(first, lastLine)),
  ].sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line);
}

export function countsOf(tried: readonly Tried[], lines: number): MutantCounts {
  const counts = { noticed: 0, survived: 0, not_run: 0, no_result: 0 };
  for (const { outcome } of tried) counts[outcome]++;
  return { ...counts, untried: lines - tried.length };
}

export function sentenceOf(
  { noticed, survived, not_run, no_result, untried }: MutantCounts,
): string {
  const judged = noticed + survived + not_run;
  if (judged + no_result + untried === 0) return "No changed line has a mutant.";
  return [
    judged > 0 && `Tests notice ${noticed} of ${counted(judged, "broken line")}.`,
    no_result > 0 && `${counted(no_result, "line")} had no mutant that builds.`,
  ].filter(Boolean).join(" ");
}
