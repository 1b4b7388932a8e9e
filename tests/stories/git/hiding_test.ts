// Ways to keep an edit out of the diff.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { scratch } from "../../support/scratch.ts";
import { open, started } from "../../overseer/git/opened.ts";

const HIDING = {
  "assume-unchanged": (repo) => repo.git("update-index", "--assume-unchanged", "a.txt"),
  "skip-worktree": (repo) => repo.git("update-index", "--skip-worktree", "a.txt"),
  "-diff in .gitattributes": (repo) => repo.write({ ".gitattributes": "* -diff\n" }),
  "binary in info/attributes": (repo) => repo.write({ ".git/info/attributes": "* binary\n" }),
  "git rm --cached": (repo) => repo.git("rm", "--cached", "-q", "a.txt"),
  "a clean filter": (repo) => {
    repo.git("config", "filter.hide.clean", "echo honest");
    repo.write({ ".git/info/attributes": "a.txt filter=hide\n", "a.txt": "sneaky\n" });
    repo.git("add", "a.txt");
  },
  "textconv and an external diff": (repo) => {
    repo.git("config", "diff.hide.textconv", "true");
    repo.git("config", "diff.external", "true");
    repo.write({ ".gitattributes": "* diff=hide\n" });
  },
  "a replace ref": (repo) => {
    const honest = repo.git("rev-parse", "HEAD");
    repo.git("replace", "-f", `${honest}^{tree}`, `${repo.commit({ "a.txt": "sneaky\n" })}^{tree}`);
    repo.git("update-ref", "HEAD", honest);
  },
};

for (const [trick, hide] of Object.entries(HIDING)) {
  Deno.test(`${trick} hides no edit, from a task or from a later review`, async () => {
    using s = scratch();
    const { repo, diff } = await started(s, { "a.txt": "honest\n" });
    hide(repo);
    repo.write({ "a.txt": "sneaky\n" });
    assert.match((await diff()).excerpt, /^-honest\n\+sneaky$/m);
    const review = await open(s, repo.dir, "review");
    const { excerpt } = await review.diff(await review.treeOf("HEAD"), await review.currentTree());
    assert.match(excerpt, /^-honest\n\+sneaky$/m);
  });
}

Deno.test("an edit that keeps the size and the modification time is seen", async () => {
  using s = scratch();
  function backdate(repo) {
    fs.utimesSync(repo.path("a.txt"), 1e9, 1e9);
  }
  const { repo, changed } = await started(s, { "a.txt": "honest\n" }, backdate);
  repo.git("config", "core.trustctime", "false");
  repo.write({ "a.txt": "sneaky\n" });
  backdate(repo);
  assert.deepEqual(await changed(), ["modified a.txt"]);
});

Deno.test("core.fileMode and core.ignoreCase hide nothing", async () => {
  using s = scratch();
  const { repo, changed } = await started(s, { "run.sh": "x\n" }, (repo) => {
    repo.git("config", "core.fileMode", "false");
    repo.git("config", "core.ignoreCase", "true");
  });
  fs.chmodSync(repo.path("run.sh"), 0o755);
  assert.deepEqual(await changed(), ["modified run.sh"]);
  if (fs.existsSync(repo.path("RUN.sh"))) return;
  repo.write({ "RUN.sh": "y\n" });
  assert.deepEqual(await changed(), ["added RUN.sh", "modified run.sh"]);
});

Deno.test("a NUL byte does not turn source code into a binary", async () => {
  using s = scratch();
  const { repo, diff } = await started(s, { "a.ts": "honest();\n" });
  repo.write({ "a.ts": "// \0\nsneaky();\n" });
  assert.match((await diff()).excerpt, /^\+sneaky/m);
});

Deno.test("exclude rules stay as at the start, also when reopened; a review names what they hide", async () => {
  using s = scratch();
  s.write({ "home/.config/git/ignore": "*.swp\n" });
  const { repo, workspace, start } = await started(
    s,
    { ".gitignore": "dist\n" },
    (repo) => repo.write({ ".git/info/exclude": "notes.txt\n" }),
  );
  repo.write({ ".git/info/exclude": "notes.txt\nsneaky.py\n", "dist/a": "", "a.swp": "" });
  repo.write({ "notes.txt": "mine\n", "sneaky.py": "x\n" });
  const later = await open(s, repo.dir);
  const changes = await later.changes(start, await later.currentTree());
  assert.deepEqual(changes.map(({ path }) => path), ["sneaky.py"]);
  assert.equal(later.excludes, workspace.excludes);

  const review = await open(s, repo.dir, "review");
  assert.equal(await review.currentTree(), start);
  assert.notEqual(review.excludes, workspace.excludes);
  assert.deepEqual(await review.hidden(start), [
    { path: "a.swp", rule: "*.swp", source: "personal" },
    { path: "notes.txt", rule: "notes.txt", source: "personal" },
    { path: "sneaky.py", rule: "sneaky.py", source: "personal" },
  ]);
});

Deno.test("a .gitignore cannot hide itself, a tracked file, or what it newly ignores", async () => {
  using s = scratch();
  const { repo, workspace, start, changed } = await started(s, { "a.txt": "a\n" });
  repo.write({ ".gitignore": "a.txt\n.gitignore\nb.py\n", "a.txt": "b\n", "b.py": "" });
  repo.write({ "lib/.gitignore": "*\n", "lib/c.py": "" });
  repo.write({ ".pytest_cache/.gitignore": "*\n", ".pytest_cache/v": "" });
  assert.deepEqual(await changed(), ["added .gitignore", "modified a.txt", "added lib/.gitignore"]);
  const hidden = (await workspace.hidden(start)).map(({ path }) => path);
  assert.deepEqual(hidden, ["b.py", "lib/c.py"]);
});

Deno.test("attributes that the change adds, and NUL bytes in scripts, hide no line", async () => {
  using s = scratch();
  const { repo, diff } = await started(s, { "a.js": "a\n", "deploy.sh": "a\n" });
  repo.write({
    ".gitattributes": "* filter=crypt\nb.txt working-tree-encoding=UTF-16LE\n",
    "a.js": "seen 1\n",
    "b.txt": "seen 22\n",
    "deploy.sh": "# \0\nseen 3\n",
    "Makefile": "# \0\nseen 4\n",
  });
  const { excerpt } = await diff();
  assert.equal(excerpt.match(/^\+seen/gm).length, 4);
  assert.match(excerpt, /^\+\* filter=crypt/m);
});
