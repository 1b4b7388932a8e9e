// How pytest and unittest declare and skip tests.
import type { Marker, TestSpan } from "../language.ts";
import {
  annotatedClassEnds,
  callsTo,
  conditionOf,
  functionsNamed,
  functionTest,
  isAnnotated,
  markerIn,
} from "../source/shapes.ts";
import { ancestorsOf, chainOf, type Node, type Source } from "../source/source.ts";

const MARK =
  /\b(?:(?:pytest\.)?mark\.(?:skip|skipif|xfail)|unittest\.(?:skip\w*|expectedFailure))$/;
const STATEMENT = /\b(?:pytest\.(?:skip|xfail|importorskip)|self\.skipTest)$/;
const DECORATOR = /^@(?:skip|skipIf|skipUnless|expectedFailure)\b/;
const BLANK = /\s*/y;

/** A function inside another is no test, whatever its name. */
function testFunctions(source: Source): Node[] {
  return functionsNamed(source, /^test/).filter((node) =>
    node.name!.start > node.start && !isAnnotated(source, node, /^@[\w.]*fixture\b/) &&
    !ancestorsOf(node).some(({ role }) => role === "function")
  );
}

/** A test takes the blank lines below it along. The ids of stored waivers rest on that. */
function withBlankLines({ code }: Source, end: number, nextTest: TestSpan | undefined): number {
  BLANK.lastIndex = end;
  const next = end + BLANK.exec(code)![0].length;
  if (next === code.length) return next;
  return Math.max(code.lastIndexOf("\n", next) + (next === nextTest?.start ? 1 : 0), end);
}

export function tests(source: Source): TestSpan[] {
  return testFunctions(source)
    .map((node) => functionTest(source, node, /parametrize|parameterized/))
    .map((test, at, all) => ({ ...test, end: withBlankLines(source, test.end, all[at + 1]) }));
}

/** A test that has the name of an earlier one in its class or module, which then never runs. */
function shadowing(source: Source): Marker[] {
  const seen = new Set<string>();
  return testFunctions(source).flatMap((node) => {
    const key = `${node.parent?.start} ${source.nameOf(node)}`;
    if (seen.has(key)) return { at: node.start, label: `a second def ${source.nameOf(node)}` };
    seen.add(key);
    return [];
  });
}

/** A marker, and the node that it is written in. */
type Written = Marker & { node: Node };

function writtenSkips(source: Source): Written[] {
  function found(nodes: Node[], pattern: RegExp, isStatement = false): Written[] {
    return nodes.flatMap((node) =>
      markerIn(source, node, pattern).map(({ at, label }) => {
        const call = node.role === "annotation" ? node.children[0] : node.parent;
        const condition = /(if|unless)$/i.test(label) ? conditionOf(source, call) : "";
        return { at, label: label + condition, isStatement, node };
      })
    );
  }
  const importsSkip = source.all("import")
    .some((node) => /^from pytest import\b.*\b(?:skip|xfail)\b/s.test(source.codeOf(node)));
  const imported = callsTo(source, /^(?:skip|xfail)$/)
    .filter(({ parent }) => importsSkip && parent?.role !== "annotation");
  return [
    ...found(source.all("skip"), MARK),
    ...found(source.all("skip"), STATEMENT, true),
    ...found(source.all("annotation"), DECORATOR),
    ...found(source.all("throw"), /^raise\s+(?:\w+\.)*SkipTest\b/, true),
    ...found(source.all("assignment"), /\b__test__\s*=\s*False$/),
    ...found(imported, /^\w+/, true),
  ];
}

/** A skip that is given a name, as in `posix_only = mark.skipif(...)`, counts where it is used. */
function throughAliases(source: Source, skips: Written[]): Written[] {
  const aliases = new Map<string, Written>();
  for (const skip of skips) {
    const { parent } = chainOf(skip.node);
    const name = parent?.role === "assignment" && !parent.parent && source.nameOf(parent);
    if (name && name !== "pytestmark" && !skip.isStatement) aliases.set(name, skip);
  }
  const used = new Set<Written>();
  const names = aliases.size > 0 ? source.matchesOf(/\b\w+\b(?! = )/g) : [];
  const uses = names.flatMap(({ start: at, found: [name] }) => {
    const skip = aliases.get(name);
    if (!skip) return [];
    used.add(skip);
    return { at, label: skip.label, node: source.nodeAt(at) ?? skip.node };
  });
  return [...skips.filter((skip) => !used.has(skip)), ...uses];
}

export function skips(source: Source): Marker[] {
  const classEnds = annotatedClassEnds(source);
  const written = throughAliases(source, writtenSkips(source)).map(({ node, ...marker }) => {
    const annotation = [node, ...ancestorsOf(node)].find(({ role }) => role === "annotation");
    return { ...marker, covers: annotation && classEnds.get(annotation) };
  });
  return [...written, ...shadowing(source)];
}
