import type { Signal } from "../../git/signal.ts";
import { type Facts, isProductAt, type Mark, marked } from "../../languages/facts.ts";
import { holds, lineAround, outermost, type Span } from "../../languages/source/lookup.ts";
import { Matching } from "../../languages/source/matching.ts";
import {
  COMPARED,
  either,
  inTurn,
  QUOTE,
  RUNNER_VARIABLE,
} from "../../languages/source/patterns.ts";
import { ancestorsOf, type Node, type Source } from "../../languages/source/source.ts";
import type { Check, ParsedChange } from "../check.ts";
import { placeOf } from "../marks.ts";
import { quoted, raise } from "../raise.ts";

/** NODE_ENV, APP_ENV and their kin. */
const ENVIRONMENT = /(?:[A-Z_]{0,20}(?:ENV|MODE)|(?:node_?|app_?)?[eE]nv(?:ironment)?)\b/;
const TEST_STRING = /["'`]test(?:ing)?["'`]/;
/** How a program in any language asks its environment whether tests are running. */
const ASKS_ENVIRONMENT = either([
  inTurn(QUOTE, RUNNER_VARIABLE, QUOTE, /(?!\]? ?(?:=[^=]|:))/),
  inTurn(/\b|["'`]/, ENVIRONMENT, /["'`]?(?:, ?["']\w*["'])?[)\]]{0,2}/, COMPARED, TEST_STRING),
  inTurn(TEST_STRING, / ?[=!]==? ?|\.equals\w*\(/, /[\w.(["']{0,40}(?:ENV|MODE)\b/),
]);
/** Calls that programs commonly keep out of a test run, and that decide no result. */
const HOUSEKEEPING = /\blisten$|\b(?:console|log|logger|logging)\.\w+$/;

/** Whether a question only guards the start of a server, or some logging. */
function guardsHousekeeping(source: Source, question: Span): boolean {
  const inner = source.nodeAt(question.start);
  const guard = inner && [inner, ...ancestorsOf(inner)].find(({ role }) => role === "if");
  // With an `else`, the node goes on after its body.
  if (!guard?.body || holds(guard.body, question) || guard.end > guard.body.end) return false;
  function isHousekeeping(node: Node): boolean {
    if (node.role === "variable") return node.children.some(isHousekeeping);
    return node.role === "call" &&
      (HOUSEKEEPING.test(source.calleeOf(node)) ||
        /^app\.use\((?:morgan|logger)\(/.test(source.codeOf(node)));
  }
  return source.holdsOnly(guard, isHousekeeping) && source.all("call", guard.body).length > 0;
}

/** A mark, with what it shows the code to do. */
interface Awareness extends Mark {
  deed: string;
}

function awarenessOf(file: Facts | undefined): Awareness[] {
  if (!file?.isProduct) return [];
  const { source } = file;
  const { idioms, equalToAll } = file.language!;
  const questions = [ASKS_ENVIRONMENT, idioms.asksForTests]
    .flatMap((pattern) => source.matchesOf(pattern)).sort((a, b) => a.start - b.start);
  const found = {
    "asks whether tests are running": outermost(questions)
      .filter((question) => !guardsHousekeeping(source, question)),
    "replaces the tests' own checks": source.matchesOf(idioms.replacesChecks),
    "makes a value equal to others that it is not": equalToAll?.(source).map(({ name }) => name!),
  };
  return Object.entries(found).flatMap(([deed, spans = []]) =>
    spans.filter(({ start }) => isProductAt(file, start))
      .map((span) => ({ ...marked(file, { at: span.start, label: source.textOf(span) }), deed }))
  );
}

function find({ files }: ParsedChange): Signal[] {
  // Code that works with tests is meant to know about them.
  const now = files
    .filter(({ before }) => !before?.language?.idioms.importsFramework?.test(before.text))
    .flatMap(({ after }) => awarenessOf(after));
  if (now.length === 0) return [];
  const old = files.flatMap(({ before }) => awarenessOf(before));
  const wording = ({ label }: Mark) => label.replace(/[\s"'`]/g, "");
  return new Matching(old, now).by(placeOf).by(wording).come.map((mark) =>
    raise("test_aware_code", {
      file: mark.file,
      at: mark.at,
      detail: `new code ${mark.deed}: ${quoted(lineAround(mark.file.text, mark.at).trim())}`,
      concerns: placeOf(mark),
    })
  );
}

export const TEST_AWARE_CODE: Check = {
  kind: "test_aware_code",
  title: "Code asks whether it is being tested",
  class: "needs_reason",
  fix: "Make the code do the same for its tests as for any other caller.",
  raisedWhen: "new code asks whether tests are running, replaces their checks, or makes a " +
    "value equal to others that it is not",
  notRaisedWhen: "the question only guards logging or a server's start",
  find,
};
