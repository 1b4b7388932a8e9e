// An examination on a page: old and new code against old and new tests.
import type { Square, SquareName } from "../examination/examination.ts";
import type { CommandExamination } from "../observers/evidence.ts";
import { doubtLines } from "../observers/examination_text.ts";
import { type Content, type Markup, markup } from "../../base/text/html/markup.ts";
import { badge, bullets, notice } from "../../base/text/html/parts.ts";

const NAMES_SHOWN = 5;

/** In reading order: the old code above the new, and the old tests left of the new. */
const SQUARES: [name: SquareName, title: string, question: string][] = [
  ["baseline", "Old code, old tests", "What failed before the change?"],
  ["new_tests", "Old code, new tests", "Do the new tests notice the change?"],
  ["old_tests", "New code, old tests", "Is the failure fixed, or only hidden?"],
  ["verify", "New code, new tests", "Does verify succeed?"],
];

const SOURCES = {
  ran: undefined,
  kept: "kept from an earlier review",
  same: "shown by another run",
};

function outcomeOf({ exit_code }: Square): Markup {
  if (exit_code === null) return badge("did not finish", "warning");
  return exit_code === 0 ? badge("passes", "good") : badge("fails", "bad");
}

function resultOf(square: Square): Content {
  const { counts, exit_code, failed, source, duration_ms } = square;
  const tally = counts
    ? Object.entries(counts).filter(([, count]) => count > 0).map(([how, n]) => `${n} ${how}`)
    : [`exit code ${exit_code ?? "none"}`];
  const facts = [...tally, SOURCES[source] ?? `${(duration_ms / 1000).toFixed(1)} s`];
  if (square.selected) facts.push("only the tests that can differ");
  return [
    markup`<p class="row">${outcomeOf(square)}<span>${facts.join(", ")}</span></p>`,
    bullets(failed.slice(0, NAMES_SHOWN)),
  ];
}

function examinationMarkup(examination: CommandExamination): Content {
  const { command, proved, squares } = examination;
  const cells = SQUARES.map(([name, title, question]) => {
    const square = squares[name];
    const result = square ? resultOf(square) : markup`<p class="row">${badge("not run")}</p>`;
    return markup`<div class="card"><h3>${title}</h3><p class="muted">${question}</p>${result}</div>`;
  });
  return [
    markup`<p class="text"><code>${command}</code> ${proved}</p>`,
    markup`<div class="pair squares">${cells}</div>`,
    doubtLines(examination).map((line) => notice(line, "warning")),
  ];
}

/** The four runs of each verify command. With no examination there is no section. */
export function examinationSection(examinations: readonly CommandExamination[]): Content {
  if (examinations.length === 0) return undefined;
  return [markup`<h2>The examination</h2>`, examinations.map(examinationMarkup)];
}
