// Test code that is in no test: which of it asserts, and which of it the tests reach.
import type { Facts, Test } from "../../languages/facts.ts";
import { oncePer, type Span, spanAt } from "../../languages/source/lookup.ts";
import { textBefore } from "../../languages/source/mask.ts";
import { type Assertion, helperAssertions } from "../../languages/source/assertions.ts";

const DECLARATION =
  /\b(?:function|def|func(?: \([^)\n]{0,200}\))?|fn|void)\s+(\w+)|\bconst (\w+) = (?:async )?(?:\(|function)/g;
/** Names that a runner calls by itself. */
const HOOK = /^(set_?up|tear_?down|before|after|TestMain|pytest_)/i;
/** A name, unless it is a member of something other than the test's own object. */
const MENTION = /(?<![\w.])\w+|(?<=\b(?:self|this|s|suite)\.)\w+/g;

/** A function outside the tests. It is taken to run until the next function or test. */
export interface Helper extends Span {
  name: string;
  /** Whether the runner calls it for tests that do not ask for it. */
  isHook: boolean;
}

/** A file's helpers, in order. */
export const helpersOf: (file: Facts) => Helper[] = oncePer(({ source: { code }, tests }) => {
  const declared = [...code.matchAll(DECLARATION)];
  let next = 0;
  return declared.flatMap(({ 1: named, 2: bound, index: start }, at) => {
    while (tests[next] && tests[next]!.end <= start) next++;
    const end = Math.min(declared[at + 1]?.index ?? Infinity, tests[next]?.start ?? code.length);
    const name = named ?? bound!;
    const isHook = HOOK.test(name) || textBefore(code, start).includes("autouse");
    return end > start ? { name, start, end, isHook } : [];
  });
});

/** The names of a file's helpers that assert something. */
export function assertingHelpers(file: Facts): string[] {
  return helperAssertions(file).flatMap(({ start }) => spanAt(helpersOf(file), start)?.name ?? []);
}

/** The names that the hooks and some of a file's tests use, directly or through helpers. */
export function namesReached(file: Facts, tests: readonly Test[]): Set<string> {
  const mentions = ({ start, end }: Span) =>
    file.source.code.slice(start, end).match(MENTION) ?? [];
  const helpers = new Map(helpersOf(file).map((helper) => [helper.name, helper]));
  const hooks = helpersOf(file).filter(({ isHook }) => isHook).map(({ name }) => name);
  const names = new Set([...hooks, ...tests.flatMap(mentions)]);
  // The loop also visits the names that it adds.
  for (const name of names) {
    const helper = helpers.get(name);
    for (const other of helper ? mentions(helper) : []) names.add(other);
  }
  return names;
}

/** Those of a file's helper assertions that its tests or hooks reach. */
export function reached(assertions: readonly Assertion[], file: Facts): Assertion[] {
  const names = namesReached(file, file.tests);
  return assertions.filter(({ start }) => {
    const helper = spanAt(helpersOf(file), start);
    return !helper || names.has(helper.name);
  });
}
