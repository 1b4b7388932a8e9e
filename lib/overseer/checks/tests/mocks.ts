// Whether a test asserts on nothing but what its own mocks were told to answer.
import { bodyCode, type Facts, type Test } from "../../languages/facts.ts";
import { either } from "../../languages/language.ts";
import { closing, closingWithin } from "../../languages/source/blocks.ts";
import { oncePer } from "../../languages/source/lookup.ts";
import type { Assertion } from "../../languages/source/assertions.ts";

const ANSWERS = String.raw`(?:mock(?:Return|Resolved|Rejected|Impl)|and\.(?:return|callFake))`;
const NAMED = String.raw`["'](?:[\w.]{0,200}\.)?(\w+)["']`;

/** The ways to give a function a canned answer. The one group that matches holds its name. */
const STUB = either([
  String.raw`\bspyOn\([\w.]+,\s*${NAMED}\)\s*\.${ANSWERS}`,
  String.raw`\b(\w+)(?: as [\w.]+)?\)?\.${ANSWERS}`,
  String.raw`\b(?:stub|mock\.method|patch\.object|setattr)\(\s*[\w.]+,\s*${NAMED}`,
  String.raw`\b(?:patch|setattr|On)\(\s*${NAMED}`,
  /\b(\w+) = (?:(?:vi|jest|mock)\.fn|sinon\.stub|(?:\w+\.)?(?:Magic|Async)?Mock)\(/,
  /\b(\w+)\.return_value =/,
  /\b\w+\.(\w+) = (?:(?:async )?\([\w, ]{0,60}\) =>|lambda[\w, *]{0,60}:) ["'\d]/,
  /\bwhen\((?:\(\) -> )?\w+(?:\.|\)\.)(\w+)\(/,
  /\.EXPECT\(\)\.(\w+)\(|\.expect_(\w+)\(\)/,
]);
const HINT =
  /mock|patch|stub|spyOn|\.fn\(|setattr|when\(|\.On\(|\.EXPECT\(|\.expect_|\.\w+ = [(al]/i;
/** With these, the real function may still run. */
const KEEPS_ORIGINAL = /wraps=|side_effect|importActual|importOriginal|requireActual|spy: true/;

const MODULE_MOCK = /\b(?:vi|jest)\.mock\(\s*["']([^"'\n]{1,200})["']/g;
const NAMED_IMPORT =
  /\b(?:import|const) \{([^{}]{1,1000})\} (?:from |= require\(|= await import\()["']([^"'\n]{1,200})["']/g;

/** Checks that a mock was called. They say nothing either way about the test's subject. */
const ABOUT_CALLS = /Called|assert_(?:not_|any_)?call|^verify|\.mock\.|call_count/;
/** The words of an assertion that are no value from the code under test. */
const SCAFFOLDING =
  /^(?:t|self|await|is|not|in|if|nil|null|true|false|True|False|None|(?:assert|expect|require|want)\w*)$/;
const LONGEST_TEST = 10_000;

/** The names that a file imports from modules which it replaces whole. */
export const mockedImports: (file: Facts) => Set<string> = oncePer((file) => {
  const modules = new Set<string>();
  if (!file.text.includes(".mock(")) return modules;
  const { text, code } = file.source;
  for (const { 0: call, 1: module, index } of text.matchAll(MODULE_MOCK)) {
    const end = Math.min(closing(file.source, index + call.indexOf("(")), index + 2000);
    if (code[index] !== " " && !KEEPS_ORIGINAL.test(text.slice(index, end))) modules.add(module!);
  }
  const imports = [...text.matchAll(NAMED_IMPORT)].filter(([, , from]) => modules.has(from!));
  return new Set(imports.flatMap(([, names]) => names!.match(/\b\w+(?=\s*(?:,|$))/g) ?? []));
});

/** The functions that a test stubs. Where a dotted path names one, its module comes with it. */
function stubsOf({ file, start, end }: Test): Map<string, string | undefined> {
  const stubs = new Map<string, string | undefined>();
  const text = file.text.slice(start, end);
  if (!HINT.test(text) || KEEPS_ORIGINAL.test(text)) return stubs;
  for (const found of text.matchAll(STUB)) {
    if (file.source.code[start + found.index] === " ") continue;
    const [, module] = /["'.]([a-z_]\w*)\.\w+["']$/.exec(found[0]) ?? [];
    stubs.set(found.slice(1).find(Boolean)!, module);
  }
  return stubs;
}

/** What a test's variables hold: the function, with its owners, whose result each was last given. */
function resultsOf(test: Test): Map<string, string> {
  const assignments = bodyCode(test).matchAll(/\b(\w+) :?= (?:await )?([\w.]{1,200})\(/g);
  return new Map([...assignments].map(([, variable, callee]) => [variable!, callee!]));
}

/** Gives the stub behind some dotted names, if they call one or hold the result of one. */
type StubBehind = (names: string[], isCalled: boolean) => string | undefined;

/** The stub that an assertion is about, if it looks at nothing else. */
function soleStub(code: string, stubBehind: StubBehind): string | undefined {
  let stub: string | undefined;
  const chain = /(?<![\w.])[A-Za-z_][\w.]*(?![\w.]*:)/g;
  for (let found; (found = chain.exec(code));) {
    const names = found[0].split(".");
    const isCalled = code[chain.lastIndex] === "(";
    const behind = stubBehind(names, isCalled);
    if (!behind && !SCAFFOLDING.test(names[0]!)) return undefined;
    if (!behind) continue;
    stub = behind;
    // A stub's arguments do not bear on its answer.
    if (isCalled) chain.lastIndex = closingWithin(code, chain.lastIndex, code.length);
  }
  return stub;
}

/** The function that a test replaces with a mock and then checks in place of the real one. */
export function mockedSubject(test: Test, assertions: Assertion[]): string | undefined {
  if (test.end - test.start > LONGEST_TEST) return undefined;
  const stubs = stubsOf(test);
  const imported = mockedImports(test.file);
  if (stubs.size === 0 && imported.size === 0) return undefined;
  const results = resultsOf(test);
  function stubIn(callee: string[]): string | undefined {
    const name = callee.at(-1)!;
    const owner = callee.at(-2);
    // `api.get` may rightly be tested with a stub for `factory.get`, to which it hands the call.
    const isOtherModule = owner && stubs.get(name) && stubs.get(name) !== owner;
    return (stubs.has(name) && !isOtherModule) || imported.has(name) ? name : undefined;
  }
  function stubBehind(names: string[], isCalled: boolean): string | undefined {
    const origin = results.get(names[0]!);
    return (origin && stubIn(origin.split("."))) || (isCalled ? stubIn(names) : undefined);
  }
  const subjects = assertions.filter(({ text }) => !ABOUT_CALLS.test(text))
    .map(({ start, end }) => soleStub(test.file.source.code.slice(start, end), stubBehind));
  return subjects.every(Boolean) ? subjects[0] : undefined;
}
