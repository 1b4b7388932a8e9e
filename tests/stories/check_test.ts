import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { shellCommand } from "../../lib/base/text/escape.ts";
import { EDIT, reviewed, SKIP, steady, TEST } from "../support/review.ts";
import { denoRun } from "../support/scratch.ts";

async function refused(checking, why) {
  const { code, json } = await checking;
  assert.deepEqual([code, json.passed], [1, false], String(why));
  assert.match(json.reason, why);
}

async function succeeds(running) {
  const { code, stdout } = await running;
  assert.equal(code, 0, stdout);
}

Deno.test("a pass holds for its files, Profile, verify command and base, and outlives their commit", async (t) => {
  await using p = reviewed();
  p.repo.git("switch", "-q", "-c", "topic");
  p.repo.write(SKIP);
  const flags = ["--allow", "test_skipped", "--verify", "echo ran >> ../ran"];
  await succeeds(p.cli("overseer", "review", ...flags));
  await refused(p.check(), /"observed" is none/);
  const { json } = await p.review(...flags);
  assert.deepEqual([json.status, json.cost_usd], ["passed", 0.01]);

  Deno.removeSync(p.s.path("ran"));
  await t.assertSnapshot(steady((await p.cli("overseer", "check")).stdout, p.s));
  await refused(p.check("--profile", "other"), /Profile "quality", not "other"/);
  await refused(p.check("--verify", "npm test"), /not with --verify "npm test"/);
  p.repo.write({ "new.js": "1\n" });
  await refused(p.check(), /no Role has approved/);
  p.repo.commit({ "new.js": null });
  await succeeds(p.check());
  await succeeds(p.check("--profile", "quality", "--base", "main", ...flags.slice(2)));
  assert.equal(p.model.requests.length, 1);
  assert.throws(() => Deno.statSync(p.s.path("ran")));
});

Deno.test("a pre-commit hook lets through only the very files that passed", async () => {
  await using p = reviewed();
  const hook = `#!/bin/sh\nexec ${shellCommand(denoRun("cli.ts"))} overseer check --json\n`;
  p.repo.write({ ".git/hooks/pre-commit": hook, ...SKIP });
  chmodSync(p.repo.path(".git/hooks/pre-commit"), 0o755);
  p.repo.git("add", "-A");
  p.repo.write({ ...EDIT, "sum.test.js": TEST, "new.js": "1\n" });
  await succeeds(p.review());
  const commit = (...words) => p.repo.git("commit", "-q", "-m", "Sum", ...words);
  assert.throws(commit, /differs from them in new\.js, sum\.js, sum\.test\.js:/);
  assert.throws(() => commit("-a"), /differs from them in new\.js:/);
  p.repo.git("add", "-A");
  assert.throws(() => commit("sum.js"), /differs from them in new\.js:/);
  commit();
  assert.equal(p.repo.git("status", "--porcelain"), "");
});
