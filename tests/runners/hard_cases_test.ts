// Projects in which a careless run of old code would give a wrong answer, or harm the user's files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { runVerify } from "../../lib/overseer/verify/run.ts";
import { examined } from "../support/examination.ts";
import { repository } from "../support/git.ts";
import { denoRun, scratch, until } from "../support/scratch.ts";
import { PROJECTS, PYTHON } from "./projects.ts";

const NO_BYTECODE = { PYTHONDONTWRITEBYTECODE: "1" };
const NODE = PROJECTS["node:test"];
const DOUBLES = ["doubles", "double(2)", 4];
const ROUNDS_UP = ["rounds_up", "half(7)", 4];

const price = (cents) => ({ "src/shop/__init__.py": `PRICE = ${cents}\n` });
const priceTest = (cents) => ({
  "tests/test_shop.py": `import shop\n\n\ndef test_price():\n    assert shop.PRICE == ${cents}\n`,
});

/** The two ways in which installers make an install editable: a path, or an import hook. */
const EDITABLE = {
  path: (source) => ({ "__editable__.shop.pth": `${source}\n` }),
  hook: (source) => ({
    "__editable__.shop.pth": "import __editable___shop_finder\n",
    "__editable___shop_finder.py": `import importlib.util, sys
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if name == "shop":
            return importlib.util.spec_from_file_location(name, "${source}/shop/__init__.py")
sys.meta_path.append(Finder)
`,
  }),
};

/** A repository whose package is installed, editable, in a virtual environment at `venv`. */
function editableProject(s, venv, form) {
  const ignored = { ".gitignore": ".venv\n.pytest_cache\n" };
  const repo = repository(s, { ...ignored, ...price(700), ...priceTest(700) });
  execFileSync(PYTHON, ["-m", "venv", "--without-pip", "--system-site-packages", s.path(venv)]);
  const [version] = readdirSync(s.path(venv, "lib"));
  for (const [name, text] of Object.entries(EDITABLE[form](repo.path("src")))) {
    s.write({ [`${venv}/lib/${version}/site-packages/${name}`]: text });
  }
  return { repo, pytest: `${s.path(venv)}/bin/python -m pytest -q` };
}

for (const [venv, form] of [["repo/.venv", "path"], ["venv", "path"], ["venv", "hook"]]) {
  Deno.test(`an editable install (${form}, in ${venv}) runs the old code`, async () => {
    using s = scratch();
    const { repo, pytest } = editableProject(s, venv, form);
    repo.write({ ...price(900), ...priceTest(900) });
    for (const sandbox of form === "hook" ? [true, false] : [false]) {
      const found = await examined(s, repo, pytest, { env: NO_BYTECODE, sandbox });
      assert.deepEqual([found.status, found.kinds], ["examined", ["expectation_changed"]]);
      assert.match(found.lines[0], /`700` became `900`/);
      assert.equal(found.squares.baseline.exit_code, 0);
    }
  });
}

Deno.test("an editable install that a copy cannot redirect leaves its edited test unexamined", async () => {
  using s = scratch();
  const { repo, pytest } = editableProject(s, "venv", "path");
  repo.write({ ...price(900), ...priceTest(900) });
  const found = await examined(s, repo, `sh -c 'PYTHONPATH=tools ${pytest}'`, {
    env: NO_BYTECODE,
    sandbox: false,
  });
  assert.deepEqual([found.status, found.kinds, found.proved], [
    "not_examined",
    ["test_unexamined"],
    "",
  ]);
  assert.match(found.causes[0], /even when all the code is broken/);
  assert.deepEqual(found.squares.verify.counts, { passed: 1, failed: 0, skipped: 0 });
});

for (const form of ["path", "hook"]) {
  Deno.test(`verify in a worktree runs its code, not the editable install's (${form})`, async () => {
    using s = scratch();
    const { repo, pytest } = editableProject(s, "repo/.venv", form);
    repo.git("worktree", "add", "-q", s.path("task"));
    s.write({ "task/src/shop/__init__.py": "PRICE = 1\n" });
    const options = { cwd: s.path("task"), env: s.env, timeoutMs: 300_000 };
    const { exitCode, tests } = await runVerify(pytest, options);
    assert.equal(exitCode, 1);
    assert.match(tests.tests[0].message, /assert 1 == 700/);
  });
}

for (const form of ["relative", "absolute"]) {
  Deno.test(`a linked workspace package (${form}) is the copy's own`, async () => {
    using s = scratch();
    const files = (cents) => ({
      "packages/price/index.js": `exports.cents = ${cents};\n`,
      "test/price.test.js": 'const assert = require("node:assert");\n' +
        `require("node:test").test("price", () => {\n  assert.equal(require("@shop/price").cents, ${cents});\n});\n`,
    });
    const repo = repository(s, { ".gitignore": "node_modules/\n", ...files(700) });
    const link = repo.path("node_modules/@shop/price");
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(form === "relative" ? "../../packages/price" : repo.path("packages/price"), link);
    repo.write(files(900));
    const found = await examined(s, repo, "node --test", { sandbox: false });
    assert.deepEqual([found.status, found.kinds], ["examined", ["expectation_changed"]]);
  });
}

Deno.test("tests that run an earlier build are not examined", async () => {
  using s = scratch();
  const files = (cents) => ({
    "src/price.js": `exports.cents = ${cents};\n`,
    "test/run.js": `require("node:assert").equal(require("../dist/price.js").cents, ${cents});\n`,
  });
  const repo = repository(s, { ".gitignore": "dist\n", ...files(700) });
  repo.write({ ...files(900), "dist/price.js": "exports.cents = 900;\n" });
  const found = await examined(s, repo, "node test/run.js");
  assert.deepEqual([found.status, found.kinds], ["not_examined", ["test_unexamined"]]);
});

Deno.test("a flaky test is named, and blocks nothing", async () => {
  using s = scratch();
  // It fails in the third and fourth runs: the baseline, and the old tests on the new code.
  const runs = JSON.stringify(s.path("runs"));
  const withFlaky = (state) => {
    const files = NODE.project(state);
    files[NODE.testFile] += `import fs from "node:fs";
it("network", () => {
  fs.appendFileSync(${runs}, "x");
  if ([3, 4].includes(fs.statSync(${runs}).size)) throw new Error("reset");
});\n`;
    return files;
  };
  const repo = repository(s, { ...NODE.files, ...withFlaky({ tests: [DOUBLES] }) });
  repo.write(withFlaky({ isFixed: true, tests: [DOUBLES, ROUNDS_UP] }));
  const found = await examined(s, repo, "node --test", { sandbox: false });
  assert.deepEqual([found.kinds, found.flaky], [[], ["network"]]);
});

Deno.test("kill -9 midway leaves the user's files alone, and the next review clears the copy", async () => {
  using s = scratch();
  const repo = repository(s, {
    ".gitignore": "deps\n",
    "value.sh": "v=1\n",
    "test/check.sh": "true\n",
  });
  const change = { "value.sh": "v=2\n", "test/check.sh": '. ./value.sh; [ "$v" = 2 ]\n' };
  repo.write({ ...change, "deps/log": "" });
  mkdirSync(s.path("tmp"));
  const options = { cwd: repo.dir, env: { TMPDIR: s.path("tmp") } };
  const waitInCopy = `[ ! -L ../home ] || { echo $$ > ${s.path("pid")}; exec sleep 600; }`;
  const review = (verify) => ["overseer", "review", "--json", "--no-sandbox", "--verify", verify];

  const words = [...denoRun("cli.ts"), ...review(`echo ran >> deps/log; ${waitInCopy}`)];
  const killed = s.spawn(words, options);
  const pid = await until(() =>
    existsSync(s.path("pid")) && readFileSync(s.path("pid"), "utf8").trim()
  );
  killed.kill("SIGKILL");
  await killed.output();
  await until(async () => /^\s*(Z|$)/.test((await s.run(["ps", "-o", "stat=", "-p", pid])).stdout));
  for (const [path, text] of Object.entries({ ...change, "deps/log": "ran\n" })) {
    assert.equal(readFileSync(repo.path(path), "utf8"), text);
  }
  assert.ok(readdirSync(s.path("tmp")).some((name) => name.startsWith("countersign-copy")));

  const { json } = await s.cli(review("sh test/check.sh"), options);
  assert.equal(json.examinations[0].status, "examined");
  assert.deepEqual(readdirSync(s.path("tmp")), []);
});
