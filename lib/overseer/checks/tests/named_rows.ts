// Deleted tests whose names live on: in a new row of a table, or in a new group and its test.
import { type Facts, type FileChange, isUnskipped, type Test } from "../../languages/facts.ts";
import { assertionsIn } from "../../languages/source/assertions.ts";
import { literalsOf } from "../../languages/source/literals.ts";
import { spanAt } from "../../languages/source/lookup.ts";
import { argumentsOf, unquoted } from "../../languages/source/shapes.ts";
import { ancestorsOf } from "../../languages/source/source.ts";
import { tableTestsOf } from "./tables.ts";

/** How much of what sets a test's name apart must be in the row's name. */
const LEAST_SHARE = 0.65;
const MOST_ROWS = 1000;

/** The words of a row's name, and of the name of the test or the old group that runs it. */
interface Row {
  own: Set<string>;
  table: Set<string>;
}

/** The first five letters of each word, so that "detects" meets "detected". */
function stemsOf(name: string): string[] {
  const words = name.slice(0, 200).match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\P{ASCII}/gu) ?? [];
  return words.map((word) => word.slice(0, 5).toLowerCase()).filter((stem) => stem !== "test");
}

/** A row is named by the string that it starts with, or that it has as its key. */
function newRows(before: Facts, after: Facts): Row[] {
  const tests = tableTestsOf(after);
  if (tests.size === 0) return [];
  const old = new Set(literalsOf(before.source).map(({ value }) => value));
  const oldNames = new Set(before.tests.map(({ name }) => name));
  const anyTable = new Set([...tests].flatMap(({ name }) => stemsOf(name)));
  return literalsOf(after.source).flatMap(({ type, value, node, start }) => {
    const isField = node.parent?.role === "entry" && node.parent.key?.start !== start;
    const first = isField ? node.parent! : node;
    const startsRow = first.parent?.children[0] === first && first.parent.parent !== undefined &&
      (first.parent.role === "list" || first.parent.role === "entry");
    const test = spanAt(after.tests, start);
    const isNew = !old.has(value) || oldNames.has(value);
    if (type !== "string" || !startsRow || !isNew || (test && !tests.has(test))) return [];
    return { own: new Set(stemsOf(value)), table: test ? new Set(stemsOf(test.name)) : anyTable };
  }).slice(0, MOST_ROWS);
}

/** The names of the groups and classes that a test is in. */
function groupsOf({ file: { source }, start, body }: Test): string[] {
  return ancestorsOf(source.nodeAt(body - 1)).filter((node) => node.start < start).flatMap(
    (node) => {
      if (node.role === "class") return source.nameOf(node);
      const [name] = node.role === "call" ? argumentsOf(source, node) : [];
      return name?.role === "string" ? unquoted(source, name) : [];
    },
  );
}

/** A new test in a new group is a row too, named by both. */
function newGroupedTests(before: Facts, come: readonly Test[]): Row[] {
  const old = new Set(before.tests.flatMap(groupsOf));
  const table = new Set([...old].flatMap(stemsOf));
  return come.slice(0, MOST_ROWS).flatMap((test) => {
    const groups = groupsOf(test).filter((name) => !old.has(name));
    const counts = groups.length > 0 && isUnskipped(test) && assertionsIn(test).length > 0;
    return counts ? { own: new Set([...groups, test.name].flatMap(stemsOf)), table } : [];
  });
}

function shareOf(name: string[], { own, table }: Row): number {
  const telling = name.filter((stem) => own.has(stem) || !table.has(stem));
  return telling.filter((stem) => own.has(stem)).length / (telling.length || 1);
}

/** Those of the deleted tests for which their file has gained a row of that name. */
export function testsTurnedRows(
  files: readonly FileChange[],
  deleted: Set<Test>,
  come: Set<Test>,
): Test[] {
  return files.flatMap(({ before, after }) => {
    const gone = before?.tests.filter((test) => deleted.has(test)) ?? [];
    if (!after || gone.length === 0) return [];
    const added = after.tests.filter((test) => come.has(test));
    const rows = [...newRows(before!, after), ...newGroupedTests(before!, added)];
    return gone.filter((test) => {
      const name = stemsOf(test.name);
      const shares = rows.map((row) => shareOf(name, row));
      const best = Math.max(...shares);
      return best >= LEAST_SHARE && rows.splice(shares.indexOf(best), 1);
    });
  });
}
