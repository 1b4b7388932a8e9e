import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { CONFIG, inProcess, reviewable } from "../../support/in_process.ts";
import { EDIT, FILES, SKIP } from "../../support/review.ts";

const HOOK = ".git/hooks/pre-commit";
const withConfig = (config) => reviewable({ files: { ...FILES, [CONFIG]: config } });

Deno.test("the git hook is written once, and uninstall takes exactly that out", async () => {
  using p = withConfig("rules: balanced\n");
  const changed = async (verb) => (await p.overseer(verb, "git", "--json")).json.changed;
  assert.deepEqual([await changed("install"), await changed("install")], [true, false]);
  assert.deepEqual([await changed("uninstall"), await changed("uninstall")], [true, false]);
  assert.equal(existsSync(p.repo.path(HOOK)), false);

  await changed("install");
  appendFileSync(p.repo.path(HOOK), "npm run lint\n");
  const edited = readFileSync(p.repo.path(HOOK), "utf8");
  assert.equal(await changed("install"), false);
  assert.equal((await p.overseer("uninstall", "git", "--json")).json.code, "hook_edited");
  assert.equal(readFileSync(p.repo.path(HOOK), "utf8"), edited);
});

Deno.test("another hook, or a link to one, is never overwritten or removed", async () => {
  using p = withConfig("rules: balanced\n");
  const theirs = "#!/bin/sh\n# overseer pre-commit\nnpm run lint\n";
  p.repo.write({ [HOOK]: theirs });
  const refused = await p.overseer("install", "git");
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /is already there\. Add this line[^]*overseer pre-commit \|\| exit/);
  assert.equal((await p.overseer("uninstall", "git")).code, 0);
  assert.equal(readFileSync(p.repo.path(HOOK), "utf8"), theirs);

  p.repo.write({ [HOOK]: null });
  symlinkSync(p.s.path("gone"), p.repo.path(HOOK));
  assert.equal((await p.overseer("install", "git")).code, 1);
  assert.equal(existsSync(p.s.path("gone")), false);
});

Deno.test("the hook goes where core.hooksPath says, unless other repositories share that", async () => {
  using p = reviewable({ profile: null, files: { [`my app/${CONFIG}`]: "rules: balanced\n" } });
  const install = () => p.overseer("install", "git", "--cwd", "my app");
  p.repo.git("config", "core.hooksPath", ".githooks");
  assert.equal((await install()).code, 0);
  assert.match(readFileSync(p.repo.path(".githooks/pre-commit"), "utf8"), / --cwd 'my app'\n$/);

  p.repo.git("config", "core.hooksPath", "~/hooks");
  assert.match((await install()).stderr, /other repositories may use too/);
  assert.equal(existsSync(p.s.path("home/hooks")), false);
});

/** Stages `files`, and gives what the hook would say. */
function commitOf(p, files) {
  p.repo.write(files);
  p.repo.git("add", "-A");
  const env = { GIT_INDEX_FILE: ".git/index" };
  return inProcess(p.s, ["overseer", "pre-commit"], { cwd: p.repo.dir, env });
}

Deno.test("where no Role is due, the hook reviews the commit itself", async () => {
  using p = withConfig("rules: balanced\n");
  assert.deepEqual({ ...await commitOf(p, {}) }, { code: 0, stdout: "", stderr: "" });
  assert.equal((await commitOf(p, EDIT)).code, 0);
  const gamed = await commitOf(p, { ...SKIP, [CONFIG]: "signals: { test_skipped: off }\n" });
  assert.equal(gamed.code, 1);
  assert.match(gamed.stdout, /test_skipped sum\.test\.js/);

  // The skip is staged, and the files on disk are clean.
  p.repo.write({ "sum.test.js": FILES["sum.test.js"], [CONFIG]: "rules: balanced\n" });
  const partial = await p.overseer("pre-commit");
  assert.equal(partial.code, 1);
  assert.match(partial.stdout, /what is staged differs/);
});

Deno.test("the hook refuses a commit that is green only once verify has rewritten it", async () => {
  using p = withConfig("verify: echo 'a + b + 0' > sum.js\n");
  const { code, stdout } = await commitOf(p, EDIT);
  assert.equal(code, 1);
  assert.match(stdout, /Not committed: sum\.js changed during the review/);
  assert.equal((await commitOf(p, {})).code, 0);
});

Deno.test("where a Role is due, the hook wants a pass and calls no model", async () => {
  using p = withConfig('profile: quality\npaths: [{ match: ["*.md"], profile: none }]\n');
  assert.equal((await commitOf(p, { "README.md": "Words.\n" })).code, 0);
  const unreviewed = await commitOf(p, EDIT);
  assert.deepEqual([unreviewed.code, p.requests.length], [1, 0]);
  assert.match(unreviewed.stdout, /^No pass/);
  assert.equal((await p.plain()).status, "passed");
  assert.equal((await commitOf(p, {})).code, 0);
});

Deno.test("the commit that adds the project file goes through, and none without one", async () => {
  using p = reviewable({ profile: null });
  assert.match((await p.overseer("install", "git")).stdout, /every commit is refused/);
  assert.equal((await commitOf(p, EDIT)).code, 1);
  const first = await commitOf(p, { [CONFIG]: "verify: exit 1\n" });
  assert.equal(first.code, 0);
  assert.match(first.stdout, /not checked/);
  p.repo.git("commit", "--no-verify", "-m", "Add the project file");
  assert.equal((await commitOf(p, { [CONFIG]: null })).code, 1);
});
