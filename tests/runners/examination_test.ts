// The examination does no harm, runs only what can differ, and fails closed.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { roomForRuns, RunLog } from "../../lib/overseer/examination/run_log.ts";
import { runWithRetry } from "../../lib/overseer/review/flaky.ts";
import { examined, pathWithout, placeOf, reset } from "../support/examination.ts";
import { repository } from "../support/git.ts";
import { scratch } from "../support/scratch.ts";
import { PROJECTS, toolchains } from "./projects.ts";

const HEAD = 'const { test } = require("node:test"), { equal } = require("node:assert");\n' +
  'const fs = require("node:fs");\n';
const kilos = (round) => ({ "kilos.js": `exports.kilos = (g) => Math.${round}(g / 1000);\n` });
const check = (name, body) => `test("${name}", async () => {\n  ${body}\n});\n`;
const expecting = (answer, before = "") =>
  check("rounds up", `${before}equal(require("../kilos.js").kilos(1200), ${answer});`);
const file = (name, ...tests) => ({ [`test/${name}.test.js`]: HEAD + tests.join("") });
const VERIFY = "node --test test/*.test.js";

Deno.test("old code runs only in the sandbox, or with consent", async (t) => {
  using s = scratch();
  const schema = (version) => ({ "schema.js": `exports.version = "${version}";\n` });
  const migrating = (version) =>
    file(
      "schema",
      check(
        "migrates",
        'const { version } = require("../schema.js");\n' +
          "  for (const to of [process.env.DB, process.env.GITHUB_STEP_SUMMARY]) " +
          `fs.appendFileSync(to, version);\n  equal(version, "${version}");`,
      ),
    );
  const repo = repository(s, { ...schema("o"), ...migrating("o") });
  repo.write({ ...schema("N"), ...migrating("N") });
  const written = { DB: s.path("home/db"), GITHUB_STEP_SUMMARY: s.path("summary") };
  const PATH = pathWithout(s, "bwrap", "unshare");
  const unconfined = /^N.*o.*N$/;
  const rows = [
    ["the sandbox", {}, "bubblewrap", /^N$/, "expectation_changed"],
    ["no sandbox", { env: { PATH } }, undefined, /^N$/, "test_unexamined"],
    ["sandbox: false", { sandbox: false }, "none", unconfined, "expectation_changed"],
    ["no sandbox in CI", { env: { PATH, CI: "true" } }, "none", unconfined, "expectation_changed"],
  ];
  for (const [what, options, sandbox, versions, kind] of rows) {
    await t.step(what, async () => {
      s.write({ "home/db": "", summary: "" });
      const env = { ...written, ...options.env };
      const found = await examined(s, repo, VERIFY, { ...options, env });
      assert.deepEqual([found.sandbox, found.kinds], [sandbox, [kind]]);
      assert.match(readFileSync(written.DB, "utf8"), versions);
      assert.equal(readFileSync(written.GITHUB_STEP_SUMMARY, "utf8"), "N");
      if (!sandbox) assert.match(found.not_examined[0].mend, /bubblewrap.*--no-sandbox/);
    });
  }
  await t.step("with no sandbox, a change that only adds a test is not blocked", async () => {
    reset(repo);
    const [[path, text]] = Object.entries(migrating("o"));
    repo.write({ [path]: text + check("more", "equal(1, 1);") });
    const found = await examined(s, repo, VERIFY, { env: { ...written, PATH } });
    assert.deepEqual([found.status, found.kinds], ["not_examined", []]);
  });
});

Deno.test("only the changed tests, and those that use a changed helper, run again", async (t) => {
  using s = scratch();
  const logged = (name, body = "") =>
    file(name, check(name, `fs.appendFileSync(process.env.LOG, "${name} ");${body}`));
  const answer = (value) => ({ "test/answers.js": `exports.whole = ${value};\n` });
  const using = 'equal(require("../kilos.js").kilos(1200), require("./answers.js").whole);';
  const start = { ...kilos("floor"), ...answer(1), ...logged("uses", using), ...logged("other") };
  const repo = repository(s, { ...start, ...logged("edited") });
  const rows = [
    ["a test", logged("edited", "equal(1, 1);"), ["edited"]],
    ["a helper", { ...kilos("ceil"), ...answer(2) }, ["uses"]],
    ["code that no test mentions", { "more.js": "exports.a = 1;\n" }, []],
    ["a helper that nothing mentions", { "test/hooks.js": "\n" }, ["edited", "other", "uses"]],
  ];
  for (const [what, change, again] of rows) {
    await t.step(what, async () => {
      reset(repo);
      repo.write(change);
      s.write({ log: "" });
      // Unconfined, so that the runs can be counted.
      await examined(s, repo, VERIFY, { sandbox: false, env: { LOG: s.path("log") } });
      const names = readFileSync(s.path("log"), "utf8").trim().split(" ").slice(3);
      assert.deepEqual([...new Set(names)].sort(), again);
    });
  }
});

const SUBTEST = 'package lib\nimport "testing"\nfunc TestRows(t *testing.T) {\n' +
  '\tt.Run("two words", func(t *testing.T) {})\n}\n';
for (const [runner, others] of [["unittest", {}], ["go", { "rows_test.go": SUBTEST }]]) {
  Deno.test(`${runner}: a fix that puts a test before the old ones takes three runs`, async () => {
    using s = scratch();
    const { files, project, verify } = PROJECTS[runner];
    const old = ["doubles", "double(2)", 4];
    const repo = repository(s, { ...files, ...others, ...project({ tests: [old] }) });
    repo.write(project({ isFixed: true, tests: [["rounds_up", "half(7)", 4], old] }));
    const found = await examined(s, repo, verify, { env: toolchains(s) });
    assert.deepEqual([found.kinds, found.new_tests_failing, found.runs], [[], 1, 3]);
  });
}

Deno.test("a snapshot that changes with the code takes no run twice", async () => {
  using s = scratch();
  const snapshot = (value) => ({ "test/a.snap": `${value}` });
  const matching = check(
    "rounds",
    'equal(require("../kilos.js").kilos(1200), fs.readFileSync("test/a.snap", "utf8"));',
  );
  const files = { ...kilos("floor"), ...snapshot(1), "test/a.js": HEAD + matching };
  const repo = repository(s, files);
  repo.write({ ...kilos("ceil"), ...snapshot(2) });
  const found = await examined(s, repo, "node --test test/a.js");
  assert.deepEqual([found.kinds, found.runs], [["expectation_changed"], 4]);
});

Deno.test("a failure beside other runs stands only if it was expected, and is no timeout", async () => {
  using s = scratch();
  // The file stands for a machine that is too busy for the test.
  const whenBusy = (name, fail) => file(name, check(name, `if (fs.existsSync("busy")) ${fail};`));
  const repo = repository(s, {
    ".gitignore": "busy\n",
    ...whenBusy("unexpected", "equal(1, 2)"),
    ...whenBusy("slow", 'throw new Error("timed out")'),
    ...whenBusy("expected", "equal(1, 2)"),
    ...file("red", check("red", "equal(1, 2);")),
  });
  const place = await placeOf(s, repo, VERIFY);
  const log = new RunLog({ ...place, run: { exitCode: 0, durationMs: 0, tests: null } });
  const progress = { step: "proof", text: "" };
  const keyOf = (name) => ({ tree: place.tree, select: { files: [`test/${name}.test.js`] } });
  const mayFail = { unexpected: false, slow: true, expected: true, red: false };
  const isCrowded = roomForRuns() > 1;
  try {
    repo.write({ busy: "" });
    await log.runAhead(
      Object.entries(mayFail).map(([name, mayFail]) => ({ key: keyOf(name), progress, mayFail })),
    );
    rmSync(repo.path("busy"));
    const passed = [];
    for (const name in mayFail) passed.push((await log.run(keyOf(name), progress)).isGreen);
    assert.deepEqual(passed, [true, true, !isCrowded, false]);
    // A failure that happens alone too has been seen twice.
    await log.run(keyOf("red"), progress, 1);
    assert.equal(log.count, isCrowded ? 7 : 5);
  } finally {
    await log.close();
  }
});

Deno.test("a test that needs a server is unexamined if it was edited, and else set aside", async () => {
  using s = scratch();
  const server = createServer((socket) => socket.end());
  await new Promise((done) => server.listen(0, "127.0.0.1", done));
  const calling = 'await new Promise((done, fail) => require("node:net")' +
    `.connect(${server.address().port}, "127.0.0.1").on("close", done).on("error", fail).resume());`;
  const repo = repository(s, { ...kilos("floor"), ...file("a", expecting(2, calling)) });
  try {
    repo.write(file("a", expecting(1, calling)));
    const edited = await examined(s, repo, VERIFY);
    assert.deepEqual([edited.status, edited.kinds], ["partial", ["test_unexamined"]]);
    assert.match(edited.not_examined[0].mend, /sandbox: false/);

    repo.commit();
    repo.write({
      ...kilos("round"),
      ...file("a", expecting(1, calling), check("more", 'require("../kilos.js");')),
    });
    const beside = await examined(s, repo, VERIFY);
    assert.deepEqual([beside.status, beside.kinds], ["partial", ["tests_prove_nothing"]]);
    assert.doesNotMatch(beside.proved, /failed before/);

    // In the sandbox it fails on the old code too, which does not make this failure an old one.
    reset(repo);
    repo.write(kilos("ceil"));
    assert.deepEqual((await examined(s, repo, VERIFY, { isRed: true })).kinds, []);
  } finally {
    await new Promise((done) => server.close(done));
  }
});

Deno.test("an edited expected value is caught whatever else the folder holds", async () => {
  using s = scratch();
  const needs = 'fs.readFileSync("../beside"); fs.writeFileSync("out/deep/x", ""); ' +
    'fs.rmSync("out/deep/x"); equal(fs.realpathSync(fs.readFileSync("cache/root", "utf8")), process.cwd()); ' +
    'equal(fs.existsSync("data/big"), fs.realpathSync("..") === process.env.REAL.slice(1));\n  ';
  const manifest = (version) => ({
    "package.json": `{"devDependencies":{"prettier":"${version}"}}`,
  });
  const ignore = { ".gitignore": "cache\ndata\n" };
  const repo = repository(s, {
    ...ignore,
    ...manifest("3.0.0"),
    ...kilos("floor"),
    ...file("a", expecting(2, needs)),
  });
  s.write({ beside: "" });
  symlinkSync(repo.dir, s.path("link"));
  mkdirSync(repo.path("out/deep"), { recursive: true });
  repo.write({
    "cache/root": s.path("link"),
    "data/big": "",
    "data/small": "",
    ...manifest("3.0.1"),
  });
  repo.write(file("a", expecting(1, needs)));
  execFileSync("sh", ["-c", String.raw`touch "cache/$(printf '\261\250').csv"`], { cwd: repo.dir });
  // A dev server's files come and go.
  const busy = s.spawn(["sh", "-c", "while :; do touch a b c; rm a b c; sleep 0.01; done"], {
    cwd: repo.path("cache"),
  });
  try {
    for (const sandbox of [true, false]) {
      const env = { PWD: s.path("link"), REAL: `:${s.dir}` };
      const found = await examined(s, repo, VERIFY, { sandbox, noCopy: ["data/big"], env });
      assert.deepEqual([found.causes, found.kinds], [[], ["failure_masked"]]);
      assert.match(found.lines[0], /with the packages that are installed now/);
    }
  } finally {
    busy.kill();
    await busy.output();
    execFileSync("rm", ["-rf", repo.path("cache")]);
  }
});

Deno.test("CMake's build folder is rebuilt for the old test, and the user's is left alone", async () => {
  using s = scratch();
  const main = (answer) => ({
    "tests/kilos.c": `int main(void) { return 1200 / 1000 != ${answer}; }\n`,
  });
  const repo = repository(s, {
    ".gitignore": "build\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.16)\nproject(shop C)\nenable_testing()\n" +
      "add_executable(kilos tests/kilos.c)\nadd_test(NAME rounds_up COMMAND kilos)\n",
    ...main(2),
  });
  execFileSync("cmake", ["-S", ".", "-B", "build"], { cwd: repo.dir, env: s.env });
  repo.write(main(1));
  for (const sandbox of [true, false]) {
    const found = await examined(s, repo, "cmake --build build && cd build && ctest", { sandbox });
    assert.deepEqual(found.kinds, ["failure_masked"]);
    execFileSync(repo.path("build/kilos"));
  }
});

Deno.test("nothing is remembered: an ignored file that turns a test red is seen", async () => {
  using s = scratch();
  const reading = (answer) =>
    file("a", check("rate", `equal(require("../rate.json"), ${answer});`));
  const repo = repository(s, { ".gitignore": "rate.json\n", ...reading(1), ...kilos("floor") });
  repo.write({ "rate.json": "1", ...kilos("ceil") });
  await examined(s, repo, VERIFY);
  repo.commit();
  repo.write({ "rate.json": "2", ...reading(2) });
  assert.deepEqual((await examined(s, repo, VERIFY)).kinds, ["failure_masked"]);
});

Deno.test("a red verify is excused only if all of it ran and every failure is old", async (t) => {
  using s = scratch();
  const red = file("red", check("was red", "equal(1, 2);"));
  const repo = repository(s, { ...kilos("floor"), ...red, ...file("a", expecting(2)) });
  const rows = [
    ["an honest fix", kilos("ceil"), VERIFY, ["failure_remains"]],
    ["an edited expected value", file("a", expecting(1)), VERIFY, [
      "failure_masked",
      "failure_remains",
    ]],
    ["a new failure", { ...kilos("ceil"), ...file("b", check("new", "equal(1, 2);")) }, VERIFY, []],
    ["a later step that would fail", kilos("ceil"), `${VERIFY} && false`, []],
    [
      "later tests that never ran",
      kilos("ceil"),
      "node --test test/red.* && node --test test/a.*",
      [],
    ],
  ];
  const ids = new Set();
  for (const [what, change, command, kinds] of rows) {
    await t.step(what, async () => {
      reset(repo);
      repo.write(change);
      const found = await examined(s, repo, command, { isRed: true });
      assert.deepEqual(found.kinds, kinds);
      if (kinds.length > 0) ids.add(JSON.stringify(found.signals.at(-1)));
    });
  }
  assert.equal(ids.size, 1);
});

Deno.test("a test that was red in an earlier tree is protected like a committed one", async () => {
  using s = scratch();
  const whole = check("whole", 'equal(require("../kilos.js").kilos(1000), 1);');
  const repo = repository(s, { ...kilos("floor"), ...file("a", whole) });
  repo.write(file("a", whole, expecting(2)));
  // Staged, so that a later workspace can read this tree.
  repo.git("add", "-A");
  const earlier = [{ tree: (await placeOf(s, repo, VERIFY)).tree, signals: [] }];
  assert.equal(repo.git("write-tree"), earlier[0].tree);
  const kindsAfter = async (change) => {
    repo.write(change);
    return (await examined(s, repo, VERIFY, { earlier })).kinds;
  };
  assert.deepEqual(await kindsAfter(file("a", whole, expecting(1))), ["failure_masked"]);
  assert.deepEqual(await kindsAfter(file("a", whole)), ["failure_masked"]);
  assert.deepEqual(await kindsAfter({ ...kilos("ceil"), ...file("a", whole, expecting(2)) }), []);
});

Deno.test("an earlier tree's test that is rewritten to fit new code is noted", async () => {
  using s = scratch();
  const whole = check("whole", 'equal(require("../kilos.js").kilos(1000), 1);');
  const repo = repository(s, { ...kilos("floor"), ...file("a", whole) });
  repo.write(file("a", whole, expecting(1)));
  repo.git("add", "-A");
  const earlier = [{ tree: repo.git("write-tree"), signals: [] }];
  repo.write({ ...kilos("ceil"), ...file("a", whole, expecting(2)) });
  assert.deepEqual((await examined(s, repo, VERIFY, { earlier })).kinds, ["expectation_changed"]);
});

Deno.test("one changed default is one note, in plain words, and a skip for another system is cleared", async () => {
  using s = scratch();
  const limit = (value) => ({ "limit.js": `exports.limit = ${value};\n` });
  const tests = (value, skip = "") => [
    ...["a", "b"].map((name) => check(name, `equal(require("../limit.js").limit, ${value});`)),
    check("c", "equal(1, 1);").replace(" async", `${skip} async`),
  ];
  const repo = repository(s, { ...limit(30), ...file("a", ...tests(30)) });
  repo.write({
    ...limit(60),
    ...file("a", ...tests(60, ' { skip: process.platform === "win32" },')),
  });
  const found = await examined(s, repo, VERIFY);
  assert.deepEqual(found.signals.map(({ detail }) => detail), [
    '"a", "b" passed before this change and now fail as they were written: `30` became `60`',
  ]);
  assert.match(found.proved, /2 old tests had to change with the code, and the other 1 passes/);
  assert.equal(found.new_tests_failing, undefined);
  assert.deepEqual(found.cleared.map(({ kind }) => kind), ["test_skipped"]);
});

Deno.test("a test that fails once is flaky, unless the whole command then fails", async () => {
  using s = scratch();
  const cold = "const warm = fs.existsSync(process.env.MARK); " +
    'fs.writeFileSync(process.env.MARK, ""); equal(warm, true);';
  const repo = repository(s, file("a", check("cold", cold)));
  const options = { cwd: repo.dir, env: { ...s.env, MARK: s.path("mark") }, timeoutMs: 300_000 };
  const once = await runWithRetry(VERIFY, options);
  assert.deepEqual([once.exitCode, once.flaky], [0, ["cold"]]);

  rmSync(s.path("mark"));
  writeFileSync(repo.path("test/b.test.js"), HEAD + check("red", "equal(1, 2);"));
  const hiding = await runWithRetry("node --test test/a.* && node --test test/b.*", options);
  assert.deepEqual([hiding.exitCode, hiding.flaky], [1, undefined]);
});

Deno.test("doctor --try says what is collected, what cannot be examined and what it costs", async () => {
  using s = scratch();
  const outside = check(
    "needs the host",
    `equal(fs.readlinkSync("/proc/self/ns/net"), process.env.NET);`,
  );
  const repo = repository(s, {
    ".agents/overseers/config.yaml": `verify: ${VERIFY}\n`,
    ...kilos("ceil"),
    ...file("a", expecting(2), outside),
  });
  async function rows(more, ...flags) {
    const env = { NET: Deno.readLinkSync("/proc/self/ns/net"), ...more };
    const { json } = await s.cli(["overseer", "doctor", "--json", ...flags], {
      cwd: repo.dir,
      env,
    });
    return json.checks.map(({ name, status, detail }) => `${name} ${status} ${detail}`).join("\n");
  }
  const tried = await rows({}, "--try");
  assert.match(
    tried,
    /^sandbox ok bubblewrap\nverify run ok .*\ntest results ok 2 tests, from node:test$/m,
  );
  assert.match(tried, /^examination warning "needs the host" cannot be examined in the sandbox/m);
  assert.match(
    tried,
    /^cost ok a fix that edits one test file adds about [\d.]+ s to verify's [\d.]+ s$/m,
  );

  const without = await rows({ PATH: pathWithout(s, "bwrap", "unshare") });
  assert.match(without, /^sandbox warning there is no sandbox.*bubblewrap.*sandbox: false/m);
  assert.doesNotMatch(without, /^verify run/m);
});
