import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { parseSnapshot } from "../../../lib/overseer/config/snapshot.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

const ROLES = ".agents/overseers/roles";
const PROFILES = ".agents/overseers/profiles";
const reviewer = (keys) => `---\n${keys}\n---\nCheck the migration.\n`;

function repository(files = {}) {
  const s = scratch();
  s.write({ ".git/HEAD": "", "src/file": "", ...files });
  const overseer = (...words) => s.cli(["overseer", ...words]);
  return { ...s, overseer, read: (name) => readFileSync(s.path(name), "utf8") };
}

Deno.test("init writes at the git root a Profile that resolves with only -R and -E", async (t) => {
  using s = repository({ "package.json": '{"scripts": {"test": "node --test"}}' });
  await t.assertSnapshot((await s.overseer("init", "--cwd", "src")).stdout);
  await t.assertSnapshot(s.read(".agents/overseers/config.yaml"));
  assert.equal((await s.overseer("resolve", "--profile", "code-review")).code, 0);
  const resolve = [Deno.execPath(), "run", "-R", "-E", `${ROOT}/cli.ts`, "overseer", "resolve"];
  const text = await s.run([...resolve, "--profile", "quality"]);
  assert.deepEqual([text.code, text.stderr], [0, ""]);
  const { stdout } = await s.run([...resolve, "--profile", "quality", "--json"]);
  const { profile, roles, digest } = parseSnapshot(stdout);
  await t.assertSnapshot(text.stdout.replace(digest, "DIGEST"));
  assert.deepEqual(Object.values(roles).map((role) => role.run_with_model), Array(4).fill(null));
  assert.ok(profile.terminal_review.enabled && profile.scheduling.wake_on_signals);
});

Deno.test("init overwrites nothing, and makes no twin of an id under another name", async () => {
  const own = {
    [`${ROLES}/test-integrity.md`]: "broken, but mine",
    [`${ROLES}/mine.md`]: reviewer("id: scope-drift"),
    [`${PROFILES}/quality.yml`]: "roles: [scope-drift]",
    ".agents/overseers/config.yml": "verify: mine",
  };
  using s = repository(own);
  const statuses = async () => (await s.overseer("init", "--json")).json.files.map((f) => f.status);
  const expected = (
    added,
  ) => [added, added, "kept", "kept", added, "kept", added, added, added, "kept"];
  assert.deepEqual(await statuses(), expected("written"));
  assert.deepEqual(await statuses(), expected("unchanged"));
  for (const [name, text] of Object.entries(own)) assert.equal(s.read(name), text);
  assert.equal((await s.overseer("resolve", "--profile", "quality")).code, 0);
});

Deno.test("init warns in a folder that is in no repository", async () => {
  using s = scratch();
  assert.match((await s.cli(["overseer", "init"])).stdout, /not in a git repository/);
});

Deno.test("init says so when it cannot write", async () => {
  using s = repository({ ".agents": "a file" });
  const { code, stderr } = await s.overseer("init");
  assert.equal(code, 3);
  assert.match(stderr, /^cannot write .*evidence-before-done.md/);
});

Deno.test("profiles lists what can be used and what is invalid", async (t) => {
  using s = repository();
  assert.match((await s.overseer("profiles")).stdout, /overseer init/);
  s.write({
    [`${PROFILES}/fast.yaml`]: 'description: "Quick \\e[31mlook"',
    [`${PROFILES}/slow.yaml`]: "rolls: []\nmax_cost_usd: -1",
    "home/.agent-overseers/profiles/fast.yaml": "description: Hidden",
    "home/.agent-overseers/profiles/base.yaml": "description: 通用",
  });
  for (const flags of [[], ["--json"]]) {
    const { code, stdout } = await s.overseer("profiles", ...flags);
    assert.equal(code, 0);
    await t.assertSnapshot(stdout.replaceAll(s.dir, ""));
  }
});

Deno.test("resolve exits 2 and prints no snapshot for a Profile that cannot be used", async () => {
  using s = repository({ [`${PROFILES}/quality.yaml`]: "roles: [gone]" });
  const cases = [
    [[], /--profile ID is missing/],
    [["--profile", "qualty"], /no Profile "qualty" in .*did you mean "quality"\?/],
    [["--profile", "quality"], /quality.yaml:1: there is no Role "gone"/],
    [["--profile", "quality", "--cwd", "absent"], /there is no folder/],
  ];
  for (const [flags, message] of cases) {
    const { code, stdout, stderr } = await s.overseer("resolve", ...flags);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, message);
  }
  const { json } = await s.overseer("resolve", "--profile", "quality", "--json");
  assert.deepEqual([json.code, json.digest], ["invalid_file", undefined]);
});

Deno.test("imported reviewers resolve, and what was dropped is said", async (t) => {
  const files = {
    "sql.md": reviewer("name: sql\ndescription: Use on: SQL\ntools: Read, Edit\nmodel: haiku"),
    "Docs.agent.md": reviewer("tools: ['search']\nmcp-servers: {db: {env: {KEY: hush-hush}}}"),
  };
  using s = repository({ ...files, [`${PROFILES}/p.yaml`]: "roles: sql, docs" });
  const first = await s.overseer("import", ...Object.keys(files), "--cwd", "src");
  assert.equal(first.code, 0);
  await t.assertSnapshot(first.stdout);
  await t.assertSnapshot(s.read(`${ROLES}/sql.md`));
  assert.doesNotMatch(s.read(`${ROLES}/docs.md`), /hush/);
  const { roles } = (await s.overseer("resolve", "--profile", "p", "--json")).json;
  assert.deepEqual([roles.sql.tools, roles.docs.instructions], [["read"], "Check the migration."]);
  const again = await s.overseer("import", ...Object.keys(files), "--json");
  assert.deepEqual([again.code, again.json.roles[0].status], [0, "unchanged"]);
});

Deno.test("import overwrites nothing, and one bad file does not stop the others", async () => {
  const mine = reviewer("id: other");
  using s = repository({
    [`${ROLES}/taken.md`]: mine,
    "taken.md": reviewer("model: opus"),
    "linked.md": reviewer(""),
    "one.md": reviewer("name: twin"),
    "two.md": reviewer("name: twin\ntools: Read"),
    "good.md": reviewer(""),
  });
  symlinkSync(s.path("elsewhere"), s.path(ROLES, "linked.md"));
  const taken = await s.overseer("import", "taken.md", "linked.md", "one.md", "two.md", "--json");
  assert.equal(taken.code, 1);
  assert.deepEqual(taken.json.roles.map((r) => r.status), ["kept", "kept", "written", "kept"]);
  assert.deepEqual([s.read(`${ROLES}/taken.md`), existsSync(s.path("elsewhere"))], [mine, false]);
  const bad = await s.overseer("import", "absent.md", "good.md");
  assert.deepEqual([bad.code, bad.stderr], [2, "absent.md: no such file\n"]);
  assert.ok(readdirSync(s.path(ROLES)).includes("good.md"));
});
