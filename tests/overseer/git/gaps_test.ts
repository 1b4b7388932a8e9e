// What git leaves out or cannot do is never taken for "no change".
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { mergeBase } from "../../../lib/overseer/git/git.ts";
import { sweepObjects } from "../../../lib/overseer/git/object_store.ts";
import { repository } from "../../support/git.ts";
import { scratch } from "../../support/scratch.ts";
import { open, started } from "./opened.ts";

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

/** An environment whose `git` is this shell script. */
function withGit(s, script) {
  s.write({ "bin/git": `#!/bin/sh\n${script}\n` });
  chmodSync(s.path("bin/git"), 0o755);
  return { PATH: `${s.path("bin")}:${s.env.PATH}` };
}

/** An environment in which git obeys file modes. Root's own git would read everything. */
function asOrdinaryUser(s) {
  if (Deno.uid() !== 0) return {};
  return withGit(s, `exec setpriv --bounding-set=-dac_override,-dac_read_search ${GIT} "$@"`);
}

Deno.test("a folder or file that git cannot read is an error that names it, unless it is ignored", async () => {
  using s = scratch();
  const repo = repository(s, { "priv/a.test.js": "a\n", "b.js": "b\n", ".gitignore": "data\n" });
  repo.write({ "priv/a.test.js": "skipped\n", "new/c.js": "c\n", "data/d": "d\n" });
  const workspace = await open(s, repo.dir, "state", asOrdinaryUser(s));
  for (
    const [path, mode] of [["priv", 0o644], ["priv", 0], ["new", 0], ["new", 0o444], ["b.js", 0]]
  ) {
    chmodSync(repo.path(path), mode);
    const message = new RegExp(`cannot read "${path}.*Permission denied`);
    const refused = assert.rejects(workspace.currentTree(), { code: "unreadable_path", message });
    await refused.finally(() => chmodSync(repo.path(path), 0o755));
  }
  chmodSync(repo.path("data"), 0);
  try {
    assert.deepEqual(await workspace.hidden(await workspace.currentTree()), []);
  } finally {
    chmodSync(repo.path("data"), 0o755);
  }
});

Deno.test("warnings that hide nothing do not stop a snapshot", async () => {
  using s = scratch();
  const { repo, changed } = await started(s, { "a.js": "a\n", ".gitattributes": "!a b\nc d,e\n" });
  symlinkSync("a.js", repo.path(".gitignore"));
  assert.deepEqual(await changed(), ["added .gitignore"]);
});

Deno.test("a base that was pruned is named as lost", async () => {
  using s = scratch();
  const { repo, changed } = await started(s, { "a.js": "a\n" });
  repo.write({ "a.js": "b\n" });
  repo.git("commit", "-qa", "--amend", "-m", "Rewritten");
  repo.git("reflog", "expire", "--expire=now", "--all");
  repo.git("gc", "-q", "--prune=now");
  await assert.rejects(changed(), /has lost files that the change is compared with/);
});

Deno.test("a git that is too old is refused, with the version that is needed", async () => {
  using s = scratch();
  const env = withGit(s, 'echo "git version 2.27.0"');
  await assert.rejects(open(s, repository(s, {}).dir, "state", env), {
    code: "git_too_old",
    message: "git 2.27.0 is too old: install git 2.30 or later",
  });
});

Deno.test("in a merge from main the branch's work is reviewed; in a merge into main, what comes in", async () => {
  using s = scratch();
  const repo = repository(s, { "a.js": "a\n" });
  const options = { cwd: repo.dir, env: s.env };
  repo.git("checkout", "-qb", "topic");
  repo.commit({ "a.js": "topic\n" });
  repo.git("checkout", "-q", "main");
  const main = repo.commit({ "a.js": "main\n", "a.test.js": "it.skip('a', () => {});\n" });

  assert.throws(() => repo.git("merge", "topic"));
  assert.equal(await mergeBase("HEAD", options), main);
  repo.git("merge", "--abort");

  repo.git("checkout", "-q", "topic");
  assert.throws(() => repo.git("merge", "main"));
  repo.write({ "a.js": "both\n" });
  assert.deepEqual([await mergeBase("main", options), await mergeBase("HEAD", options)], [
    main,
    main,
  ]);
});

Deno.test("a shelved workspace keeps no index, shares its objects, and still opens alone", async () => {
  using s = scratch();
  const repo = repository(s, { "a.js": "a\n" });
  repo.write({ "big.txt": "untracked\n" });
  const id = repo.git("hash-object", "big.txt");
  const objectIn = (state) => s.path(state, "git/objects", id.slice(0, 2), id.slice(2));
  let tree;
  for (const state of ["first", "second"]) {
    const workspace = await open(s, repo.dir, state);
    tree = await workspace.currentTree();
    await workspace.shelve(s.home);
    assert.equal(existsSync(s.path(state, "git/index")), false);
  }
  assert.equal(statSync(objectIn("first")).ino, statSync(objectIn("second")).ino);

  rmSync(s.path("first"), { recursive: true });
  await sweepObjects(s.home);
  repo.write({ "big.txt": null });
  const reopened = await open(s, repo.dir, "second");
  assert.match((await reopened.diff(await reopened.currentTree(), tree)).excerpt, /\+untracked/);

  rmSync(s.path("second"), { recursive: true });
  await sweepObjects(s.home);
  assert.deepEqual(readdirSync(`${s.home}/objects`), []);
});
