// Test code that is in no test: which of it asserts, and which of it the tests reach.
import { type Facts, isProductAt, type Test } from "../../languages/facts.ts";
import { type Assertion, helperAssertions } from "../../languages/source/assertions.ts";
import { oncePer, outermost, type Span, spanAt } from "../../languages/source/lookup.ts";
import { isAnnotated } from "../../languages/source/shapes.ts";

/** Names that a runner calls by itself. */
const HOOK = /^(set_?up|tear_?down|before|after|TestMain|pytest_)/i;
/** A name, unless it is a member of something other than the test's own object. */
const MENTION = /(?<![\w.])\w+|(?<=\b(?:self|this|s|suite)\.)\w+/g;

/** A function outside the tests. */
export interface Helper extends Span {
  name: string;
  /** Whether the runner calls it for tests that do not ask for it. */
  isHook: boolean;
}

/** A file's helpers, in order. */
export const helpersOf: (file: Facts) => Helper[] = oncePer((file) => {
  const { source, tests } = file;
  const functions = source.all("function").filter(({ name, start }) =>
    name && !spanAt(tests, start) && !isProductAt(file, start)
  );
  return outermost(functions).map((node) => {
    const name = source.nameOf(node);
    const isHook = HOOK.test(name) || isAnnotated(source, node, /autouse|Before|After/);
    return { name, start: node.start, end: node.end, isHook };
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
