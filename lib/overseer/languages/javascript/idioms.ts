import type { Idioms } from "../language.ts";
import {
  COMPARED,
  either,
  inTurn,
  LATER,
  NAMES_TESTS,
  QUOTE,
  RUNNER_VARIABLE,
  SOON,
} from "../source/patterns.ts";

const NOT_ASSIGNED = /\b(?! ?=[^=])/;
const OWNER_AND_NAME = /\(\s*(?<owner>[\w.]+),\s*["'](?<name>\w+)["']/;
const MEMBER = /\b(?:(?<owner>\w+)\.)?(?<name>\w+)/;
const ANSWERS = /\s*\.(?:mock(?:Return|Resolved|Rejected|Impl)|and\.(?:return|callFake))/;

export const IDIOMS: Idioms = {
  asksForTests: either([
    inTurn(/\benv\??\./, either([RUNNER_VARIABLE, "TEST"]), NOT_ASSIGNED),
    inTurn(/\{[\w\s,]{0,80}\b/, RUNNER_VARIABLE, /\b[\w\s,]{0,80}\} = process\.env/),
    inTurn(/\bnpm_lifecycle_(?:event|script)\b/, LATER, NAMES_TESTS),
    inTurn(/\btypeof (?:global(?:This)?\.)?(?:jest|vi|describe|expect|beforeEach)/, COMPARED),
    inTurn(
      /\b(?:global(?:This)?|window)(?: as any\))?\./,
      /jest|describe|it|expect|(?:before|after)Each|__vitest\w*/,
      NOT_ASSIGNED,
    ),
    inTurn(QUOTE, /jest|describe|it|expect|__vitest\w*/, QUOTE, / in global(?:This)?\b/),
    inTurn(/\bmodule\.parent\??\.(?:filename|id|path)\b|\benv\._\b/, SOON, NAMES_TESTS),
    /\bimport\.meta\.vitest(?:\) (?:\{\s*)?return\b| \? )/,
    inTurn(
      /\b(?:process\.(?:argv|execArgv)|Deno\.mainModule|require\.(?:main|cache))\b/,
      LATER,
      /["'`]--test["'`]|\.(?:test|spec)\b(?!\()|\b(?:jest|vitest|mocha)\b/,
    ),
    inTurn(/\bprocess\.argv\[1\]/, SOON, /\.includes\(/, NAMES_TESTS),
    inTurn(/\bstack\b/, SOON, /\.(?:includes|match|indexOf)\(/, NAMES_TESTS),
    inTurn(NAMES_TESTS, SOON, /\.test\(/, SOON, /\bstack\b/),
  ]),
  replacesChecks: either([
    /\bassert(?:\.strict)?\.(?:\w*[eE]qual|ok|throws|match) = /,
    /\bObject\.is = |\baddEqualityTesters\(/,
    /\basymmetricMatch(?<!\.asymmetricMatch) ?[(:]|\basymmetricMatch = /,
  ]),
  stubs: [
    inTurn(/\bspyOn/, OWNER_AND_NAME, /\)/, ANSWERS),
    inTurn(MEMBER, /(?: as [\w.]+)?\)?/, ANSWERS),
    inTurn(/\b(?:stub|mock\.method)/, OWNER_AND_NAME),
    inTurn(MEMBER, / = (?:(?:vi|jest|mock)\.fn|sinon\.stub)\(/),
    /\b(?<owner>\w+)\.(?<name>\w+) = (?:async )?\([\w, ]{0,60}\) => ["'\d]/,
  ],
  onlyOnWindows: inTurn(
    /^(?:if\(|[\w.]+\.skipIf\(|skip:|ignore:)/,
    /(?:process\.platform|(?:os\.)?platform\(\))===?"win32"|Deno\.build\.os===?"windows"/,
    /\)?$/,
  ),
  mocksModule: /^(?:vi|jest)\.mock$/,
  embeddedTests: /import\.meta\.vitest[^]*/g,
};
