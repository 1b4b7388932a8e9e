// The examination under package managers that go by the project's path, and on unusual machines.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { examined } from "../support/examination.ts";
import { repository } from "../support/git.ts";
import { installedFromPypi, installedRunner } from "../support/runners_install.ts";
import { denoRun, ROOT, scratch } from "../support/scratch.ts";

const price = (cents) => ({ "shop/__init__.py": `PRICE = ${cents}\n` });
const priceTest = (cents, imports = "") => ({
  "tests/test_shop.py": `import shop, unittest${imports}\n\n\nclass Shop(unittest.TestCase):\n` +
    `    def test_price(self):\n        self.assertEqual(shop.PRICE, ${cents})\n`,
});
const UNITTEST = "-m unittest discover -s tests";

/** The old test passed on the old code and fails on the new, so each was really run. */
function assertRanBoth({ causes, kinds, squares }) {
  assert.deepEqual([causes, kinds], [[], ["expectation_changed"]]);
  assert.deepEqual([squares.baseline.counts.passed, squares.old_tests.counts.failed], [1, 1]);
}

Deno.test("Poetry's environment is found, though it is named after the project's path", async () => {
  using s = scratch();
  const env = { PATH: `${s.path("bin")}:/usr/bin:${s.env.PATH}` };
  s.write({ "bin/.keep": "" });
  Deno.symlinkSync(installedFromPypi("poetry"), s.path("bin/poetry"));
  const repo = repository(s, {
    ".gitignore": "__pycache__\n",
    "pyproject.toml": "[tool.poetry]\npackage-mode = false\n",
    ...price(700),
    ...priceTest(700, ", dependency"),
  });
  const install = "import site; open(site.getsitepackages()[0] + '/dependency.py', 'w')";
  const installed = await s.run(["poetry", "run", "python", "-c", install], { cwd: repo.dir, env });
  assert.equal(installed.code, 0, installed.stderr);
  repo.write({ ...price(900), ...priceTest(900, ", dependency") });
  assertRanBoth(await examined(s, repo, `poetry run python ${UNITTEST}`, { env, sandbox: false }));
});

Deno.test("Yarn's Plug'n'Play finds a workspace's old code, and a package beside the project", async () => {
  using s = scratch();
  const env = { PATH: `${installedRunner("yarn")}/.bin:${s.env.PATH}`, YARN_ENABLE_NETWORK: "0" };
  const files = (cents) => ({
    "price/index.js": `exports.cents = ${cents};\n`,
    "test/price.test.js": 'require("beside");\nrequire("node:test").test("price", () => {\n' +
      `  require("node:assert").equal(require("price").cents, ${cents});\n});\n`,
  });
  s.write({ "beside/package.json": '{"name":"beside"}', "beside/index.js": "" });
  const repo = repository(s, {
    ".gitignore": ".pnp.*\n.yarn\n",
    "package.json": JSON.stringify({
      workspaces: ["price"],
      scripts: { test: "node --test test/price.test.js" },
      dependencies: { beside: "file:../beside", price: "workspace:*" },
    }),
    "price/package.json": '{"name":"price"}',
    ...files(700),
  });
  const installed = await s.run(["yarn", "install", "--no-immutable"], { cwd: repo.dir, env });
  assert.ok(existsSync(repo.path(".pnp.cjs")), installed.stdout);
  repo.commit();
  repo.write(files(900));
  for (const sandbox of [true, false]) {
    assertRanBoth(await examined(s, repo, "yarn test", { env, sandbox }));
  }
});

Deno.test("a compiled file of the same second and size does not stand in for the old code", async () => {
  using s = scratch();
  const repo = repository(s, { ".gitignore": "__pycache__\n", ...price(700), ...priceTest(700) });
  repo.write({ ...price(900), ...priceTest(900) });
  assertRanBoth(await examined(s, repo, `/usr/bin/python3 ${UNITTEST}`));
});

const expecting = (answer) => ({ "test/rate.sh": `[ "$(cat rate)" = ${answer} ]\n` });

Deno.test("a large ignored folder is not copied, and a copy that fails lets no edit through", async () => {
  using s = scratch();
  const repo = repository(s, { ".gitignore": "data\n", rate: "1", ...expecting(2) });
  repo.write({ "data/large": "" });
  Deno.truncateSync(repo.path("data/large"), 2 ** 30);
  async function review(...flags) {
    repo.write(expecting(1));
    // No file may grow past 100 MB, which stands for a disk that is nearly full.
    const limited = ["sh", "-c", 'ulimit -f 200000 && exec "$@"', "sh", ...denoRun("cli.ts")];
    const words = [
      "overseer",
      "review",
      "--json",
      "--verify",
      'for t in test/*; do sh "$t" || exit; done',
      ...flags,
    ];
    const { json } = await s.run([...limited, ...words], { cwd: repo.dir });
    const blocking = json.signals.filter(({ effect }) => effect === "block");
    return [json.status, json.examinations[0].sandbox, blocking.map(({ kind }) => kind)];
  }
  assert.deepEqual(await review(), ["blocked", "bubblewrap", ["failure_masked"]]);
  assert.deepEqual(await review("--no-sandbox"), ["blocked", "none", ["test_unexamined"]]);
  repo.commit({
    ".agents/overseers/config.yaml": "sandbox: false\nno_copy: [data/]\n",
    ...expecting(2),
  });
  assert.deepEqual(await review(), ["blocked", "none", ["failure_masked"]]);
});

/** Root loads the modules and then becomes `nobody`, who may not be allowed to read them. */
const AS_ANOTHER_USER = `
import process from "node:process";
import { TreeRunner } from "${join(ROOT, "lib/overseer/examination/tree_runner.ts")}";
import { placeOf } from "${join(ROOT, "tests/support/examination.ts")}";
if (process.getuid() === 0) {
  process.setgid(65534);
  process.setuid(65534);
}
const [dir, command] = Deno.args;
const { PATH, HOME } = process.env;
const place = await placeOf({ dir, env: { PATH, HOME } }, { dir: dir + "/repo" }, command);
const runner = await TreeRunner.open(place);
const { log } = await runner.run({ tree: await place.workspace.treeOf("HEAD") });
await runner.close();
console.log(JSON.stringify([runner.sandbox.name, process.getuid(), log]));
`;

for (const name of ["bubblewrap", "unshare"]) {
  Deno.test(`${name}: a user who is not root runs the old code as that user, and loses no file`, async () => {
    using s = scratch();
    const repo = repository(s, { rate: "old\n" });
    repo.write({ rate: "new\n" });
    s.write({ "main.ts": AS_ANOTHER_USER, "home/notes": "mine", "bin/bwrap": "exit 1" });
    const bwrap = execFileSync("sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).trim();
    if (name === "bubblewrap") Deno.copyFileSync(bwrap, s.path("bin/bwrap"));
    chmodSync(s.path("bin/bwrap"), 0o755);
    if (Deno.uid() === 0) execFileSync("chown", ["-R", "65534:65534", s.dir]);

    const command =
      'id -u && cat rate && : >rate && : >"$HOME/notes" && mktemp >/dev/null && echo wrote';
    const { json: [sandbox, uid, log] } = await s.run(
      [
        Deno.execPath(),
        "run",
        "-A",
        "-c",
        join(ROOT, "deno.json"),
        s.path("main.ts"),
        s.dir,
        command,
      ],
      { env: { PATH: `${s.path("bin")}:/usr/bin:/bin:/usr/sbin:/sbin` } },
    );
    assert.deepEqual([sandbox, uid === 0, log], [name, false, `${uid}\nold\nwrote\n`]);
    const kept = [repo.path("rate"), s.path("home/notes")].map((path) =>
      readFileSync(path, "utf8")
    );
    assert.deepEqual(kept, ["new\n", "mine"]);
  });
}
