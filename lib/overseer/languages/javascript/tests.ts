// How JavaScript's runners declare, group and skip tests.
import type { Marker, TestSpan } from "../language.ts";
import { oncePer } from "../source/lookup.ts";
import { argumentsOf, conditionOf, unquoted } from "../source/shapes.ts";
import { ancestorsOf, chainOf, type Node, type Source } from "../source/source.ts";

const MODIFIERS = "skip|only|todo|ignore|fixme|fail|fails|failing|skipIf|runIf|todoIf|" +
  "each|for|concurrent|sequential|serial|describe";
/** A function of the runner, and then its modifiers. */
const CALLEE = new RegExp(
  String.raw`^(Deno\.test|t\.step|t\.test|[\w$]+)((?:\.(?:${MODIFIERS})(?:\(\))?)*)$`,
);
const TEST = /^(?:Deno\.test|t\.step|t\.test|[xf]?it|x?test|x?specify)$/;
const GROUP = /^(?:[xf]?describe|x?context|suite)$/;
/** Modifiers whose own arguments come before the test's. */
const CURRIED = /(?:each|for|If)$/;
const PREFIXED = /^(?:x(?:it|test|specify|describe|context)|fit|fdescribe)(?=$|\.each$)/;
const CONTEXT_SKIP = /^(?:t|ctx|context|this|testInfo)\.(?:skip|todo|fixme)/;

/** A file's own names for `test`: a suite of uvu, an extended test, or a renamed import. */
const aliasesOf = oncePer((source: Source) => {
  const made = source.all("variable").filter(({ value }) =>
    /^(?:(?:\w+\.)?suite|(?:test|it|base)\.extend)\s*[(<]/.test(source.codeOf(value).slice(0, 40))
  );
  const renamed = source.all("import")
    .flatMap((node) => source.codeOf(node).match(/(?<=\b(?:test|it) as )\w+/g) ?? []);
  return new Set([...made.map((node) => source.nameOf(node)), ...renamed]);
});

/** What a callee such as `it.skip.each()` declares. */
function declaredBy(source: Source, callee: string): "test" | "group" | undefined {
  const [, name = "", modifiers = ""] = CALLEE.exec(callee) ?? [];
  if (GROUP.test(name)) return "group";
  if (!TEST.test(name) && !aliasesOf(source).has(name)) return undefined;
  return modifiers.includes("describe") ? "group" : "test";
}

/** A test's name and where that ends. A call such as `test.skip()` declares no test. */
function nameOf(source: Source, call: Node): { name: string; body: number } | undefined {
  const [first, ...rest] = argumentsOf(source, call);
  const options = first?.role === "list" ? first.children : [];
  const named = options.find(({ key }) => source.textOf(key) === "name")?.children[0] ?? first;
  if (named?.role === "string") return { name: unquoted(source, named), body: named.end };
  if (named?.role === "function") {
    return named.name && { name: source.nameOf(named), body: named.name.end };
  }
  if (first?.role === "list" || !rest.some((node) => node?.role === "function")) return undefined;
  const computed = source.itemsOf(call)[0]!;
  return { name: source.textOf(computed).trim(), body: computed.end };
}

export function tests(source: Source): TestSpan[] {
  return source.all("call").flatMap((call) => {
    const callee = source.calleeOf(call);
    if (declaredBy(source, callee) !== "test" || CURRIED.test(callee)) return [];
    const named = nameOf(source, call);
    const hasRows = /\.(each|for)\b/.test(callee);
    return named ? { ...named, start: call.start, end: call.end, hasRows } : [];
  });
}

/** A skip on a group covers the group's tests. A focus covers none. */
function marker(at: number, label: string, isFocus: boolean, group: Node | false): Marker {
  return { at, label, isFocus, covers: group && !isFocus ? chainOf(group).end : undefined };
}

/** `it.skip`, `describe.only`, `t.skip()` and their kin, whether they are called or passed on. */
function skipMember(source: Source, node: Node): Marker[] {
  const written = source.codeOf(node).slice(-200).replace(/\s+|\?|(?<=\().*(?=\))/gs, "");
  const member = source.nameOf(node);
  const call = chainOf(node) === node ? undefined : node.parent;
  const declared = declaredBy(source, written);
  const [name, body] = call ? argumentsOf(source, call) : [];
  // With the arguments of a test, `anything.skip` is a skip.
  const hasTestArguments = /^(skip|only)$/.test(member) && name?.role === "string" &&
    body?.role === "function";
  if (!declared && !hasTestArguments && !(call && CONTEXT_SKIP.test(written))) return [];
  const label = written + (member.endsWith("If") ? conditionOf(source, call) : "");
  return [marker(node.name!.start, label, member === "only", declared === "group" && node)];
}

/** `xit` and `fit`, Jasmine's `pending()`, and `skip()` once it is taken from a test's context. */
function skipCall(source: Source, call: Node): Marker[] {
  const callee = source.calleeOf(call);
  const [prefixed] = PREFIXED.exec(callee) ?? [];
  if (!prefixed && callee !== "pending" && callee !== "skip") return [];
  const isNamed = argumentsOf(source, call)[0]?.role === "string";
  if (prefixed) {
    const group = declaredBy(source, prefixed) === "group" && call;
    const isSkip = isNamed || prefixed !== callee;
    return isSkip ? [marker(call.start, prefixed, prefixed[0] === "f", group)] : [];
  }
  const takesSkip = ({ role, start, body }: Node) =>
    role === "function" && /\{.*\bskip\b.*\}/s.test(source.code.slice(start, body!.start));
  const isStatement = call.parent?.role === "block" || call.parent?.body?.start === call.start;
  const isSkip = callee === "skip"
    ? ancestorsOf(call).some(takesSkip)
    : isNamed || source.itemsOf(call).length === 0;
  return isStatement && isSkip ? [{ at: call.start, label: callee }] : [];
}

/** `{ skip: true }` and its kin, as an argument of a test or a group. */
function skipOption(source: Source, entry: Node): Marker[] {
  const call = entry.parent?.parent;
  const key = source.textOf(entry.key).replace(/["']/g, "");
  if (call?.role !== "call" || !/^(skip|only|ignore|todo)$/.test(key)) return [];
  const callee = source.calleeOf(call);
  const declared = !CURRIED.test(callee) && declaredBy(source, callee);
  const label = source.textOf(entry).slice(0, 500);
  if (!declared || /^[^:]*:\s*(false|undefined)$/.test(label)) return [];
  return [marker(entry.start, label, key === "only", declared === "group" && call)];
}

export function skips(source: Source): Marker[] {
  return [
    ...source.all("skip").flatMap((node) => skipMember(source, node)),
    ...source.all("call").flatMap((call) => skipCall(source, call)),
    ...source.all("entry").flatMap((entry) => skipOption(source, entry)),
  ];
}
