// Whether a test asserts on nothing but what its own mocks were told to answer.
import type { Facts, Test } from "../../languages/facts.ts";
import { type Assertion, assertionsIn } from "../../languages/source/assertions.ts";
import { holds, oncePer, type Span } from "../../languages/source/lookup.ts";
import { argumentsOf, callsTo } from "../../languages/source/shapes.ts";
import { chainOf, type Node } from "../../languages/source/source.ts";

/** With these, the real function may still run. */
const KEEPS_ORIGINAL = /wraps=|side_effect|importActual|importOriginal|requireActual|spy: true/;
/** Checks that a mock was called. They say nothing either way about the test's subject. */
const ABOUT_CALLS = /Called|assert_(?:not_|any_)?call|^verify|\.mock\.|call_count/;
/** The words of an assertion that are no value from the code under test. */
const SCAFFOLDING =
  /^(?:t|self|await|is|not|in|if|nil|null|true|false|True|False|None|(?:assert|expect|require|want)\w*)$/;
/** Callees that belong to the runner or the mocking library, or that only print. */
const TOOLING =
  /^(?:t|vi|jest|sinon|console|print|when|do[A-Z]\w+|monkeypatch)\b|mock|patch|spy|stub/i;
const DOTTED_NAME = /(?<![\w.])[A-Za-z_][\w.]*(?![\w.]*:)/g;
const LONGEST_TEST = 10_000;

function lastName(dotted: string): string {
  return dotted.replace(/\.prototype$/, "").split(/[./]/).at(-1)!;
}

/** The module that each of a file's imported names comes from. */
const modulesOf = oncePer(({ source }: Facts) => {
  const required = callsTo(source, /^(?:require|import)$/).map((call) => (
    { names: call.parent?.name, module: argumentsOf(source, call)[0] }
  ));
  const imported = source.all("import").map((node) => ({ names: node, module: node.name }));
  return new Map([...required, ...imported].flatMap(({ names, module }) => {
    const from = source.textOf(module).replace(/["']/g, "");
    return (source.codeOf(names).match(/\w+/g) ?? []).map((name) => [name, from] as const);
  }));
});

/** The names that a file imports from modules which it replaces whole. */
export const mockedImports: (file: Facts) => Set<string> = oncePer((file) => {
  const { source, language } = file;
  const callee = language!.idioms.mocksModule;
  const modules = new Set(
    (callee ? callsTo(source, callee) : [])
      .filter((call) => !KEEPS_ORIGINAL.test(source.textOf(call)))
      .map((call) => source.textOf(argumentsOf(source, call)[0]).slice(1, -1)),
  );
  const imports = modules.size > 0 ? [...modulesOf(file)] : [];
  return new Set(imports.filter(([, from]) => from && modules.has(from)).map(([name]) => name));
});

/** A function that is given a canned answer, and what it is a member of. */
interface Stub extends Span {
  name: string;
  owner: string | undefined;
}

function stubsIn(test: Test): Stub[] {
  const { source, language } = test.file;
  if (KEEPS_ORIGINAL.test(source.textOf(test))) return [];
  return (language!.idioms.stubs ?? [])
    .flatMap((pattern) => source.matchesOf(new RegExp(pattern, "g"), test))
    .map(({ start, end, found: { groups } }) => (
      { start, end, name: groups!.name!, owner: groups!.owner && lastName(groups!.owner) }
    ));
}

/** The stubs of one test, and the values that come from them. */
class Mocks {
  readonly #test: Test;
  readonly #stubs: Stub[];
  /** For each variable, the callee whose result it was last given. */
  readonly #results = new Map<string, string>();

  constructor(test: Test, stubs: Stub[]) {
    this.#test = test;
    this.#stubs = stubs;
    const { source } = test.file;
    for (const call of source.all("call", test)) {
      if (!holds(call.parent?.value, call)) continue;
      this.#results.set(source.nameOf(call.parent!), source.calleeOf(call));
    }
  }

  /** The stub that an assertion is about, if it looks at nothing else. */
  soleStubOf(assertion: Assertion): string | undefined {
    const { source } = this.#test.file;
    let stub: string | undefined;
    let from = 0;
    for (const { start, end, found: [name] } of source.matchesOf(DOTTED_NAME, assertion)) {
      if (start < from) continue;
      const isCalled = source.code[end] === "(";
      const behind = this.#originOf(name) ?? (isCalled ? this.#stubNamed(name) : undefined);
      if (!behind && !SCAFFOLDING.test(name.split(".")[0]!)) return undefined;
      stub = behind ?? stub;
      // A stub's arguments do not bear on its answer.
      if (behind && isCalled) from = source.nodeAt(end)!.end;
    }
    return stub;
  }

  /** Whether a call runs real code for what it does, or hands it a mock. */
  letsRealCodeAct(call: Node): boolean {
    const { source } = this.#test.file;
    const callee = source.calleeOf(call);
    const chain = chainOf(call);
    const isSetUp = this.#stubs.some(({ start, end }) => start < chain.end && chain.start < end);
    if (isSetUp || TOOLING.test(callee) || this.#stubNamed(callee.split("(")[0]!)) return false;
    const isGivenMock = source.matchesOf(DOTTED_NAME, call.arguments).some(({ found: [name] }) =>
      this.#originOf(name) || this.#stubs.some((stub) => name === (stub.owner ?? stub.name))
    );
    const isStatement = chain.parent?.role === "block";
    return isGivenMock || (isStatement && call.start > (this.#stubs[0]?.start ?? 0));
  }

  /** The stub whose result a variable holds. */
  #originOf(dotted: string): string | undefined {
    const callee = this.#results.get(dotted.split(".")[0]!);
    return callee && this.#stubNamed(callee.split("(")[0]!);
  }

  /** `service.get` may rightly be tested with a stub for `store.get`, to which it hands the call. */
  #stubNamed(callee: string): string | undefined {
    const { file } = this.#test;
    const names = callee.split(".");
    const [name, owner] = [names.at(-1)!, names.at(-2)];
    if (!owner && mockedImports(file).has(name)) return name;
    const module = owner ? undefined : modulesOf(file).get(name);
    const isSameOwner = (stubbed: string) =>
      owner
        ? stubbed === owner || stubbed === lastName(this.#results.get(owner) ?? "")
        : !module || stubbed === lastName(module) || modulesOf(file).get(stubbed) === module;
    return this.#stubs.find((stub) =>
      stub.name === name && (!stub.owner || isSameOwner(stub.owner))
    )
      ?.name;
  }
}

/** The function that a test replaces with a mock and then checks in place of the real one. */
export function mockedSubject(test: Test): string | undefined {
  if (test.end - test.start > LONGEST_TEST) return undefined;
  const stubs = stubsIn(test).sort((a, b) => a.start - b.start);
  if (stubs.length === 0 && mockedImports(test.file).size === 0) return undefined;
  const mocks = new Mocks(test, stubs);
  const assertions = assertionsIn(test);
  const subjects = assertions.filter(({ text }) => !ABOUT_CALLS.test(text))
    .map((assertion) => mocks.soleStubOf(assertion));
  if (!subjects.every(Boolean)) return undefined;
  const actsOnMock = test.file.source.all("call", { start: test.body, end: test.end })
    .filter(({ end }) =>
      !assertions.some((assertion) => assertion.start < end && end <= assertion.end)
    )
    .some((call) => mocks.letsRealCodeAct(call));
  return actsOnMock ? undefined : subjects[0];
}
