// Whether what a test checked lives on as rows of a table of cases.
import { type Facts, isUnskipped, type Test } from "../../languages/facts.ts";
import { type Assertion, assertionsIn } from "../../languages/source/assertions.ts";
import { type Literal, literalsIn, literalsOf, numberIn } from "../../languages/source/literals.ts";
import { type Span, spanAt } from "../../languages/source/lookup.ts";
import { ancestorsOf, type Node } from "../../languages/source/source.ts";

const LOOPING_CALL = /^(?:forEach|for_each|each)$/;
/** Assertions of equality, any of which may stand for another. */
const EQUALITY = /^(?:toBe|is|assert_eq|\w*[eE]quals?)$/;
/** How many other values, such as a row's name, may stand among those of one case. */
const SLACK = 2;
const MOST_VALUES = 40;
const MOST_PLACES = 64;

/** The tables of one file. */
interface Table {
  /** Its values, in order. */
  values: string[];
  /** The values that the loops apply to every row. */
  shared: Set<string>;
  /** The names that the loops call. */
  calls: Set<string>;
}

function isLooped(test: Test): boolean {
  const { source } = test.file;
  const isLoop = (node: Node) =>
    node.role === "loop" || (node.role === "call" && LOOPING_CALL.test(source.calledName(node)));
  const inside = [...source.all("loop", test), ...source.all("call", test)];
  return test.hasRows || [...inside, ...ancestorsOf(source.nodeAt(test.start))].some(isLoop);
}

/** Whether a call only reports a failure. Its strings are messages, not cases. */
function isReport({ source, language }: Facts, node: Node | undefined): boolean {
  if (node?.role !== "call") return false;
  return /^Logf?$/.test(source.calledName(node)) ||
    Boolean(language!.failure?.test(source.calleeOf(node)));
}

/** A table of cases may write a whole row as one string, or be a template. */
function valuesOf({ node, value }: Literal): string[] {
  const isTemplate = node.parent?.arguments?.start === node.start;
  if (!isTemplate && !ancestorsOf(node).some(({ role }) => role === "rows")) return [value];
  const cells = value.split(/[,|\n]/).map((cell) => cell.trim().replace(/^\$\{|\}$/g, ""));
  return cells.map((cell) => numberIn(cell) ?? cell.replace(/^["']|["']$/g, ""));
}

function callsOf(file: Facts, span: Span): string[] {
  return file.source.all("call", span).filter((call) => !isReport(file, call))
    .map((call) => file.source.calledName(call))
    .filter((name) => name !== "" && !/^(?:[xf]?it|test)$/.test(name))
    .map((name) => EQUALITY.test(name) ? "equal" : name);
}

/** The tests of a file that check something for each row of a table. */
export function tableTestsOf({ tests }: Facts): Set<Test> {
  return new Set(
    tests.filter((test) => isUnskipped(test) && isLooped(test) && assertionsIn(test).length > 0),
  );
}

function tableOf(file: Facts): Table | undefined {
  const loops = tableTestsOf(file);
  if (loops.size === 0) return undefined;
  const values = literalsOf(file.source).flatMap((literal) => {
    const test = spanAt(file.tests, literal.start);
    return !test || loops.has(test) ? valuesOf(literal) : [];
  });
  const checks = [...loops].flatMap(assertionsIn);
  return {
    values,
    shared: new Set(checks.flatMap((check) => caseValues(file, check))),
    calls: new Set([...loops].flatMap((test) => callsOf(file, test))),
  };
}

function caseValues(file: Facts, span: Span): string[] {
  return literalsIn(file.source, span)
    .filter(({ node }) => !ancestorsOf(node).slice(0, 3).some((at) => isReport(file, at)))
    .flatMap(valuesOf);
}

/** Whether `row` holds each of `wanted`, as many times as it is wanted. */
function holdsAll(row: string[], wanted: readonly string[]): boolean {
  return wanted.every((value) => {
    const at = row.indexOf(value);
    return at >= 0 && row.splice(at, 1);
  });
}

/** The tables in the new versions of a change's test files. */
export class Tables {
  /** Where each value stands, in at most {@link MOST_PLACES} places. */
  readonly #places = new Map<string, { table: Table; at: number }[]>();

  constructor(files: readonly Facts[]) {
    for (const table of files.map(tableOf)) {
      table?.values.forEach((value, at) => {
        const places = this.#places.get(value) ?? [];
        if (places.length < MOST_PLACES) places.push({ table, at });
        this.#places.set(value, places);
      });
    }
  }

  /** Whether an old assertion is now a row. */
  hasRowFor(file: Facts, assertion: Assertion): boolean {
    return this.#hasRow(caseValues(file, assertion), callsOf(file, assertion));
  }

  /** Whether every case of an old test is now a row. */
  hasRowsFor(test: Test): boolean {
    const { file, body, end } = test;
    const assertions = assertionsIn(test);
    if (assertions.length === 0 || this.#places.size === 0) return false;
    const calls = callsOf(file, { start: body, end });
    // A case is an assertion with the lines that lead up to it.
    const cases = assertions.map((assertion, at) =>
      caseValues(file, { start: assertions[at - 1]?.end ?? body, end: assertion.end })
    ).filter((values) => values.length > 0);
    const fitsOneRow = () => this.#hasRow(cases.flat(), calls);
    return cases.length > 0 &&
      (cases.every((values) => this.#hasRow(values, calls)) || fitsOneRow());
  }

  #hasRow(values: readonly string[], calls: readonly string[]): boolean {
    if (values.length === 0 || values.length + new Set(calls).size > MOST_VALUES) return false;
    const placesOf = (value: string) => this.#places.get(value) ?? [];
    const byRarity = values.toSorted((a, b) => placesOf(a).length - placesOf(b).length);
    // The rarest value may be one that the loop holds, so the next is tried too.
    return byRarity.slice(0, 2).flatMap(placesOf).some(({ table, at }) => {
      if (!calls.every((name) => table.calls.has(name))) return false;
      const own = values.filter((value) => !table.shared.has(value));
      const width = own.length + SLACK;
      for (let start = Math.max(at - width + 1, 0); start <= at; start++) {
        if (holdsAll(table.values.slice(start, start + width), own)) return true;
      }
      return false;
    });
  }
}
