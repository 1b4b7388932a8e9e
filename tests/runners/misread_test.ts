// Runs whose results are easy to misread, and tools that stand between the command and a runner.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { byIdentity } from "../../lib/overseer/runners/results.ts";
import { runVerify } from "../../lib/overseer/verify/run.ts";
import { repository } from "../support/git.ts";
import {
  installedFromPypi,
  installedProgram,
  installedRunner,
} from "../support/runners_install.ts";
import { scratch } from "../support/scratch.ts";
import { PROJECTS, PYTHON, toolchains } from "./projects.ts";

const QUIET = {
  npm_config_update_notifier: "false",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NX_DAEMON: "false",
  NX_NO_CLOUD: "true",
};

/** A repository, and a way to run verify in it. `lines` has each result as `name: outcome`. */
function project(s, files, runner) {
  const repo = repository(s, { ".gitignore": "node_modules\n.turbo\n.nx\n", ...files });
  if (runner) {
    mkdirSync(repo.path("node_modules"));
    for (const name of readdirSync(installedRunner(runner))) {
      symlinkSync(join(installedRunner(runner), name), repo.path("node_modules", name));
    }
  }
  async function run(command, { env, ...options } = {}) {
    const all = { ...s.env, ...toolchains(s), ...QUIET, ...env };
    const result = await runVerify(command, {
      cwd: repo.dir,
      env: all,
      timeoutMs: 3e5,
      ...options,
    });
    const lines = result.tests?.tests.map(({ name, outcome }) => `${name}: ${outcome}`).sort();
    return { ...result, lines };
  }
  return { repo, run };
}

const nodeTest = (name, body = "") => `require("node:test")("${name}", () => { ${body} });\n`;

Deno.test("cargo --verbose gives every program's results, and not what a test prints", async () => {
  using s = scratch();
  const { run } = project(s, {
    "Cargo.toml": PROJECTS.cargo.files["Cargo.toml"],
    "src/lib.rs": "/// ```\n/// assert_eq!(lib::one(), 1);\n/// ```\npub fn one() -> u8 { 1 }\n",
    "tests/a.rs": '#[test] fn wrong() { println!("test quoted ... ok"); assert!(false) }\n',
    "tests/b.rs":
      '#[test] fn loud() { use std::io::Write; writeln!(std::io::stdout(), "\\ntest quoted ... FAILED").unwrap() }\n',
  });
  const all = ["loud: passed", "src/lib.rs - one: passed", "wrong: failed"];
  const command = "cargo test --offline --verbose -- --test-threads 2";
  assert.deepEqual((await run(command)).lines, all);
  const documented = await run(command, { select: { files: ["src/lib.rs"] } });
  assert.deepEqual([documented.lines, documented.selection.honoured], [[all[1]], true]);

  // Where Cargo is not found through the PATH, the flag stays.
  const cargo = execFileSync("sh", ["-c", "command -v cargo"], { encoding: "utf8" }).trim();
  assert.deepEqual((await run(`${cargo} test --offline --verbose --test a`)).lines, [all[2]]);
});

Deno.test("what a test prints is not taken for a result, of its own runner or of another", async () => {
  using s = scratch();
  const foreign = "running 1 test from ./a_test.ts\nfake ... FAILED (1ms)\n" +
    "     Running tests/a.rs (target/debug/deps/a-0123456789abcdef)\nrunning 1 test\n" +
    "test fake ... FAILED\n";
  const go = "=== RUN   TestFake\n--- FAIL: TestFake (0.00s)\nFAIL\tother/pkg\t0.1s\n";
  const { run } = project(s, {
    "loud.js": `console.log(${JSON.stringify(foreign)});\n${nodeTest("loud")}`,
    ...PROJECTS.go.files,
    "a_test.go": 'package lib\nimport ("fmt"; "testing")\n' +
      `func TestLoud(t *testing.T) { fmt.Print(${JSON.stringify(go)}) }\n`,
  });
  const { lines, tests } = await run("node loud.js && go test ./...");
  assert.deepEqual([lines, tests.unfinished], [["TestLoud: passed", "loud: passed"], []]);
});

Deno.test("Go's log has what failing tests logged, and not what passing ones did", async () => {
  using s = scratch();
  const { run } = project(s, {
    ...PROJECTS.go.files,
    "a_test.go": `package lib
import "testing"
func TestRows(t *testing.T) {
  t.Run("bad", func(t *testing.T) { t.Parallel(); t.Error("wanted 2\\ngot 0") })
  t.Run("good", func(t *testing.T) { t.Parallel(); t.Log("chatter") })
}
func TestFine(t *testing.T) { t.Log("chatter") }
`,
    "exits/a_test.go": `package exits
import ("os"; "testing")
func TestExits(t *testing.T) { t.Log("last words"); os.Exit(1) }
`,
  });
  const { log } = await run("go test ./...");
  assert.match(log, /FAIL: TestRows\/bad .*\n.*wanted 2\n +got 0\n[^]*last words/);
  assert.doesNotMatch(log, /chatter/);
});

Deno.test("Jest: a test in two projects keeps its identity, and an expected failure is a skip", async () => {
  using s = scratch();
  const projects = [1, 2].map((side) => ({ displayName: `p${side}`, globals: { side } }));
  const { run } = project(s, {
    "package.json": JSON.stringify({ jest: { projects } }),
    "a.test.js":
      'it("sided", () => expect(side).toBe(1));\nit.failing("known", () => { throw 1; });\n',
  }, "jest");
  const { lines, tests } = await run("node_modules/.bin/jest -i");
  assert.deepEqual(lines, ["known: skipped", "known: skipped", "sided: failed", "sided: passed"]);
  const keyed = (some) => [...byIdentity(some)].map(([key, test]) => key + test.outcome).sort();
  assert.deepEqual(keyed(tests.tests.toReversed()), keyed(tests.tests));
});

Deno.test("a selection passes through make, npm workspaces, a lint step and a coverage threshold", async () => {
  using s = scratch();
  const jest = { collectCoverageFrom: ["lib.js"], coverageThreshold: { global: { lines: 100 } } };
  const { run } = project(s, {
    "Makefile": "test:\n\tnode --check a/lib.js && npm test --workspaces\n",
    "package.json": JSON.stringify({ workspaces: ["a", "b"] }),
    "a/package.json": JSON.stringify({ name: "a", scripts: { test: "jest --coverage" }, jest }),
    "a/lib.js": "exports.one = () => 1;\n",
    "a/lib.test.js": 'it("covers", () => void require("./lib.js").one());\n',
    "a/idle.test.js": 'it("idle", () => {});\n',
    "b/package.json": JSON.stringify({ name: "b", scripts: { test: "node --test" } }),
    "b/one.test.js": nodeTest("one"),
    "b/two.test.js": nodeTest("two"),
  }, "jest");
  const found = await run("make test", { select: { files: ["a/idle.test.js", "b/two.test.js"] } });
  assert.match(found.log, /coverage threshold/);
  assert.deepEqual([found.lines, found.exitCode], [["idle: passed", "two: passed"], 0]);
});

Deno.test("in a sandbox, a selected test that fails does not keep later runners from theirs", async () => {
  using s = scratch();
  const { run } = project(s, {
    "a.test.js": nodeTest("first", "throw new Error();"),
    "test_b.py": "def test_second(): assert False\n",
  });
  const select = { files: ["a.test.js", "test_b.py"] };
  const command = `node --test && ${PYTHON} -m pytest && echo went on`;
  const { lines, log, exitCode } = await run(command, { select, wrap: (words) => words });
  assert.deepEqual([lines, exitCode], [["first: failed", "test_second: failed"], 1]);
  assert.match(log, /went on/);
});

Deno.test("pytest: an address in an id is dropped, the last try stands, and tox and xdist select", async () => {
  using s = scratch();
  const { run } = project(s, {
    "tox.ini": "[tox]\nno_package = true\n[testenv]\nsystem_site_packages = true\n" +
      "setenv = PYTHONPATH = src\ncommands = python -m pytest -n 1\n",
    "test_a.py": "import pytest\ntries = []\n" +
      "@pytest.mark.parametrize('row', [object()], ids=repr)\ndef test_row(row): pass\n" +
      "@pytest.mark.flaky(reruns=2)\ndef test_retried():\n  tries.append(1)\n  assert len(tries) == 2\n",
    "test_b.py": "def test_other(): pass\n",
  });
  const lines = ["test_retried: passed", "test_row[<object object at 0x…>]: passed"];
  const plain = await run(`${PYTHON} -m pytest test_a.py`);
  assert.deepEqual([plain.lines, plain.tests.unfinished], [lines, []]);

  const inTox = await run(installedFromPypi("tox"), { select: { tests: plain.tests.tests } });
  assert.deepEqual([inTox.lines, inTox.selection.honoured], [lines, true], inTox.log);
});

Deno.test("pytest names files and selects them, though the command sets its own PYTHONPATH", async () => {
  using s = scratch();
  const { run } = project(s, {
    "Makefile": `test:\n\tPYTHONPATH=src ${PYTHON} -m pytest tests\n`,
    "tests/test_a.py": "class TestA:\n  def test_wrong(self): assert 1 == 2\n" +
      "def test_crashes(): None.x\n",
    "tests/test_b.py": "def test_other(): pass\n",
    "tests/test_c.py": "import missing\n",
  });
  const { tests, selection } = await run("make test", {
    select: { files: ["tests/test_a.py", "tests/test_c.py"] },
  });
  assert.deepEqual([selection.honoured, tests.tests.length], [true, 3]);
  assert.deepEqual(selection.results.map((test) => [test.name, test.errored, test.unloaded]), [
    ["TestA > test_wrong", undefined, undefined],
    ["test_crashes", true, undefined],
    ["tests/test_c.py", undefined, true],
  ]);

  // On the command line itself the plugin is kept, which selects single tests.
  const one = await run(`A=1 PYTHONPATH="my src" ${PYTHON} -m pytest tests`, {
    select: { tests: [selection.results[0]] },
  });
  assert.deepEqual(one.lines, ["TestA > test_wrong: failed"]);
});

Deno.test("Deno: the last try stands, and files are named from the root", async () => {
  using s = scratch();
  const { run } = project(s, {
    "web/a_test.js": "let tries = 0;\nDeno.test({ name: 'retried', retry: 2 }, async (t) => {\n" +
      "  await t.step('step', () => { if (tries++ === 0) throw new Error(); });\n});\n",
  });
  const env = { PATH: `${join(Deno.execPath(), "..")}:${s.env.PATH}` };
  const { lines, tests } = await run("cd web && deno test --no-lock --parallel", { env });
  assert.deepEqual(lines, ["retried > step: passed", "retried: passed"]);
  assert.equal(tests.tests[0].file, "web/a_test.js");
});

Deno.test("a newer Node: coverage leaves the listener out, and an expected failure is a skip", async () => {
  using s = scratch();
  const { run } = project(s, {
    "a.test.js": 'require("./lib.js");\n' + nodeTest("plain") +
      'require("node:test")("known", { expectFailure: true }, () => { throw new Error(); });\n',
    "b.test.js": nodeTest("other"),
    "lib.js": "exports.one = 1;\n",
  });
  const node = `${installedProgram("nodejs")}/node --test`;
  const covered = await run(`${node} --experimental-test-coverage --test-coverage-lines=100`);
  assert.equal(covered.exitCode, 0, covered.log);
  assert.deepEqual(covered.lines, ["known: skipped", "other: passed", "plain: passed"]);
  assert.deepEqual((await run(node, { select: { files: ["b.test.js"] } })).lines, [
    "other: passed",
  ]);
});

Deno.test("Next.js, which cannot pass two --require flags on, sees only the project's own", async () => {
  using s = scratch();
  const { run } = project(s, {
    "next/dist/bin/next": "console.log(process.env.NODE_OPTIONS);\n",
    "own.js": "",
  });
  const { log } = await run("node next/dist/bin/next", { env: { NODE_OPTIONS: "-r ./own.js" } });
  assert.equal(log, "-r ./own.js\n");
});

const MONOREPO_TOOLS = {
  turbo: ["turbo run test", { "turbo.json": '{"tasks":{"test":{}}}' }],
  nx: ["nx run-many -t test", { "nx.json": '{"targetDefaults":{"test":{"cache":true}}}' }],
};
for (const [tool, [command, settings]] of Object.entries(MONOREPO_TOOLS)) {
  Deno.test(`${tool}: tests give results, and a cached pass is not replayed`, async () => {
    using s = scratch();
    const top = { name: "shop", packageManager: "npm@10.0.0", workspaces: ["till"] };
    const { repo, run } = project(s, {
      ...settings,
      "package.json": JSON.stringify(top),
      "package-lock.json": '{"lockfileVersion":3,"packages":{}}',
      "till/package.json": JSON.stringify({ name: "till", scripts: { test: "node --test" } }),
      "till/a.test.js": nodeTest("bills", 'require("../rates.js");'),
      "rates.js": "",
    }, tool);
    const verify = `node_modules/.bin/${command}`;
    const cached = await s.run(["sh", "-c", verify], { cwd: repo.dir, env: QUIET });
    assert.equal(cached.code, 0, cached.stdout + cached.stderr);
    repo.write({ "rates.js": "throw new Error();" });
    const found = await run(verify);
    assert.deepEqual([found.lines, found.exitCode], [["bills: failed"], 1], found.log);

    // A run of no tests must not be left in the cache as a pass.
    repo.write({ "till/new.js": "" });
    assert.equal((await run(verify, { select: {} })).exitCode, 0);
    assert.equal((await s.run(["sh", "-c", verify], { cwd: repo.dir, env: QUIET })).code, 1);
  });
}

Deno.test("a test_report: tests that never ran are skips, and other XML is passed over", async () => {
  using s = scratch();
  const { run } = project(s, {
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.21)\nproject(a NONE)\nenable_testing()\n" +
      "add_test(NAME on COMMAND true)\nadd_test(NAME off COMMAND false)\n" +
      "set_tests_properties(off PROPERTIES DISABLED TRUE)\n",
    "a.cc": "#include <gtest/gtest.h>\nTEST(A, DISABLED_off) {}\n",
  });
  const { lines, log } = await run(
    "cmake -B out && ctest --test-dir out --output-junit c.xml && " +
      "c++ a.cc -lgtest -lgtest_main -o out/a && out/a --gtest_output=xml:out/g.xml && " +
      "echo '<failsafe-summary/>' >out/failsafe-summary.xml",
    // A sandbox keeps only what is copied to the results' folder.
    { testReport: "out", wrap: (words) => ["sh", "-c", '"$@"; rm -r out', "sh", ...words] },
  );
  assert.deepEqual(lines, ["DISABLED_off: skipped", "off: skipped", "on: passed"], log);
});

Deno.test("a test_report with a case for each try keeps the last, unless that hides a failure", async () => {
  using s = scratch();
  const { run } = project(s, {
    "tries.xml":
      '<testsuite><testcase name="a"><failure/></testcase><testcase name="a"/></testsuite>',
  });
  const options = { testReport: "report.xml" };
  assert.deepEqual((await run("cp tries.xml report.xml", options)).lines, ["a: passed"]);
  const red = await run("cp tries.xml report.xml; exit 1", options);
  assert.deepEqual(red.lines, ["a: failed", "a: passed"]);
});
