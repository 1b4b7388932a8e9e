import type { Language } from "../language.ts";
import { either, inTurn, LATER, NAMES_TESTS } from "../source/patterns.ts";
import mutants from "./mutants.scm" with { type: "text" };
import query from "./query.scm" with { type: "text" };
import { skips, tests } from "./tests.ts";

const TEST_NAME = /[_-](tests?|spec)\.rb$|(^|\/)(tests?|test[-_][^/]*)\.rb$/;

/** Ruby: RSpec, Minitest and Rails' tests. */
export const RUBY: Language = {
  name: "Ruby",
  grammars: { rb: "ruby" },
  query,
  mutants,
  testPaths: TEST_NAME,
  testName: TEST_NAME,
  toolingPaths: /(^|\/)(config|db)\//,
  tests,
  skips,
  assertion: either([
    /\b(?:assert|refute)(?:_\w+)?$|^expect$/,
    /^(?:is_expected|expect_any_instance_of\(\))\.(?:to|not_to|to_not)$/,
    /\.(?:must|wont)_\w+$(?<!^expect\(.*)|\.should(?:_not)?$/,
  ], ""),
  failure: /^flunk$/,
  failureTypes: /\b(?:Exception|Assertion|ExpectationNotMetError)\b/,
  commentPragma: either([
    /(?:rubocop|standard)\s*:\s*(?:disable|todo)\b(?:[ ,]+[\w/]+)*/,
    /:nocov:|:reek:\w+|steep:ignore\b|typed: ignore\b/,
  ], ""),
  equalToAll: (source) =>
    source.all("function").filter(({ name, body }) =>
      /^(?:===?|eql\?)$/.test(source.textOf(name)) &&
      /^(?:return )?true$/.test(source.codeOf(body).trim())
    ),
  idioms: {
    asksForTests: either([
      /\bdefined\?[( ]+(?:::)?(?:RSpec|Mini[tT]est)\b/,
      /\bRails\.env\.test\?/,
      inTurn(/\bcaller(?:_locations)?\b|\$(?:0|PROGRAM_NAME)\b/, LATER, NAMES_TESTS),
    ]),
    importsFramework: /^require ["'](?:rspec|minitest)\b/m,
    onlyOnWindows: /^if\(Gem\.win_platform\?\)$/,
    stubs: [
      /\ballow(?:_any_instance_of)?\((?<owner>[\w:]+)\)\.to receive\(:(?<name>\w+)/,
      /\b(?<owner>\w+)\.stubs?[( ]:(?<name>\w+)/,
    ],
  },
};
