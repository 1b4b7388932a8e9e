// Mutants on real toolchains.
import assert from "node:assert/strict";
import { examined } from "../support/examination.ts";
import { scratch } from "../support/scratch.ts";
import { projectRepository, PYTHON, sampleOf, toolchains } from "./projects.ts";

const NODE_TEST = 'import assert from "node:assert"; import { it } from "node:test";\n';
/** `weak` is tested far from its boundary, `strong` on it, and `unused` not at all. */
const functions = (write) =>
  ["weak", "strong", "unused"].map((name) => `${write(name)}\n`).join("");

/** For each language: its runner, its code's path and text, and a test's. The first line is a header. */
const LANGUAGES = {
  JavaScript: ["node:test", {
    "fee.js": `// Fees\n${functions((name) => `export function ${name}(n) { return n >= 10; }`)}`,
    "fee.test.js": `${NODE_TEST}import { strong, weak } from "./fee.js";\n` +
      'it("fees", () => assert(weak(50) && strong(10) && !strong(9)));\n',
  }],
  TypeScript: ["deno", {
    "fee.ts": "// Fees\n" +
      functions((name) => `export function ${name}(n: number): boolean { return n >= 10; }`),
    "fee.test.ts": 'import { strong, weak } from "./fee.ts";\nDeno.test("fees", () => {\n' +
      '  if (!weak(50) || !strong(10) || strong(9)) throw new Error("wrong");\n});\n',
  }],
  Python: ["pytest", {
    "fee.py": `# Fees\n${functions((name) => `def ${name}(n): return n >= 10`)}`,
    "test_fee.py": "from fee import strong, weak\ndef test_fees():\n" +
      "    assert weak(50) and strong(10) and not strong(9)\n",
  }],
  Go: ["go", {
    "fee.go": `package lib\n${functions((name) => `func ${name}(n int) bool { return n >= 10 }`)}`,
    "fee_test.go": 'package lib\nimport "testing"\nfunc TestFees(t *testing.T) {\n' +
      "\tif !weak(50) || !strong(10) || strong(9) { t.Fail() }\n}\n",
  }],
  Rust: ["cargo", {
    "src/lib.rs": `// Fees\n${functions((name) => `pub fn ${name}(n: i32) -> bool { n >= 10 }`)}` +
      "#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n" +
      "    fn fees() { assert!(weak(50) && strong(10) && !strong(9)); }\n}\n",
  }],
  Java: ["maven", {
    "src/main/java/Fee.java": "class Fee {\n" +
      `${functions((name) => `static boolean ${name}(int n) { return n >= 10; }`)}}\n`,
    "src/test/java/FeeTest.java": "public class FeeTest { @org.junit.Test public void fees() {\n" +
      "org.junit.Assert.assertTrue(Fee.weak(50) && Fee.strong(10) && !Fee.strong(9)); } }\n",
  }],
  Ruby: ["rspec", {
    "lib/lib.rb": `# Fees\n${functions((name) => `def ${name}(n); n >= 10; end`)}`,
    "spec/fee_spec.rb": 'RSpec.describe "fee" do\n  it "has fees" do\n' +
      "    expect([weak(50), strong(10), strong(9)]).to eq([true, true, false])\n  end\nend\n",
  }],
};

function mutated(s, repo, verify, { seconds = 300, folder = s.dir, ...options } = {}) {
  const mutation = { budget: { seconds, spentMs: 0 }, folder, covers: () => true };
  return examined(s, repo, verify, { mutation, ...options });
}

const notesOf = ({ lines }) => lines.filter((line) => /^(mutant_survived|line_not_run)/.test(line));
/** The first is the choice of lines. Each of the others is a run, or a mutant and its stop. */
const mutantSteps = ({ steps }) => steps.filter((step) => step === "mutant").length;
const counts = (some) => ({
  noticed: 0,
  survived: 0,
  not_run: 0,
  no_result: 0,
  untried: 0,
  ...some,
});

for (const [language, [runner, files]] of Object.entries(LANGUAGES)) {
  Deno.test(`${language}: a weakly tested line is named, and a well tested one is not`, async () => {
    using s = scratch();
    const repo = projectRepository(s, runner, {});
    repo.write(files);
    const [[path, text]] = Object.entries(files);
    const [, weak, , unused] = text.split("\n");
    const found = await mutated(s, repo, sampleOf(runner).verify, { env: toolchains(s, runner) });
    assert.deepEqual([found.causes, notesOf(found)], [[], [
      `mutant_survived ${path}:2 no test fails when \`${weak}\` becomes \`${
        weak.replace(">=", ">")
      }\``,
      `line_not_run ${path}:4 no test runs \`${unused}\``,
    ]]);
    assert.deepEqual(found.mutants, counts({ noticed: 1, survived: 1, not_run: 1 }));
  });
}

const UNITTEST = `${PYTHON} -B -m unittest`;
const unitTest = (imports, check) =>
  `import unittest\n${imports}\nclass T(unittest.TestCase):\n    def test_it(self):\n        assert ${check}\n`;

Deno.test("a far test counts, unrun lines are one note, and what has not changed is not run again", async () => {
  using s = scratch();
  const repo = projectRepository(s, "unittest", {
    "shop.py": "def is_free(n):\n    import fee\n    return fee.far(n)\n",
    "fee.py": "def far(n):\n    return n > 9\n",
    "test_shop.py": unitTest("import shop", "shop.is_free(10) and not shop.is_free(9)"),
  });
  repo.write({
    "fee.py": "def far(n):\n    return n >= 10\ndef near(n):\n    return n * 2\n" +
      "def unused(rows):\n    rows.clear()\n    rows.append(1)\n    return rows\n",
    "test_fee.py": unitTest("import fee", "fee.near(2) == 4"),
  });
  const first = await mutated(s, repo, UNITTEST);
  assert.deepEqual(notesOf(first), [
    "line_not_run fee.py:6 no test runs `rows.clear()`, or what follows it up to line 8",
  ]);
  assert.match(first.proved, /Tests notice 2 of 5 broken lines\.$/);

  // The test of `near` stays, and the one of `far` no longer holds the boundary.
  repo.write({ "test_shop.py": unitTest("import shop", "shop.is_free(50)") });
  const second = await mutated(s, repo, UNITTEST);
  assert.deepEqual(second.mutants, counts({ noticed: 1, survived: 1, not_run: 3 }));
  const third = await mutated(s, repo, UNITTEST);
  assert.deepEqual([notesOf(third), mutantSteps(third)], [notesOf(second), 1]);
});

Deno.test("a mutant that hangs is noticed, and lines past the time limit are counted", async () => {
  using s = scratch();
  const repo = projectRepository(s, "unittest", {});
  repo.write({
    "wait.py": "import time\ndef wait(n):\n    _ = time.sleep(n - 600)\n",
    "test_wait.py": unitTest("import wait", "wait.wait(600) is None"),
  });
  const cut = await mutated(s, repo, UNITTEST, { seconds: 1 });
  assert.deepEqual([cut.status, cut.mutants], ["partial", counts({ untried: 1 })]);
  assert.deepEqual(cut.causes, ["1 changed line got no mutant within 1 second"]);
  assert.deepEqual((await mutated(s, repo, UNITTEST)).mutants, counts({ noticed: 1 }));
});

Deno.test("a mutant that does not compile is no result", async () => {
  using s = scratch();
  const repo = projectRepository(s, "go", {});
  repo.write({
    "fee.go": "package lib\nfunc same(n int) int {\n\tm := n\n\treturn m\n}\n",
    "fee_test.go": 'package lib\nimport "testing"\nfunc TestSame(t *testing.T) { same(1) }\n',
  });
  const found = await mutated(s, repo, "go test ./...", { env: toolchains(s, "go") });
  assert.deepEqual([notesOf(found), found.mutants], [[], counts({ no_result: 1 })]);
});

/** A project under a runner that takes batches, with a test file for each `name: body`. */
function scriptProject(s, runner, code, tests, committed = {}) {
  const isModule = runner === "vitest";
  const names = `{ ${code.match(/(?<=^function )\w+/gm).join(", ")} }`;
  const head = isModule
    ? 'import { expect, it } from "vitest"; import * as fee from "./fee.js";'
    : 'const fee = require("./fee.js");';
  const filesOf = (bodies) =>
    Object.fromEntries(
      Object.entries(bodies).map(([name, body]) => [
        `${name}.test.js`,
        `${head}\nit("${name}", () => { ${body} });\n`,
      ]),
    );
  const repo = projectRepository(s, runner, filesOf(committed));
  const exports = `${isModule ? "export" : "module.exports ="} ${names};\n`;
  repo.write({ "fee.js": `${code}\n${exports}`, ...filesOf(tests) });
  return repo;
}

for (const runner of ["vitest", "jest"]) {
  Deno.test(`${runner}: one run tries every mutant and ends endless loops, and one confirms`, async () => {
    using s = scratch();
    const code = `const CODE = /^a/;
function isCode(text) { return CODE.test(text); }
function isOpen(a, b) { return a && b; }
function drain(n) {
  while (n !== 0) n -= 1;
  return n;
}
function unused(rows) {
  rows.clear();
}`;
    const repo = scriptProject(s, runner, code, {
      fee: 'expect([fee.isCode("a"), fee.isOpen(true, false), fee.drain(2)])' +
        ".toEqual([true, false, 0]);",
    });
    const found = await mutated(s, repo, sampleOf(runner).verify);
    assert.deepEqual(notesOf(found).map((note) => note.replace(/ no test .* becomes/, "")), [
      "mutant_survived fee.js:1 `const CODE = /a/;`",
      "mutant_survived fee.js:3 `function isOpen(a, b) { return true && b; }`",
      "line_not_run fee.js:9 no test runs `rows.clear();`",
    ]);
    assert.deepEqual(found.mutants, counts({ noticed: 3, survived: 2, not_run: 1 }));
    assert.equal(mutantSteps(found), 3);
  });
}

Deno.test("a mutant that a batch passes and a far test notices is not named", async () => {
  using s = scratch();
  const code = "function isFree(n) { return n >= 10; }\nfunction isBig(n) { return n >= 99; }";
  const near =
    "expect([fee.isFree(50), fee.isFree(9), fee.isBig(500)]).toEqual([true, false, true]);";
  const far = "expect(Object.values(fee).filter((is) => is(10))).toHaveLength(1);";
  const repo = scriptProject(s, "jest", code, { fee: near }, { shop: far });
  const found = await mutated(s, repo, sampleOf("jest").verify);
  assert.deepEqual(notesOf(found).map((note) => note.split(" ")[1]), ["fee.js:2"]);
  assert.deepEqual(found.mutants, counts({ noticed: 1, survived: 1 }));
});

Deno.test("tests that cannot be repeated in one process get a run for each mutant", async () => {
  using s = scratch();
  const repo = scriptProject(s, "jest", "function isFree(n) { return n >= 10; }", {
    fee: "expect(globalThis.hasRun).toBe(undefined); globalThis.hasRun = fee.isFree(50);",
  });
  const found = await mutated(s, repo, sampleOf("jest").verify);
  assert.deepEqual(found.mutants, counts({ survived: 1 }));
});
