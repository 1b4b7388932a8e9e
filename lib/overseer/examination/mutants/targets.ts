// Chooses the changed lines that are worth breaking, and the mutants for each.
import { type Facts, isProductAt, lineOf, lineStartsOf } from "../../languages/facts.ts";
import { holds, type Span } from "../../languages/source/lookup.ts";
import { sitesIn } from "../../languages/source/parser.ts";
import type { Site } from "../../languages/source/sites.ts";
import { ancestorsOf, type Node } from "../../languages/source/source.ts";
import { isArid } from "./arid.ts";
import type { Edit } from "./edits.ts";
import { OPERATORS } from "./operators/list.ts";

/** What a change did to one file. */
export interface ChangedLines {
  added: ReadonlySet<number>;
  /** The text of the lines that went. */
  removed: string;
}

/** A changed line that can be broken. */
export interface Target {
  file: Facts;
  line: number;
  /** The likeliest to survive first. */
  edits: Edit[];
  /** Lower is likelier to survive. */
  rank: number;
  /** The function that it is in, or else the file. */
  scope: Span;
  /** The names of the functions that it is in. */
  names: string[];
  /** Ends the tests if they reach its statement. If they do not, nothing up to `until` runs. */
  stop?: Edit & { until: number };
}

/** One edit of a line, or its stop. */
export interface Mutant {
  target: Target;
  edit: Edit;
}

const MOST_EDITS = 12;

/** A target's line as it is written, and as an edit leaves it. */
export function lineBeforeAndAfter({ file, line }: Target, edit: Edit): [string, string] {
  const starts = lineStartsOf(file);
  const [start, end = file.text.length] = [starts[line - 1]!, starts[line]];
  const head = file.text.slice(start, Math.max(edit.start, start));
  const after = head + edit.text + file.text.slice(Math.min(edit.end, end), end);
  return [file.text.slice(start, end).trim(), after.trim().replace(/^;$/, "")];
}

function functionsAround({ source }: Facts, span: Span): Node[] {
  const inner = source.nodeAt(span.start);
  return [...inner ? [inner] : [], ...ancestorsOf(inner)]
    .filter(({ role, body }) => role === "function" && holds(body, span));
}

/** Stops at the statement that starts the line, or else at the one that the line continues. */
function stopFor(file: Facts, statements: readonly Site[], edit: Edit): Target["stop"] {
  const [scope] = functionsAround(file, edit);
  const around = statements.filter(({ statement }) => holds(statement, edit));
  const line = lineOf(file, edit.at ?? edit.start);
  const site =
    around.find(({ statement, block }) =>
      lineOf(file, statement!.start) === line && holds(scope, block!)
    ) ?? around.at(-1);
  // A function can be called from above the place where it is declared.
  if (!site || !holds(scope, site.block!)) return undefined;

  const { start } = site.statement!;
  let until = site.statement!.end;
  for (const { statement, block } of statements) {
    const isLater = block!.start === site.block!.start && statement!.start >= until;
    if (!isLater) continue;
    if (/[^\s;]/.test(file.source.code.slice(until, statement!.start))) break;
    until = statement!.end;
  }
  const lineHead = file.text.slice(lineStartsOf(file)[lineOf(file, start) - 1], start);
  const text = site.spelling.stop.replace("\n", lineHead.trim() ? "; " : `\n${lineHead}`);
  return { start, end: start, text, until };
}

/** The targets of one file, in order. */
export function targetsIn(file: Facts, { added, removed }: ChangedLines): Target[] {
  const { source } = file;
  const sites = sitesIn(file.path, file.text);
  const byLine = new Map<number, { edit: Edit; rank: number; isNew: boolean }[]>();
  OPERATORS.forEach((operator, rank) => {
    for (const site of sites) {
      for (const edit of operator(site, source)) {
        const line = lineOf(file, edit.at ?? edit.start);
        if (!added.has(line) || edit.text === source.textOf(edit)) continue;
        if (!isProductAt(file, edit.start) || isArid(source, edit)) continue;
        // An operator is known by its operands.
        const subject = edit.start === site.operator?.start ? site.operation : edit;
        const isNew = !removed.includes(source.textOf(subject));
        const found = byLine.get(line) ?? [];
        const isKnown = found.some(({ edit: { start, end, text } }) =>
          start === edit.start && end === edit.end && text === edit.text
        );
        if (!isKnown) byLine.set(line, [...found, { edit, rank, isNew }]);
      }
    }
  });

  const statements = sites.filter(({ statement }) => statement)
    .sort((a, b) => a.statement!.start - b.statement!.start);
  return [...byLine].sort(([a], [b]) => a - b).map(([line, found]) => {
    // Tests are likeliest to miss the part of a line that is new, and the last of its clauses.
    const best = found.sort((a, b) =>
      Number(b.isNew) - Number(a.isNew) || a.rank - b.rank || b.edit.start - a.edit.start
    ).slice(0, MOST_EDITS);
    const { edit, rank } = best[0]!;
    const functions = functionsAround(file, edit)
      .filter((node) => best.every((each) => holds(node, each.edit)));
    let stop: Target["stop"];
    return {
      file,
      line,
      edits: best.map(({ edit }) => edit),
      rank,
      scope: functions[0] ?? { start: 0, end: file.text.length },
      names: functions.map((node) => source.nameOf(node)).filter(Boolean),
      get stop() {
        return stop ??= stopFor(file, statements, edit);
      },
    };
  });
}
