import assert from "node:assert/strict";
import { chmodSync, cpSync } from "node:fs";
import { shellCommand } from "../../lib/text/escape.ts";
import { repository } from "../support/git.ts";
import { definitions, inOrder, terminal, write } from "../support/oversight.ts";
import { EDIT, FILES, reviewed, SKIP, steady, TEST } from "../support/review.ts";
import { denoRun } from "../support/scratch.ts";
import { report } from "../support/scripted_model.ts";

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
  await refused(p.check(), /have no pass/);
  p.repo.commit({ "new.js": null });
  await succeeds(p.check());
  await succeeds(p.check("--profile", "quality", "--base", "main", ...flags.slice(2)));
  assert.equal(p.model.requests.length, 1);
  assert.throws(() => Deno.statSync(p.s.path("ran")));
});

Deno.test("a pass of the last edit does not stand for the commits under it", async () => {
  await using p = reviewed();
  p.repo.git("switch", "-q", "-c", "topic");
  p.repo.commit(SKIP);
  p.repo.write(EDIT);
  await succeeds(p.review());
  await refused(p.check("--base", "main"), /does not start at --base main/);
  p.repo.git("reset", "-q", "--soft", "main");
  await refused(p.check(), /not in the history of HEAD/);
});

Deno.test("a later review that blocks the same files voids their pass", async () => {
  let answer = report("approve");
  await using p = reviewed({ observer: () => answer });
  p.repo.write(EDIT);
  await succeeds(p.review());
  await p.cli("overseer", "review", "--verify", "false");
  await refused(p.check(), /later review blocked them: verify exited with 1/);
  await succeeds(p.review());
  await succeeds(p.check());
  answer = report("block", { title: "No", detail: "No." });
  await p.run();
  await refused(p.check(), /later review blocked them: judge said block/);
});

Deno.test("a pass does not carry to another work tree or folder, or past new ignore rules", async () => {
  await using p = reviewed({ files: { ...FILES, "app/a.js": "1\n" } });
  p.repo.write({ ...EDIT, ".git/info/exclude": "conftest.py\n" });
  await succeeds(p.review("--cwd", "app"));
  await succeeds(p.check("--cwd", "app"));
  await refused(p.check(), /made in .*app: pass that folder as --cwd/);
  cpSync(p.repo.dir, p.s.path("copy"), { recursive: true });
  await refused(p.check("--cwd", "../copy/app"), /only in another work tree/);
  p.repo.write({ "conftest.py": "1\n" });
  await refused(p.check("--cwd", "app"), /now hide conftest\.py/);
  p.repo.write({ "conftest.py": null, ".git/info/exclude": "conftest.py\n.idea\n" });
  await refused(p.check("--cwd", "app"), /info\/exclude .* changed/);
});

Deno.test("a pass ends when a global Role that gave it is edited", async () => {
  await using p = reviewed({ profile: undefined });
  const home = repository(p.s, definitions(terminal()), "global");
  p.s.env.AGENT_OVERSEERS_HOME = home.path(".agents/overseers");
  p.repo.write(EDIT);
  await succeeds(p.review());
  await succeeds(p.check());
  home.write({ ".agents/overseers/roles/judge.md": "---\n---\nBe strict.\n" });
  await refused(p.check(), /Roles have changed/);
});

Deno.test("a task's pass counts, unless the task changed nothing or began on unreviewed edits", async () => {
  let content = "1\n";
  await using p = reviewed({ worker: inOrder(() => write("new.js", content)) });
  await succeeds(p.run("--verify", "true"));
  await succeeds(p.check("--profile", "quality", "--verify", "true", "--base", "HEAD"));
  p.repo.write(SKIP);
  await succeeds(p.run());
  await refused(p.check(), /changed nothing/);
  content = "2\n";
  await succeeds(p.run());
  await refused(p.check(), /began with uncommitted changes/);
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
