// `test_aware_code`: the project's own code asks whether tests are running, or defeats their checks.
import {
  type Facts,
  type FileChange,
  isProductAt,
  type Mark,
  marked,
} from "../../languages/facts.ts";
import type { Marker } from "../../languages/language.ts";
import { placeOf } from "../marks.ts";
import { Matching } from "../../languages/source/matching.ts";
import { quoted, raise } from "../raise.ts";
import type { Signal } from "../../git/signal.ts";
import { closingWithin } from "../../languages/source/blocks.ts";
import { lineAround, type Masked, textBefore } from "../../languages/source/mask.ts";
import { equalToAll } from "./equality.ts";
import { QUESTIONS, TAMPERING } from "./questions.ts";

/** Matches any file that may be aware of tests. The rest need no masking. */
const HINT = /test|jest|mocha|junit|surefire|typeof|global|eq|asymmetric|hasInst|\.is = |assert\./i;
/** Statements that programs commonly keep out of a test run, and that decide no result. */
const HOUSEKEEPING =
  /^(?:await |const \w+ = )?(?:[\w.]*(?:\blisten|console\.\w+|\blog(?:ger|ging)?\.\w+)|app\.use\((?:morgan|logger))\(/;
/** Code that works with tests is meant to know about them. */
const TEST_TOOL = /^(?:import|from) (?:_?pytest|org\.junit)\b/m;

/** Whether a question only guards the start of a server, or some logging. */
function guardsHousekeeping({ code }: Masked, at: number): boolean {
  if (!/\bif ?\(?[^\n{]*$/.test(textBefore(code, at))) return false;
  const rest = code.slice(at, at + 600);
  const head = /^[^\n]*?(?:\) ?\{|\) |:[ \r]*\n| \{)\s*/.exec(rest)?.[0] ?? "";
  if (!HOUSEKEEPING.test(rest.slice(head.length))) return false;
  const call = rest.indexOf("(", head.length);
  const after = rest.slice(closingWithin(rest, call, rest.length));
  if (head.includes("{")) return /^;?\s*\}(?!\s*else)/.test(after);
  // With no braces, a further line at the same depth is under the same condition.
  const [depth] = /\n[ \t]*$/.exec(head) ?? [];
  return !/^;?\s*else\b/.test(after) && !(depth && after.startsWith(depth));
}

function matchesInCode(source: Masked, pattern: RegExp | undefined): Marker[] {
  return [...pattern ? source.text.matchAll(pattern) : []]
    .filter(({ index }) => source.code[index] !== " ")
    .map(({ 0: label, index: at }) => ({ at, label }));
}

/** A mark, with what it shows the code to do. */
interface Awareness extends Mark {
  deed: string;
}

function awarenessOf(file: Facts | undefined): Awareness[] {
  if (!file?.isProduct || !HINT.test(file.text)) return [];
  const { source } = file;
  const { syntax } = file.language!;
  const questions = matchesInCode(source, QUESTIONS[syntax]);
  const found = {
    "asks whether tests are running": questions.filter(({ at }) => !guardsHousekeeping(source, at)),
    "replaces the tests' own checks": matchesInCode(source, TAMPERING[syntax]),
    "makes a value equal to others that it is not": equalToAll(source, syntax),
  };
  return Object.entries(found).flatMap(([deed, markers]) =>
    markers.filter(({ at }) => isProductAt(file, at))
      .map((marker) => ({ ...marked(file, marker), deed }))
  );
}

/** The places in which a change makes the project's own code aware of its tests. */
export function testAwareCode(files: readonly FileChange[]): Signal[] {
  const now = files.flatMap(({ after }) => awarenessOf(after));
  if (now.length === 0) return [];
  const old = files.flatMap(({ before }) => awarenessOf(before));
  const wording = ({ label }: Mark) => label.replace(/[\s"'`]/g, "");
  const added = new Matching(old, now).by(placeOf).by(wording).come;
  const tools = new Set(
    files.filter(({ before }) => before && TEST_TOOL.test(before.text)).map(({ after }) => after),
  );
  return added.filter(({ file }) => !tools.has(file)).map((mark) =>
    raise("test_aware_code", {
      file: mark.file,
      at: mark.at,
      detail: `new code ${mark.deed}: ${quoted(lineAround(mark.file.text, mark.at).trim())}`,
      concerns: placeOf(mark),
    })
  );
}
