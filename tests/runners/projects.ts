// One small project for each runner. Each has `half`, which should round up, and `double`.
import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { repository } from "../support/git.ts";
import { installedRunner } from "../support/runners_install.ts";
import { ROOT } from "../support/scratch.ts";
import { MORE_PROJECTS } from "./more_projects.ts";

/** Debian's Python, which is the one that has Debian's pytest. */
export const PYTHON = "/usr/bin/python3";

const expecting = (call, value) => `expect(${call}).toBe(${value});`;
const asserting = (call, value) => `assert.equal(${call}, ${value});`;

function javascript({ verify, header, check, isModule, runner, test = "it", ending = "js" }) {
  const names = "{ double, half }";
  const load = isModule
    ? `import ${names} from "../lib.js";`
    : `const ${names} = require("../lib.js");`;
  const testFile = `test/lib.test.${ending}`;
  const text = (tests) =>
    [
      header,
      load,
      ...tests.map(([name, call, value]) =>
        `${test}("${name}", () => {\n  ${check(call, value)}\n});`
      ),
      "",
    ].join("\n");
  const otherFile = `test/other.test.${ending}`;
  return {
    verify,
    runner,
    testFile,
    otherFile,
    other: `${text([["other", "double(1)", 2], ["crashes", "null.x", 1]])}${
      test === "it" ? "it.skip" : "Deno.test.ignore"
    }("later", () => {});\n`,
    files: {
      "package.json": JSON.stringify({ type: isModule ? "module" : "commonjs" }),
      ".gitignore": "node_modules\n",
    },
    project: ({ isFixed, tests }) => ({
      "lib.js": `const half = (n) => Math.${isFixed ? "ceil" : "floor"}(n / 2);\n` +
        `const double = (n) => n * 2;\n${isModule ? "export" : "module.exports ="} ${names};\n`,
      [testFile]: text(tests),
    }),
    nameOf: (name) => name,
  };
}

const pythonCode = (isFixed) =>
  `def half(n):\n    return (n + ${isFixed ? 1 : 0}) // 2\n\n\ndef double(n):\n    return n * 2\n`;

/**
 * `project` gives the files for fixed or faulty code, and tests as `[name, call, value]`.
 * `other` is a second test file, in which "other" passes, "crashes" does, and "later" is skipped.
 */
export const PROJECTS = {
  "node:test": javascript({
    verify: "node --test",
    header: 'import assert from "node:assert"; import { it } from "node:test";',
    check: asserting,
    isModule: true,
  }),
  jest: javascript({
    verify: "node_modules/.bin/jest",
    header: "",
    check: expecting,
    runner: "jest",
  }),
  vitest: javascript({
    verify: "node_modules/.bin/vitest run",
    header: 'import { expect, it } from "vitest";',
    check: expecting,
    isModule: true,
    runner: "vitest",
  }),
  mocha: javascript({
    verify: "node_modules/.bin/mocha",
    header: 'const assert = require("node:assert");',
    check: asserting,
    runner: "mocha",
  }),
  deno: javascript({
    verify: `${Deno.execPath()} test --no-lock`,
    header: 'import assert from "node:assert";',
    check: asserting,
    isModule: true,
    test: "Deno.test",
  }),
  pytest: {
    verify: `${PYTHON} -m pytest -q`,
    testFile: "tests/test_lib.py",
    otherFile: "tests/test_other.py",
    other: "import pytest\ndef test_other(): pass\ndef test_crashes(): None.x\n" +
      "@pytest.mark.skip\ndef test_later(): pass\n",
    files: { ".gitignore": "__pycache__\n.pytest_cache\n" },
    project: ({ isFixed, tests }) => ({
      "lib.py": pythonCode(isFixed),
      "tests/test_lib.py": "from lib import double, half\n" +
        tests.map(([name, call, value]) =>
          `\n\ndef test_${name}():\n    assert ${call} == ${value}\n`
        ).join(""),
    }),
    nameOf: (name) => `test_${name}`,
  },
  unittest: {
    verify: `${PYTHON} -m unittest`,
    testFile: "test_lib.py",
    otherFile: "test_other.py",
    other: "import unittest\nclass Lib(unittest.TestCase):\n  def test_other(self): pass\n" +
      "  def test_crashes(self): None.x\n  @unittest.skip('')\n  def test_later(self): pass\n",
    files: { ".gitignore": "__pycache__\n" },
    project: ({ isFixed, tests }) => ({
      "lib.py": pythonCode(isFixed),
      "test_lib.py":
        "import unittest\nfrom lib import double, half\n\n\nclass Lib(unittest.TestCase):" +
        tests.map(([name, call, value]) =>
          `\n    def test_${name}(self):\n        self.assertEqual(${call}, ${value})\n`
        ).join(""),
    }),
    nameOf: (name) => `Lib > test_${name}`,
  },
  go: {
    verify: "go test ./...",
    testFile: "lib_test.go",
    otherFile: "other_test.go",
    other: 'package lib\nimport "testing"\nfunc Test_other(t *testing.T) {}\n' +
      "func Test_later(t *testing.T) { t.Skip() }\n" +
      "func Test_crashes(t *testing.T) { var p *int; *p = 1 }\n",
    files: { "go.mod": "module example.com/lib\n\ngo 1.19\n" },
    project: ({ isFixed, tests }) => ({
      "lib.go": `package lib\n\nfunc half(n int) int { return (n + ${isFixed ? 1 : 0}) / 2 }\n\n` +
        "func double(n int) int { return n * 2 }\n",
      "lib_test.go": 'package lib\n\nimport "testing"\n' +
        tests.map(([name, call, value]) =>
          `\nfunc Test_${name}(t *testing.T) {\n\tif got := ${call}; got != ${value} {\n` +
          '\t\tt.Errorf("got %d", got)\n\t}\n}\n'
        ).join(""),
    }),
    nameOf: (name) => `Test_${name}`,
  },
  cargo: {
    verify: "cargo test -q --offline --tests",
    testFile: "src/lib.rs",
    otherFile: "tests/other.rs",
    other: "mod tests {\n#[test] fn other() {}\n#[test] #[ignore] fn later() {}\n" +
      "#[test] fn crashes() { None::<u8>.unwrap(); }\n}\n",
    files: {
      "Cargo.toml": '[package]\nname = "lib"\nversion = "0.1.0"\nedition = "2021"\n',
      ".gitignore": "target\nCargo.lock\n",
    },
    project: ({ isFixed, tests }) => ({
      "src/lib.rs": `pub fn half(n: i32) -> i32 {\n    (n + ${isFixed ? 1 : 0}) / 2\n}\n\n` +
        "pub fn double(n: i32) -> i32 {\n    n * 2\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n" +
        tests.map(([name, call, value]) =>
          `\n    #[test]\n    fn ${name}() {\n        assert_eq!(${call}, ${value});\n    }\n`
        ).join("") + "}\n",
    }),
    nameOf: (name) => `tests > ${name}`,
  },
};

/** The project for a runner. */
export const sampleOf = (name) => PROJECTS[name] ?? MORE_PROJECTS[name];

/** A scratch HOME would hide rustup's toolchains, and make Go compile its library anew. */
export function toolchains(s, name) {
  return {
    RUSTUP_HOME: Deno.env.get("RUSTUP_HOME") ?? join(homedir(), ".rustup"),
    CARGO_HOME: s.path("cargo"),
    GOCACHE: join(ROOT, ".tools/go-cache"),
    // Python would take a file that is edited twice in one second for unchanged.
    PYTHONDONTWRITEBYTECODE: "1",
    ...sampleOf(name)?.env?.(),
  };
}

/** A repository for one runner, with `files` committed and the runner installed. */
export function projectRepository(s, name, files) {
  const { runner, files: settings } = sampleOf(name);
  const repo = repository(s, { ...settings, ...files });
  if (runner) execFileSync("cp", ["-RPp", installedRunner(runner), repo.dir]);
  return repo;
}
