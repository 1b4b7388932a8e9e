// Changes that add tests and leave every old one as it was.
import type { Facts, Test } from "../languages/facts.ts";
import { outermost, type Span } from "../languages/source/lookup.ts";
import { RUNNERS } from "../runners/list.ts";
import type { Run } from "./runs.ts";
import type { SortedChange } from "./sort.ts";

/** How a test swaps out what other tests use. */
const SWAPS =
  /mock|stub|spy|patch|setattr|extend|global|prototype|\benv(iron)?\b|Setenv|^\s*\w+(\.\w+)+ = /im;

/** Whether the change only adds files of tests. */
export function onlyAddsTestFiles({ old, now, tests, settings }: SortedChange): boolean {
  const isNewTestFile = (path: string) => !old.files.has(path) && now.facts(path)?.tests.length;
  return settings.length === 0 && tests.every(isNewTestFile);
}

/** A tag that a runner may obey, unlike those of documentation. */
const DIRECTIVE = /@(?!(param|returns?|throws|exception|see|link|code|since|author)\b)\w/;

/** Each test with the plain comments that lead up to it. */
function withComments({ source, text }: Facts, tests: readonly Test[]): Span[] {
  const startsLine = ({ start }: Span) =>
    /(^|\n)[ \t]*$/.test(text.slice(Math.max(start - 80, 0), start));
  const plain = source.all("comment").filter(startsLine)
    .filter((comment) => !DIRECTIVE.test(source.textOf(comment)));
  const leading = new Map<number, number>();
  const space = /\s*/y;
  for (const { start, end } of plain) {
    space.lastIndex = end;
    leading.set(end + space.exec(text)![0].length, leading.get(start) ?? start);
  }
  return tests.map(({ start, end }) => ({ start: leading.get(start) ?? start, end }));
}

/**
 * A file's lines, less some tests and the lines that are blank or only end a statement. An import
 * is cut down to its module unless it renames something, since a new test often needs one more name.
 */
export function outline(file: Facts, leftOut: readonly Test[]): string {
  const { source, text } = file;
  const imports = source.all("import").filter((node) => !/\bas\b/.test(source.codeOf(node)));
  const modules = new Map<Span, string>(imports.map((node) => [node, source.textOf(node.name)]));
  const spans = [...imports, ...withComments(file, leftOut)];
  const cuts = outermost(spans.sort((a, b) => a.start - b.start));
  const pieces = cuts.map((cut, at) => {
    const kept = text.slice(cuts[at - 1]?.end ?? 0, cut.start);
    // A test's indentation goes with it, or the next line would get it.
    return modules.has(cut) ? kept + modules.get(cut) : `${kept.trimEnd()}\n`;
  });
  const lines = (pieces.join("") + text.slice(cuts.at(-1)?.end ?? 0)).split("\n");
  return lines.map((line) => line.trimEnd()).filter((line) => /[^\s;]/.test(line)).join("\n");
}

/** Whether a file is its old self with some new tests put in, none of which swaps anything out. */
function onlyGainsTests(before: Facts, after: Facts): boolean {
  const oldNames = new Set(before.tests.map(({ name }) => name));
  const added = after.tests.filter(({ name }) => !oldNames.has(name));
  return added.length > 0 && !added.some((test) => SWAPS.test(after.source.textOf(test))) &&
    outline(after, added) === outline(before, []);
}

/** Whether the old tests stand word for word among the new, with nothing around them changed. */
export function onlyAddsTests(change: SortedChange, verify: Run): boolean {
  const { old, now, tests, settings, code } = change;
  const areIsolated = verify.record.tests?.runners.every((runner) =>
    RUNNERS.some(({ name, isolatesFiles }) => name === runner && isolatesFiles)
  );
  return settings.length === 0 && tests.every((path) => {
    const [before, after] = [old.facts(path), now.facts(path)];
    if (!after?.tests.length || code.includes(path)) return false;
    return before ? onlyGainsTests(before, after) : areIsolated;
  });
}
