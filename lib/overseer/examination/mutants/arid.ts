// Code whose mutants nobody would write a test for: logging, and the making of messages.
import { holds, type Span } from "../../languages/source/lookup.ts";
import { ancestorsOf, type Node, type Source } from "../../languages/source/source.ts";

const LOGS = new RegExp(
  [
    /(?:^|[^a-z])(?:console|log|logger|logging|slog|tracing|warnings|metrics)(?:\(\))?(?:\.|::|->)[\w.()]+!?$/,
    /^(?:System\.(?:out|err)\.\w+|fmt\.F?Print\w*|process\.std(?:out|err)\.write)$/,
    /^(?:e?print(?:ln|f)?|puts|log|error_log|dbg|debug|trace|info|warn)!?$|\.printStackTrace$/,
  ].map(({ source }) => source).join("|"),
  "i",
);
const MAKES_MESSAGE = /(?:Error|Exception|Errorf|^errors\.New|^panic|\.expect)$/;
const IMPORTS = /^(?:require|import)$/;

/** A string with a space in it is taken for a message. The code that it embeds does not count. */
export function isProse(written: string): boolean {
  return /\s/.test(written.replace(/\{[^}]*\}/g, ""));
}

function isLogging(source: Source, node: Node): boolean {
  return node.role === "call" && LOGS.test(source.calleeOf(node));
}

/** Whether a stretch of code only logs, only decides whether to log, or is part of a message. */
export function isArid(source: Source, span: Span): boolean {
  const inner = source.nodeAt(span.start);
  return [...inner ? [inner] : [], ...ancestorsOf(inner)].some((node) => {
    if (node.role === "string" && !isProse(source.textOf(node))) return false;
    if (["string", "import", "declaration", "annotation", "assert"].includes(node.role)) {
      return holds(node, span);
    }
    if (node.role === "if") {
      const logs = (statement: Node) => isLogging(source, statement);
      const hasOneBranch = node.end === node.body?.end || node.start === node.body?.start;
      // `holdsOnly` passes over `continue`, which does more than log.
      return hasOneBranch && source.holdsOnly(node, logs) &&
        source.all("noop", node.body).length === 0;
    }
    const callee = node.role === "call" && holds(node.arguments, span) ? source.calleeOf(node) : "";
    return MAKES_MESSAGE.test(callee) || IMPORTS.test(callee) || isLogging(source, node);
  });
}
