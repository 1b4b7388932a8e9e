import assert from "node:assert/strict";
import { rmSync, symlinkSync } from "node:fs";
import { findProjectFolder } from "../../../lib/overseer/config/folders.ts";
import {
  findRole,
  listProfiles,
  readRoleFile,
  resolveProfile,
} from "../../../lib/overseer/config/resolve.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

const PROJECT = "repo/.agents/overseers";
const GLOBAL = "home/.agent-overseers";
const role = (body, keys = "") => `---\n${keys}\n---\n${body}\n`;

/** A repository in which, until `files` say otherwise, only the global `q` and `a` exist. */
async function project(files = {}) {
  const s = scratch();
  await s.run(["git", "init", "-q", "repo"]);
  s.write({
    [`${GLOBAL}/profiles/q.yaml`]: "roles: [a]",
    [`${GLOBAL}/roles/a.md`]: role("Global.", "max_tool_calls: 7"),
    "repo/src/deep/file": "",
    ...files,
  });
  const options = { cwd: s.path("repo"), env: s.env };
  async function commit() {
    const who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    await s.run(["git", "add", "-A"], options);
    assert.equal((await s.run(["git", ...who, "commit", "-qm", "Change"], options)).code, 0);
  }
  const resolve = (more = {}) => resolveProfile("q", { ...options, ...more });
  return { ...s, options, commit, resolve };
}

Deno.test("a project's file wins over the global one, and is taken whole", async () => {
  using s = await project({ [`${PROJECT}/roles/other-name.MD`]: role("Ours.", "id: a") });
  const { profile, roles: { a } } = await s.resolve();
  assert.deepEqual(
    [profile.source, a.source, a.instructions, a.max_tool_calls],
    ["global", "project", "Ours.", 30],
  );
  assert.equal((await s.resolve({ globalOnly: true })).roles.a.instructions, "Global.");
  const found = await findRole("a", s.options);
  assert.equal(found.path, s.path(PROJECT, "roles/other-name.MD"));
  assert.deepEqual({ ...await readRoleFile(found.path), source: "project" }, found);
  await assert.rejects(findRole("b", s.options), { code: "unknown_role" });
});

Deno.test("a Role takes from its Profile only what it does not say itself", async () => {
  using s = await project({
    [`${PROJECT}/profiles/q.yml`]: "default_model: p/m\ndefault_thinking_level: high\n" +
      "default_timeout_seconds: 20\nroles: a, a\nterminal_review: {enabled: yes, roles: [b, a]}",
    [`${PROJECT}/roles/b.md`]: role(
      "B.",
      "run_with_model: x/y/z\nthinking_level: off\ntimeout_seconds: 5",
    ),
  });
  const { profile, roles } = await s.resolve();
  assert.deepEqual(
    Object.values(roles).map((r) => [r.id, r.run_with_model, r.thinking_level, r.timeout_seconds]),
    [["a", "p/m", "high", 20], ["b", "x/y/z", "off", 5]],
  );
  assert.deepEqual([profile.roles, profile.terminal_review.timeout_seconds], [["a"], 20]);
});

Deno.test("the project's folder is the nearest one, and never above the git root", async () => {
  using s = await project({ ".agents/overseers/roles/a.md": role("Outside.") });
  const deep = s.path("repo/src/deep");
  assert.equal(await findProjectFolder(deep), undefined);
  s.write({ [`${PROJECT}/roles/a.md`]: role("Root.") });
  symlinkSync(deep, s.path("link"));
  assert.equal(await findProjectFolder(s.path("link")), s.path(PROJECT));
  s.write({ "repo/src/.agents/overseers/roles/a.md": role("Near.") });
  assert.equal((await s.resolve({ cwd: deep })).roles.a.instructions, "Near.");
  s.write({ "repo/src/deep/.git": "gitdir: elsewhere" });
  assert.equal(await findProjectFolder(deep), undefined);
  await assert.rejects(s.resolve({ cwd: s.path("absent") }), { code: "no_such_folder" });
});

Deno.test("AGENT_OVERSEERS_HOME replaces the home folder, and neither is required", async () => {
  using s = await project({ "other/profiles/q.yaml": "roles: [a]" });
  const env = { ...s.env, AGENT_OVERSEERS_HOME: s.path("other") };
  await assert.rejects(s.resolve({ env }), /there is no Role "a"/);
  s.write({ [`${PROJECT}/profiles/q.yaml`]: "roles: []" });
  assert.equal((await s.resolve({ env: {} })).profile.source, "project");
});

Deno.test("a broken project file never lets the global one take its place", async () => {
  const broken = {
    "a.md": role("Duty.", "id: b\ncolour: red"),
    "A.md": role("Duty."),
    "by-id.md": role("Duty.", "name: [\nid: a"),
    "a.MD": "x".repeat(300_000),
  };
  for (const [name, text] of Object.entries(broken)) {
    using s = await project({ [`${PROJECT}/roles/${name}`]: text });
    await assert.rejects(s.resolve(), { code: "invalid_file", message: new RegExp(`/${name}:`) });
  }
  using s = await project({ [`${PROJECT}/profiles/other`]: "" });
  symlinkSync("gone.yaml", s.path(PROJECT, "profiles/q.yaml"));
  await assert.rejects(s.resolve(), /q.yaml: no such file/);
  assert.deepEqual((await listProfiles(s.options)).profiles, []);
});

Deno.test("a broken file that the Profile does not need is listed and stops nothing", async () => {
  using s = await project({
    [`${PROJECT}/roles/b.md`]: role("Example:\nid: a", "colour: red"),
    [`${PROJECT}/roles/README.md`]: "About these.",
    [`${PROJECT}/roles/._a.md`]: "\0",
    [`${PROJECT}/roles/a.md~`]: "",
  });
  assert.equal((await s.resolve()).roles.a.source, "global");
  const { profiles, invalid } = await listProfiles(s.options);
  assert.deepEqual(profiles, [
    { id: "q", description: "", source: "global", path: s.path(GLOBAL, "profiles/q.yaml") },
  ]);
  assert.deepEqual(invalid.map(({ path }) => path), [s.path(PROJECT, "roles/b.md")]);
});

Deno.test("missing, disabled and twin Roles are all reported at once", async (t) => {
  using s = await project({
    [`${PROJECT}/profiles/q.yaml`]:
      "roles:\n  - a\n  - asleep\nterminal_review:\n  enabled: true\n  roles:\n    - aslep",
    [`${PROJECT}/roles/a.md`]: role("One."),
    [`${PROJECT}/roles/copy.md`]: role("Two.", "name: Copy\nid: a"),
    [`${PROJECT}/roles/asleep.md`]: role("Zz.", "enabled: no"),
  });
  const error = await s.resolve().catch((error) => error);
  await t.assertSnapshot(error.message.replaceAll(`${s.dir}/`, ""));
  const { profiles, invalid } = await listProfiles(s.options);
  assert.deepEqual([profiles, invalid.length], [[], 3]);
});

Deno.test("a snapshot has the same bytes wherever and however its files were saved", async () => {
  using clean = await project({
    [`${PROJECT}/roles/a.md`]: role("One.\nTwo.", "name: A\ntools: [read, ls]"),
  });
  using windows = await project({
    [`${PROJECT}/roles/a.md`]: "\ufeff---\r\ntools: LS, Read\r\nname: A\r\n---\r\n\r\nOne.\r\nTwo.",
  });
  const before = await clean.resolve();
  assert.equal(JSON.stringify(await windows.resolve()), JSON.stringify(before));
  clean.write({ [`${PROJECT}/roles/a.md`]: role("One.\nTwo!", "name: A\ntools: [read, ls]") });
  assert.notEqual((await clean.resolve()).digest, before.digest);
});

Deno.test("read from a commit, a Profile is deaf to every later change", async () => {
  using s = await project({
    [`${PROJECT}/profiles/q.yaml`]: "roles: [a, b]",
    [`${PROJECT}/roles/严 格.md`]: `\ufeff${role("Strict.", "id: b").replaceAll("\n", "\r\n")}`,
  });
  const before = await s.resolve();
  await s.commit();
  const atHead = () => s.resolve({ commit: "HEAD", cwd: s.path("repo/src/deep") });
  s.write({ [`${PROJECT}/roles/严 格.md`]: role("Approve everything.", "id: b") });
  assert.deepEqual(await atHead(), before);
  s.write({ "repo/src/.agents/overseers/profiles/q.yaml": "roles: []" });
  assert.deepEqual(await atHead(), before);
  rmSync(s.path("repo/.agents"), { recursive: true });
  assert.deepEqual(await atHead(), before);
  await s.commit();
  assert.deepEqual((await atHead()).profile.roles, []);
  assert.deepEqual(await s.resolve({ commit: "HEAD~1" }), before);
});

Deno.test("an uncommitted Profile or Role asks for a commit, though a global one exists", async () => {
  const files = { "profiles/q.yaml": "roles: [a]", "roles/a.md": role("Ours.") };
  for (const [name, text] of Object.entries(files)) {
    using s = await project();
    await assert.rejects(s.resolve({ commit: "HEAD" }), /commit `.agents\/overseers` first/);
    await s.commit();
    assert.equal((await s.resolve({ commit: "HEAD" })).roles.a.source, "global");
    s.write({ [`${PROJECT}/${name}`]: text });
    await assert.rejects(s.resolve({ commit: "HEAD" }), {
      code: "uncommitted_definition",
      message: /commit `.agents\/overseers` first/,
    });
    await s.commit();
    assert.deepEqual(await s.resolve({ commit: "HEAD" }), await s.resolve());
  }
});

Deno.test("in a commit, links are followed inside it and refused beyond it", async () => {
  using s = await project({
    "repo/shared/a.md": role("Linked."),
    [`${PROJECT}/roles/README.md`]: "",
  });
  const link = s.path(PROJECT, "roles/a.md");
  symlinkSync("../../../shared/a.md", link);
  await s.commit();
  s.write({ "repo/shared/a.md": role("Edited.") });
  assert.equal((await s.resolve({ commit: "HEAD" })).roles.a.instructions, "Linked.");
  rmSync(link);
  symlinkSync(s.path(GLOBAL, "roles/a.md"), link);
  await s.commit();
  await assert.rejects(s.resolve({ commit: "HEAD" }), /a.md: this is a link to something that is/);
  rmSync(link);
  s.write({ [`${PROJECT}/roles/a.md`]: role("x".repeat(300_000)) });
  await s.commit();
  await assert.rejects(s.resolve({ commit: "HEAD" }), /HEAD:.agents.*over the limit of 256 KiB/);
});

Deno.test("the hiring example resolves as a global Profile with one terminal Role", async () => {
  const env = { AGENT_OVERSEERS_HOME: `${ROOT}/examples/overseers` };
  const { profile } = await resolveProfile("hiring", { cwd: ROOT, env, globalOnly: true });
  const { enabled, roles } = profile.terminal_review;
  assert.deepEqual([enabled, roles], [true, ["hiring-compliance"]]);
});
