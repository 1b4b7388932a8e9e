import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { git, mergeBase } from "../../../lib/overseer/git/git.ts";
import { addWorktree } from "../../../lib/overseer/git/worktree.ts";
import { repository } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";
import { open } from "./opened.ts";

Deno.test("the user's git settings and variables do not bend git's output", async () => {
  using s = scratch();
  const repo = repository(s, { "é.txt": "a\n" });
  repo.write({ "é.txt": "b\n" });
  const plain = await git(["diff"], { cwd: repo.dir, env: s.env });
  assert.match(plain, /^diff --git a\/é.txt b\/é.txt\n[^]*\n-a\n\+b$/);
  s.write({ "home/.gitconfig": "[color]\ndiff=always\n[diff]\nnoprefix=true\nexternal=false\n" });
  const env = { ...s.env, GIT_INDEX_FILE: s.path("x"), GIT_DIFF_OPTS: "-u0", GIT_DIR: s.dir };
  assert.equal(await git(["diff"], { cwd: repo.dir, env }), plain);
});

Deno.test("no git, no folder, no work tree and a stop each have an error of their own", async () => {
  using s = scratch();
  await assert.rejects(open(s, s.dir, "state", { PATH: s.home }), { code: "git_missing" });
  await assert.rejects(open(s, s.path("typo")), { code: "no_such_folder" });
  await assert.rejects(open(s, s.dir), { code: "not_a_work_tree", message: /git init/ });
  const repo = repository(s, {});
  await assert.rejects(open(s, repo.path(".git")), { code: "not_a_work_tree" });
  const stopped = { cwd: repo.dir, env: s.env, signal: AbortSignal.abort() };
  await assert.rejects(git(["status"], stopped), { code: "cancelled" });
});

Deno.test("a missing merge base names --base, or the fetch depth in a shallow clone", async () => {
  using s = scratch();
  const repo = repository(s);
  const options = { cwd: repo.dir, env: s.env };
  await assert.rejects(mergeBase("HEAD", options), /no commit for --base/);
  const fork = repo.commit({ a: "1" });
  repo.commit({ a: "2" });
  repo.git("checkout", "-q", "-b", "topic", fork);
  repo.commit({ b: "1" });
  assert.equal(await mergeBase("main", options), fork);
  await assert.rejects(mergeBase("mian", options), /--base mian names no commit/);
  await assert.rejects(mergeBase("--all", options), { code: "no_merge_base" });
  repo.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${repo.dir}`, s.path("ci"));
  await assert.rejects(mergeBase("origin/main", { ...options, cwd: s.path("ci") }), /fetch depth/);
});

Deno.test("a partial clone is compared with a base whose files it has not fetched", async () => {
  using s = scratch();
  const repo = repository(s, { "a.txt": "old\n" });
  repo.commit({ "a.txt": "new\n" });
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("clone", "-q", "--filter=blob:none", `file://${repo.dir}`, s.path("ci"));
  const workspace = await open(s, s.path("ci"));
  const diff = await workspace.diff(await workspace.treeOf("HEAD~"), await workspace.currentTree());
  assert.match(diff.excerpt, /^-old\n\+new$/m);
});

Deno.test("a worktree holds HEAD on a new branch, and the user's checkout stays as it was", async () => {
  using s = scratch();
  const repo = repository(s, { "app/a.txt": "a\n", ".gitignore": "node_modules\n" });
  repo.write({ "app/a.txt": "dirty\n", "node_modules/x": "" });
  const options = { cwd: repo.path("app"), path: s.path("task/tree"), branch: "t/1", env: s.env };
  assert.deepEqual(await addWorktree(options), {
    root: s.path("task/tree"),
    cwd: s.path("task/tree/app"),
    branch: "t/1",
    commit: repo.git("rev-parse", "HEAD"),
  });
  assert.equal(readFileSync(s.path("task/tree/app/a.txt"), "utf8"), "a\n");
  assert.equal(existsSync(s.path("task/tree/node_modules")), false);
  assert.equal(repo.git("status", "-sb"), "## main\n M app/a.txt");
  await assert.rejects(addWorktree({ ...options, path: s.path("again") }), /already exists/);
  const empty = repository(s, undefined, "empty");
  await assert.rejects(addWorktree({ ...options, cwd: empty.dir }), { code: "no_commit" });
});
