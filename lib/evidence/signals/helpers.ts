// Test code that is in no test: which of it asserts, and which of it nothing runs.
import { type Assertion, type Facts, helperAssertions } from "./facts.ts";

const DECLARATION =
  /\b(?:function|def|func(?: \([^)\n]*\))?|fn|void)\s+(\w+)|\bconst (\w+) = (?:async )?(?:\(|function)/g;
/** Names that a runner calls by itself. */
const HOOK = /^(set_?up|tear_?down|before|after|TestMain)/i;
/** A name, unless it is a member of something other than the test's own object. */
const MENTION = /(?<![\w.])\w+|(?<=\b(?:self|this|s|suite)\.)\w+/g;

/** A function outside the tests. It is taken to run until the next function or test. */
interface Helper {
  name: string;
  start: number;
  end: number;
}

function helpersIn({ source: { code }, tests }: Facts): Helper[] {
  const declared = [...code.matchAll(DECLARATION)];
  let next = 0;
  return declared.flatMap(({ 1: named, 2: bound, index: start }, at) => {
    while (tests[next] && tests[next]!.end <= start) next++;
    const end = Math.min(declared[at + 1]?.index ?? Infinity, tests[next]?.start ?? code.length);
    return end > start ? { name: named ?? bound!, start, end } : [];
  });
}

/** The helper that holds each of some assertions, which are in order. */
function ownersOf(assertions: readonly Assertion[], helpers: Helper[]): (string | undefined)[] {
  let next = 0;
  return assertions.map(({ at }) => {
    while (helpers[next] && helpers[next]!.end <= at) next++;
    return helpers[next] && helpers[next]!.start <= at ? helpers[next]!.name : undefined;
  });
}

/** The names of a file's helpers that assert something. */
export function assertingHelpers(file: Facts): string[] {
  return ownersOf(helperAssertions(file), helpersIn(file)).filter((name) => name !== undefined);
}

/** Those of a file's helper assertions that its tests or hooks reach. A test turned off has none. */
export function reached(assertions: readonly Assertion[], file: Facts): Assertion[] {
  const helpers = helpersIn(file);
  const mentions = ({ start, end }: { start: number; end: number }): string[] =>
    file.source.code.slice(start, end).match(MENTION) ?? [];
  const uses = new Map(helpers.map((helper) => [helper.name, helper]));
  const hooks = [...uses.keys()].filter((name) => HOOK.test(name));
  const names = new Set([...hooks, ...file.tests.flatMap(mentions)]);
  for (const name of names) {
    for (const other of uses.has(name) ? mentions(uses.get(name)!) : []) names.add(other);
  }
  const owners = ownersOf(assertions, helpers);
  return assertions.filter((_, at) => owners[at] === undefined || names.has(owners[at]));
}
