import type { Signal } from "../../git/signal.ts";
import { type Facts, isProductAt } from "../../languages/facts.ts";
import { Matching } from "../../languages/source/matching.ts";
import { isAnnotated } from "../../languages/source/shapes.ts";
import type { Node, Source } from "../../languages/source/source.ts";
import type { Check, ParsedChange } from "../check.ts";
import { quoted, raise } from "../raise.ts";

const NOT_IMPLEMENTED = /not[ _-]?(?:yet[ _-]?)?implemented|unimplemented|\btodo\b|\bfixme\b/i;
/** A function that others are meant to fill in has no body on purpose. */
const ABSTRACT = /abstract|overload|Protocol\b|\bABC|\.group\b|hookspec/;

function isStub(source: Source, node: Node): boolean {
  const saysSo = (statement: Node) => NOT_IMPLEMENTED.test(source.textOf(statement));
  function doesNothing(statement: Node): boolean {
    if (statement.role === "throw") return saysSo(statement);
    if (statement.role === "call") {
      return /^(?:panic|todo|unimplemented)!?$/.test(source.calleeOf(statement)) &&
        saysSo(statement);
    }
    // A string by itself is the function's documentation.
    return statement.role === "string" ||
      /^return(?: (?:nil|null|None|undefined))?;?$/.test(source.codeOf(statement));
  }
  if (!source.holdsOnly(node, doesNothing)) return false;
  const owner = node.parent?.role === "block" ? node.parent.parent : node.parent;
  if (isAnnotated(source, node, ABSTRACT) || ABSTRACT.test(source.codeOf(owner?.bases))) {
    return false;
  }
  return saysSo(node) || /\bpass\b/.test(source.codeOf(node.body));
}

function stubsIn(file: Facts | undefined): { file: Facts; node: Node; name: string }[] {
  if (!file?.isProduct) return [];
  const { source } = file;
  return source.all("function")
    .filter((node) => node.name && isProductAt(file, node.start) && isStub(source, node))
    .map((node) => ({ file, node, name: source.nameOf(node) }));
}

function find({ files }: ParsedChange): Signal[] {
  const now = files.flatMap(({ after }) => stubsIn(after));
  const old = now.length > 0 ? files.flatMap(({ before }) => stubsIn(before)) : [];
  return new Matching(old, now).by(({ name }) => name).come.map(({ file, node, name }) =>
    raise("stub_added", {
      file,
      at: node.name!.start,
      detail: `the function ${quoted(name)} is only a stub`,
      concerns: file.source.textOf(node),
    })
  );
}

export const STUB_ADDED: Check = {
  kind: "stub_added",
  title: "A function is only a stub",
  class: "note",
  neverBlocks: true,
  fix: "Write the function, or say that the task is not done.",
  raisedWhen: 'a new function has no body but a TODO, a `pass` or a "not implemented"',
  notRaisedWhen: "it is abstract, or part of a protocol",
  find,
};
