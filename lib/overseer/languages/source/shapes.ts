// The shapes of tests and skips that several languages share.
import type { Marker, TestSpan } from "../language.ts";
import type { Span } from "./lookup.ts";
import type { Node, Source } from "./source.ts";

/** A function as a test, from its first annotation to its end. `rows` matches a table's. */
export function functionTest(source: Source, node: Node, rows?: RegExp): TestSpan {
  const annotations = source.annotationsOf(node);
  return {
    name: source.nameOf(node),
    start: Math.min(annotations[0]?.start ?? node.start, node.start),
    body: node.name!.end,
    end: node.end,
    hasRows: annotations.some((annotation) => rows?.test(source.codeOf(annotation))),
  };
}

/** Whether one of a node's annotations matches. */
export function isAnnotated(source: Source, node: Node, pattern: RegExp): boolean {
  return source.annotationsOf(node).some((annotation) => pattern.test(source.codeOf(annotation)));
}

/** The functions whose own names match. */
export function functionsNamed(source: Source, name: RegExp): Node[] {
  return source.all("function").filter((node) => name.test(source.nameOf(node)));
}

/** The calls whose callees match. */
export function callsTo(source: Source, callee: RegExp): Node[] {
  return source.all("call").filter((call) => callee.test(source.calleeOf(call)));
}

/** The node of each of a call's arguments, where the argument is one node and nothing else. */
export function argumentsOf(source: Source, call: Node): (Node | undefined)[] {
  return source.itemsOf(call).slice(0, 4).map((item) => {
    const written = source.codeOf(item);
    const node = call.children.find(({ start, role }) => start >= item.start && role !== "comment");
    return node && source.codeOf(node) === written.trim() ? node : undefined;
  });
}

/** What is between the quotes of a string, as it is written. */
export function unquoted(source: Source, { start, end }: Span): string {
  return source.text.slice(start + 1, end - 1);
}

/** A marker for the part of a node that matches, labelled as it is written. */
export function markerIn(source: Source, node: Span, pattern: RegExp): Marker[] {
  const found = pattern.exec(source.code.slice(node.start, Math.min(node.end, node.start + 2000)));
  if (!found) return [];
  const at = node.start + found.index;
  return [{ at, label: source.text.slice(at, at + found[0].length) }];
}

/** A call's first argument in brackets, which is the condition of a skip such as `skipIf`. */
export function conditionOf(source: Source, call: Node | undefined): string {
  if (call?.role !== "call") return "";
  return `(${source.textOf(source.itemsOf(call)[0]).slice(0, 500).trim().replaceAll("'", '"')})`;
}

/** The end of the class that each annotation is on. */
export function annotatedClassEnds(source: Source): Map<Node, number> {
  return new Map(
    source.all("class").flatMap((node) => source.annotationsOf(node).map((on) => [on, node.end])),
  );
}

/** The functions of a name that do nothing but answer true. */
export function alwaysTrue(source: Source, name: RegExp): Node[] {
  const saysTrue = (node: Node) => /^(return )?true;?$/i.test(source.codeOf(node));
  return functionsNamed(source, name).filter((node) =>
    source.holdsOnly(node, saysTrue) && /true/i.test(source.codeOf(node.body))
  );
}
