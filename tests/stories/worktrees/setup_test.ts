import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { CONFIG } from "../../support/red_project.ts";
import { worktreeProject } from "../../support/worktree_task.ts";

const INSTALL = "mkdir -p deps && echo run >> deps/runs";
const files = {
  ".gitignore": "deps/\n",
  [CONFIG]: `setup: ${INSTALL}\nverify: test -f deps/runs\n`,
};

Deno.test("the project's setup makes a worktree ready once, before the Worker", async () => {
  using p = worktreeProject({ files });
  const { id, dir, code } = await p.work("cp deps/runs seen.txt");
  assert.equal(code, 0);
  assert.equal((await p.goOn(id, "true")).code, 0);
  assert.equal(Deno.readTextFileSync(`${dir}/deps/runs`), "run\n");
  assert.equal((await p.delegate("diff", id, "--stat")).stdout, "added seen.txt (+1 -0)\n");
});

Deno.test("in the user's own folder only --setup runs, never the project's", async () => {
  using p = worktreeProject({ files });
  await p.work("true", { worktree: false });
  assert.equal(existsSync(p.repo.path("deps")), false);
  await p.work("true", { worktree: false, setup: "mkdir deps" });
  assert.equal(existsSync(p.repo.path("deps")), true);
});

Deno.test("a setup that fails calls no model, and follow can correct it", async () => {
  using p = worktreeProject({ files });
  const { id, json, code } = await p.work("true", { setup: "echo no such package; exit 7" });
  assert.deepEqual([code, json.state, p.model.worker()], [3, "failed", []]);
  assert.match(json.reason, /setup .*7.*no model was called/);
  assert.match(Deno.readTextFileSync(p.inTask("attempts/1/setup.log")), /no such package/);
  assert.match((await p.delegate("status", id)).stdout, /--setup CMD[^]*Setup log: /);

  const mended = await p.goOn(id, "touch new.txt", { setup: INSTALL });
  assert.equal(mended.code, 0);
  assert.match(p.model.worker()[0].raw, /^Do the task\./);
});

Deno.test("the task's time limit stops a setup that hangs", async () => {
  using p = worktreeProject();
  const { json, code } = await p.work("true", { setup: "sleep 600", timeoutSeconds: 0.3 });
  assert.deepEqual([code, json.state, p.model.worker()], [4, "stopped", []]);
});

Deno.test("what setup leaves unignored is named, and is no part of the work", async () => {
  using p = worktreeProject();
  const { id, json } = await p.work("touch new.txt", { setup: "touch made.lock" });
  assert.match(json.warnings[0], /setup changed files .*made\.lock/);
  await p.delegate("apply", id);
  assert.equal(p.repo.git("status", "--porcelain"), "?? new.txt");
});

Deno.test("no secret of a setup command is kept in its log or its record", async () => {
  using p = worktreeProject();
  p.s.env.NPM_TOKEN = "npm_0123456789abcdef";
  await p.work("true", { setup: "echo $NPM_TOKEN; exit 1" });
  assert.doesNotMatch(Deno.readTextFileSync(p.inTask("attempts/1/setup.log")), /0123456789/);
});

for (const rules of [undefined, "balanced"]) {
  Deno.test(`follow --verify replaces a mistyped command for good (rules: ${rules})`, async () => {
    using p = worktreeProject();
    const { id, code } = await p.work("touch new.txt", { verify: "tset -f new.txt", rules });
    assert.equal(code, 1);
    const second = await p.goOn(id, "true", { verify: "test -f new.txt" });
    assert.deepEqual([second.code, second.json.verify_command], [0, "test -f new.txt"]);
    assert.deepEqual(second.json.warnings, ["verify was replaced with: test -f new.txt"]);
    assert.match(p.model.worker().at(-1).prompts.at(-1), /verified with:\n {2}test -f new\.txt/);
    const third = await p.goOn(id, "rm new.txt");
    assert.deepEqual([third.code, third.json.verify_command], [1, "test -f new.txt"]);
  });
}
