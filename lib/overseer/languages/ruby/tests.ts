// How RSpec and Minitest declare, group and skip tests.
import type { Marker, TestSpan } from "../language.ts";
import {
  argumentsOf,
  callsTo,
  functionsNamed,
  functionTest,
  markerIn,
  unquoted,
} from "../source/shapes.ts";
import type { Node, Source } from "../source/source.ts";

const TEST = /^(?:[xf]?(?:it|specify|example|scenario)|its|test|should|focus|skip|pending)$/;
const GROUP = /^(?:RSpec\.)?[xf]?(?:describe|context|feature)$/;
const PREFIXED = /(?<=^|^RSpec\.)[xf](?!eature|ocus)\w+$|^(?:focus|skip|pending)$/;
/** RSpec's metadata. A condition belongs to the label, and a reason does not. */
const METADATA =
  /(?<=,\s*)(?::(?:skip|pending|focus)\b|(?:skip|pending|focus|if|unless): (?!false|nil)[^,"'\n]*)/;

/** The block that a call is given. */
function blockOf(call: Node): Node | undefined {
  const last = call.children.at(-1);
  return last?.role === "function" && last.end === call.end ? last : undefined;
}

function declarations(source: Source, callee: RegExp): Node[] {
  return callsTo(source, callee).filter(blockOf);
}

function example(source: Source, call: Node): TestSpan {
  const { start, end } = call;
  const block = blockOf(call)!;
  // `it { is_expected.to be_valid }` has no name but its body.
  if (call.arguments!.start === block.start) {
    const name = source.textOf(block.body).replace(/\s+/g, " ").slice(0, 200);
    return { name, start, body: block.start, end };
  }
  const [first] = argumentsOf(source, call);
  if (first?.role === "string") {
    return { name: unquoted(source, first), start, body: first.end, end };
  }
  const computed = source.itemsOf(call)[0] ?? call.arguments!;
  return { name: source.textOf(computed).trim(), start, body: computed.end, end };
}

export function tests(source: Source): TestSpan[] {
  return [
    ...functionsNamed(source, /^test_/)
      .filter((node) => /^def\s+test_/.test(source.codeOf(node)))
      .map((node) => functionTest(source, node)),
    ...declarations(source, TEST).map((call) => example(source, call)),
  ];
}

/** `xit`, `fdescribe`, and metadata such as `skip: true`. */
function declaredSkips(source: Source, call: Node, isGroup: boolean): Marker[] {
  const prefixed = PREFIXED.exec(source.calleeOf(call))?.[0];
  const markers = prefixed
    ? [{ at: call.start, label: prefixed }]
    : markerIn(source, { start: call.start, end: blockOf(call)!.start }, METADATA);
  return markers.map(({ at, label }) => {
    const isFocus = /^:?f/.test(label);
    return { at, label, isFocus, covers: isGroup && !isFocus ? call.end : undefined };
  });
}

/** `skip` or `pending` as a statement. A variable or another object's method may have that name. */
function skipStatement(source: Source, node: Node): Marker[] {
  const { code } = source;
  const call = node.parent?.role === "call" && node.parent.start === node.start && node.parent;
  const before = code.slice(Math.max(node.start - 200, 0), node.start);
  const after = code.slice(node.end, node.end + 300);
  const startsStatement = /(?:^|[\n;{]|\b(?:do|then))[ \t]*$/.test(before);
  const isValue = /^\s*(?:[=.,[)<>+]|\|\|)/.test(after);
  if (!startsStatement || isValue || (call && blockOf(call))) return [];
  const name = source.textOf(node);
  const assigned = source.all("assignment").some((each) => source.textOf(each.name) === name);
  if (assigned && !call) return [];
  const condition = /^[^\n]*?( (?:if|unless) [^\n]*)/.exec(after)?.[1] ?? "";
  return [{ at: node.start, label: name + condition, isStatement: true }];
}

export function skips(source: Source): Marker[] {
  return [
    ...declarations(source, TEST).flatMap((call) => declaredSkips(source, call, false)),
    ...declarations(source, GROUP).flatMap((call) => declaredSkips(source, call, true)),
    ...source.all("skip").flatMap((node) => skipStatement(source, node)),
  ];
}
