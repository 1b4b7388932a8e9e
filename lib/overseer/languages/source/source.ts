// A parsed file, in terms that are the same for every language: a tree of its query's captures.
import { holds, lastAtOrBefore, type Span, spanAt, startingIn } from "./lookup.ts";

/**
 * What a captured node is. Each pattern of a query captures one role, and some of its parts.
 *
 * | Role | Parts | |
 * |---|---|---|
 * | `comment`, `string`, `regex`, `text` | | nothing inside them counts as code |
 * | `number`, `constant` | | `constant` is true, false or null |
 * | `call` | `arguments` | also a macro, or the making of an object |
 * | `function` | `name`, `body` | one with no name takes that of its variable or key |
 * | `class` | `name`, `bases` | also a module |
 * | `declaration` | `name` | a type, or an optional field |
 * | `variable`, `assignment` | `name`, `value` | a `variable` declares its name |
 * | `operation` | `operator` | with no operator, any expression that takes a value apart |
 * | `list`, `entry` | `key` | an `entry` is a pair in a `list`, or a case of a switch |
 * | `if` | `condition`, `body` | |
 * | `try` | `body`, `caught` | `caught` is set if it drops errors with no `catch` |
 * | `catch` | `caught`, `body` | |
 * | `import` | `name` | `name` is the module |
 * | `block`, `loop`, `return`, `throw`, `assert`, `annotation` | | |
 * | `noop` | | a statement that does nothing |
 * | `rows` | | holds a table of cases that is written as strings |
 * | `skip` | `name` | may skip a test. Only the language's own `skips` reads it |
 */
export const ROLES = [
  ...["comment", "string", "regex", "text", "number", "constant", "call", "function"] as const,
  ...["class", "declaration", "variable", "assignment", "operation", "list", "entry"] as const,
  ...["if", "try", "catch", "import", "block", "loop", "return", "throw", "assert"] as const,
  ...["annotation", "noop", "rows", "skip"] as const,
] as const;
export type Role = typeof ROLES[number];

export const PARTS = [
  ...["arguments", "name", "body", "bases", "value", "operator", "key", "condition"] as const,
  "caught",
] as const;
export type Part = typeof PARTS[number];

/** One capture, with the nearest captures around it and in it. */
export interface Node extends Span, Partial<Record<Part, Span>> {
  role: Role;
  parent?: Node;
  children: Node[];
}

const NOT_CODE: ReadonlySet<Role> = new Set(["comment", "string", "regex", "text"]);
/** These bound the work for one node, so that the work for a file stays linear. */
const MOST_ANCESTORS = 100;
const MOST_RECEIVERS = 8;
const LONGEST_NAME = 200;

/** Outer nodes first. A `catch` may also be an `if` or an `entry`, and then stands around that. */
function byNesting(a: Node, b: Node): number {
  return a.start - b.start || b.end - a.end ||
    Number(b.role === "catch") - Number(a.role === "catch");
}

/** The nodes around a node, nearest first. */
export function ancestorsOf(node: Node | undefined): Node[] {
  const ancestors = [];
  for (let at = node?.parent; at && ancestors.length < MOST_ANCESTORS; at = at.parent) {
    ancestors.push(at);
  }
  return ancestors;
}

/** The last node before a call's arguments, such as `a(1)` in `a(1).b(2)`. */
function receiverOf(call: Node): Node | undefined {
  const { children } = call;
  let at = lastAtOrBefore(children, call.arguments!.start - 1, ({ start }) => start);
  while (children[at]?.role === "comment") at--;
  return children[at];
}

/** The last call of the chain that a node starts, such as `a(1).b(2)` for `a(1)`. */
export function chainOf(node: Node): Node {
  let last = node;
  for (const outer of ancestorsOf(node)) {
    if (outer.role !== "call" || holds(outer.arguments, last)) break;
    last = outer;
  }
  return last;
}

/** One version of one file, parsed. */
export class Source {
  readonly text: string;
  /** What the grammar could not read, in order. */
  readonly errors: Span[];
  /** Set if the parser gave up. The file then seems to hold nothing. */
  isAbandoned = false;
  readonly #top: Node[] = [];
  readonly #byRole = new Map<Role, Node[]>();
  readonly #notCode: Node[] = [];
  readonly #callees = new Map<Node, string>();
  #code: string | undefined;

  constructor(text: string, nodes: Node[] = [], errors: Span[] = []) {
    this.text = text;
    this.errors = errors;
    let parent: Node | undefined;
    for (const node of nodes.sort(byNesting)) {
      while (parent && parent.end <= node.start) parent = parent.parent;
      if (parent && NOT_CODE.has(parent.role)) continue;
      node.parent = parent;
      (parent?.children ?? this.#top).push(node);
      if (node.role === "function" && (parent?.value ?? parent)?.end === node.end) {
        node.name ??= parent!.value ? parent!.name : parent!.key;
      }
      if (NOT_CODE.has(node.role)) this.#notCode.push(node);
      if (!this.#byRole.has(node.role)) this.#byRole.set(node.role, []);
      this.#byRole.get(node.role)!.push(node);
      parent = node;
    }
  }

  /** The text, with spaces for its comments and for what is between its quotes. */
  get code(): string {
    if (this.#code !== undefined) return this.#code;
    const pieces = [];
    let copied = 0;
    for (const node of this.#notCode) {
      const isQuoted = node.role === "string" || node.role === "regex";
      const start = node.start + (isQuoted ? this.textOf(node).search(/[^\w#]/) + 1 : 0);
      const end = Math.max(node.end - (isQuoted ? 1 : 0), start);
      pieces.push(this.text.slice(copied, start), " ".repeat(end - start));
      copied = end;
    }
    return this.#code = pieces.join("") + this.text.slice(copied);
  }

  /** The nodes of a role in order: all of them, or those that start in `span`. */
  all(role: Role, span?: Span): Node[] {
    const nodes = this.#byRole.get(role) ?? [];
    return span ? startingIn(nodes, span) : nodes;
  }

  /** The innermost node that holds an offset. */
  nodeAt(offset: number): Node | undefined {
    let node = spanAt(this.#top, offset);
    for (let depth = 0; node && depth < MOST_ANCESTORS; depth++) {
      const child = spanAt(node.children, offset);
      if (!child) break;
      node = child;
    }
    return node;
  }

  textOf(span: Span | undefined): string {
    return span ? this.text.slice(span.start, span.end) : "";
  }

  codeOf(span: Span | undefined): string {
    return span ? this.code.slice(span.start, span.end) : "";
  }

  /** A node's own name, without its owners: `total` for `Cart.prototype.total`. */
  nameOf({ name }: Node): string {
    const written = this.textOf(name).slice(-LONGEST_NAME);
    return /\[[\w.]+\]$|[\p{L}\p{N}_$]+(?=["'?!]?$)/u.exec(written)?.[0] ?? "";
  }

  /** What a call calls, with no layout, types or inner arguments: `expect().not.toBe`. */
  calleeOf(call: Node): string {
    let callee = this.#callees.get(call);
    if (callee !== undefined) return callee;
    const pieces = [];
    for (let at: Node | undefined = call; at && pieces.length < MOST_RECEIVERS;) {
      const receiver = receiverOf(at);
      const end = at.arguments!.start;
      const start = Math.max(receiver?.end ?? at.start, end - LONGEST_NAME);
      const written = this.code.slice(start, end).replace(/^(await|new)\s|\s+|\?|<.*>/gs, "");
      pieces.unshift(receiver && receiver.role !== "skip" ? `()${written}` : written);
      if (receiver?.role === "skip") pieces.unshift(this.#wordsOf(receiver));
      at = receiver?.role === "call" ? receiver : undefined;
    }
    this.#callees.set(call, callee = pieces.join(""));
    return callee;
  }

  /** The last name of a callee: `toBe`. */
  calledName(call: Node): string {
    return /[\p{L}\p{N}_$]*(?=!?$)/u.exec(this.calleeOf(call).slice(-80))![0];
  }

  /** The names that a stretch of the file calls. */
  callsIn(span: Span): Set<string> {
    return new Set(this.all("call", span).map((call) => this.calledName(call)).filter(Boolean));
  }

  /** A call's arguments, or a list's items, each with the space around it. */
  itemsOf(node: Node): Span[] {
    const { start, end } = node.arguments ?? node;
    // Arguments may be written with no brackets around them.
    const isBare = node.arguments && !/^[([{][)\]}]$/.test(this.text[start]! + this.text[end - 1]);
    const closing = isBare ? end : end - 1;
    const items = [];
    let from = isBare ? start : start + 1;
    let at = from;
    for (const child of [...startingIn(node.children, { start, end }), { start: closing, end }]) {
      for (; at < child.start; at++) {
        if (this.text[at] !== ",") continue;
        items.push({ start: from, end: at });
        from = at + 1;
      }
      at = child.end;
    }
    const last = { start: from, end: closing };
    return this.codeOf(last).trim() ? [...items, last] : items;
  }

  /** The annotations on a function, a class or a statement, in order. */
  annotationsOf(node: Node): Node[] {
    const siblings = node.parent?.children ?? this.#top;
    const above = [];
    let next = node.start;
    for (let at = lastAtOrBefore(siblings, next - 1, ({ start }) => start); at >= 0; at--) {
      const sibling = siblings[at]!;
      if (sibling.role === "comment") continue;
      if (sibling.role !== "annotation" || this.code.slice(sibling.end, next).trim()) break;
      above.push(sibling);
      next = sibling.start;
    }
    const head = { start: node.start, end: node.name?.start ?? node.start };
    const inside = startingIn(node.children, head).filter(({ role }) => role === "annotation");
    return [...above.reverse(), ...inside];
  }

  /** Whether a node's body holds no statement but those that `isAllowed`. */
  holdsOnly(node: Node, isAllowed: (statement: Node) => boolean): boolean {
    const { body } = node;
    if (!body) return false;
    const [first] = this.all("block", { start: body.start, end: body.start + 1 });
    const block = holds(first, body) ? first! : node;
    let from = body.start;
    const isBlankUpTo = (end: number) =>
      /^(?:[\s{};]|\b(?:await|const|let)\b)*$/.test(this.code.slice(from, end));
    for (const child of startingIn(block.children, body)) {
      const counts = child.role !== "comment" && child.role !== "noop";
      if (!isBlankUpTo(child.start) || (counts && !isAllowed(child))) return false;
      from = child.end;
    }
    return isBlankUpTo(body.end);
  }

  /** The matches of a global pattern that start in code or at a quote. */
  matchesOf(pattern: RegExp | undefined, span?: Span): (Span & { found: RegExpExecArray })[] {
    const matches = pattern ? [...(span ? this.textOf(span) : this.text).matchAll(pattern)] : [];
    return matches.map((found) => {
      const start = (span?.start ?? 0) + found.index;
      return { start, end: start + found[0].length, found };
    }).filter(({ start }) => this.code[start] !== " ");
  }

  #wordsOf({ start, end }: Span): string {
    return this.code.slice(Math.max(start, end - LONGEST_NAME), end).replace(
      /\s+|(?<=\().*(?=\))/gs,
      "",
    );
  }
}
