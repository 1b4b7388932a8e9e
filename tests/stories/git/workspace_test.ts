import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { scanChange } from "../../../lib/overseer/checks/find.ts";
import fc from "../../support/fast_check.ts";
import { repository } from "../../support/git.ts";
import { ROOT, scratch } from "../../support/scratch.ts";
import { open, started } from "../../overseer/git/opened.ts";

const LINES = Array.from({ length: 20 }, (_, n) => `line ${n}\n`).join("");

function contentsOf(dir) {
  return fs.readdirSync(dir, { recursive: true }).sort()
    .filter((name) => fs.statSync(`${dir}/${name}`).isFile())
    .map((name) => [name, fs.readFileSync(`${dir}/${name}`, "latin1")]);
}

Deno.test("the diff holds commits, untracked, renamed, binary and oddly named files, not earlier dirt", async () => {
  using s = scratch();
  const files = { "a.txt": "a\n", "old.txt": LINES, "dirty.txt": "1\n", "gone.txt": "gone\n" };
  const { repo, diff } = await started(s, files, (repo) => repo.write({ "dirty.txt": "2\n" }));
  repo.commit({ "a.txt": "a\nb\n" });
  repo.write({
    "old.txt": null,
    "new.txt": LINES,
    "gone.txt": null,
    "logo.png": Buffer.from([0, 1, 2]),
    '文档/é "q".md': "你好\n",
    ":odd\nname": "x\ny\n",
  });
  const { changes, excerpt, cut } = await diff();
  const plain = { added: 0, removed: 0, binary: false, secret: false };
  assert.deepEqual(changes, [
    { ...plain, path: ":odd\nname", status: "added", added: 2 },
    { ...plain, path: "a.txt", status: "modified", added: 1 },
    { ...plain, path: "gone.txt", status: "deleted", removed: 1 },
    { ...plain, path: "logo.png", status: "added", binary: true },
    { ...plain, path: "new.txt", oldPath: "old.txt", status: "renamed" },
    { ...plain, path: '文档/é "q".md', status: "added", added: 1 },
  ]);
  assert.match(excerpt, /\+\+\+ "b\/文档.*\n@@.*\n\+你好\n$/);
  assert.deepEqual(cut, []);
});

Deno.test("nothing in the user's .git changes, and no object enters it", async () => {
  using s = scratch();
  const repo = repository(s, { "a.txt": "a\n" });
  repo.write({ "staged.txt": "s\n" });
  repo.git("add", "staged.txt");
  repo.write({ ".env": "KEY=1\n", "a.txt": "b\n" });
  const before = contentsOf(repo.path(".git"));
  const workspace = await open(s, repo.dir);
  const trees = [await workspace.treeOf("HEAD"), await workspace.currentTree()];
  await Promise.all([workspace.diff(...trees), scanChange(workspace, ...trees)]);
  assert.deepEqual(contentsOf(repo.path(".git")), before);
});

Deno.test("a repository with no commit has a diff and no head", async () => {
  using s = scratch();
  const { repo, workspace, changed } = await started(s);
  assert.equal(await workspace.head(), undefined);
  repo.write({ "a.txt": "a\n" });
  assert.deepEqual(await changed(), ["added a.txt"]);
});

Deno.test("edits inside nested repositories are seen, with or without a commit there", async () => {
  using s = scratch();
  const { repo, changed } = await started(s, { "a.txt": "a\n" }, () => {
    repository(s, { "in.txt": "1\n" }, "repo/vendor/lib");
  });
  repo.write({ "vendor/lib/in.txt": "2\n", "a.txt": null });
  repository(s, undefined, "repo/fresh").write({ "new.txt": "new\n" });
  repository(s, { "deep.txt": "deep\n" }, "repo/fresh/inner");
  repository(s, { "b.txt": "was a file\n" }, "repo/a.txt");
  repository(s, undefined, "repo/empty");
  assert.deepEqual(await changed(), [
    "deleted a.txt",
    "added a.txt/b.txt",
    "added fresh/inner/deep.txt",
    "added fresh/new.txt",
    "modified vendor/lib/in.txt",
  ]);
});

Deno.test("a submodule differs from its commit only where its files do", async () => {
  using s = scratch();
  const library = repository(s, { "in.txt": "1\n" }, "library");
  const { repo, workspace, start, changed } = await started(s, { "a.txt": "a\n" }, (repo) => {
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", library.dir, "sub");
    repo.git("config", "-f", ".gitmodules", "submodule.sub.ignore", "all");
    repo.commit();
  });
  assert.equal(await workspace.treeOf("HEAD"), start);
  repo.write({ "sub/in.txt": "2\n" });
  assert.deepEqual(await changed(), ["modified sub/in.txt"]);

  repo.git("submodule", "deinit", "-f", "sub");
  const base = await workspace.treeOf("HEAD");
  assert.deepEqual(await changed(base), []);
  repo.write({ "sub/planted.txt": "x\n" });
  assert.deepEqual(await changed(base), ["deleted sub", "added sub/planted.txt"]);
});

Deno.test("a clean checkout equals its commit: line ends, links, ignored tracked files, SHA-256", async () => {
  using s = scratch();
  await s.run(["git", "init", "-q", "--object-format=sha256", "repo"]);
  const repo = repository(s, { "old.txt": "crlf\r\n" });
  repo.git("config", "core.autocrlf", "true");
  repo.write({ "dist/kept.js": "x\n", "new.txt": "crlf\r\n" });
  fs.symlinkSync("old.txt", repo.path("link"));
  repo.commit();
  repo.commit({ ".gitignore": "dist\n", ".gitattributes": "*.bat eol=crlf\n", "a.bat": "a\r\n" });
  const workspace = await open(s, repo.dir);
  assert.equal(await workspace.currentTree(), await workspace.treeOf("HEAD"));
});

Deno.test("a snapshot depends on the work tree alone, not on the snapshots before it", async () => {
  const path = fc.constantFrom("a", "a/b", "dist/x", "dist/y", "c.log");
  const step = fc.oneof(
    fc.tuple(fc.constantFrom("write", "write", "remove", "link", "track", "untrack"), path),
    fc.tuple(fc.constant("ignore"), fc.constantFrom("", "dist\n", "*.log\na\n")),
  );
  const property = fc.asyncProperty(
    fc.array(step, { minLength: 8, maxLength: 12 }),
    async (steps) => {
      using s = scratch();
      const { repo, workspace } = await started(s, { "dist/x": "x\n", "a/b": "b\n" });
      for (const [at, [action, name]] of steps.entries()) {
        try {
          if (action === "ignore") repo.write({ ".gitignore": name });
          else if (action === "track") repo.git("add", "-f", name);
          else if (action === "untrack") repo.git("rm", "-rf", "--cached", name);
          else repo.write({ [name]: null });
          if (action === "write") repo.write({ [name]: `${at}\n` });
          if (action === "link") fs.symlinkSync("dist", repo.path(name));
        } catch {
          continue; // The step makes no sense in this state, such as adding a file that is not there.
        }
        const tree = await workspace.currentTree();
        if (at % 4 === 3) {
          assert.equal(tree, await (await open(s, repo.dir, `s${at}`)).currentTree());
        }
      }
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 6 });
});

Deno.test("snapshots at once, from two workspaces on one state folder, agree", async () => {
  using s = scratch();
  const repo = repository(s, { "a.txt": "a\n" });
  const both = await Promise.all([open(s, repo.dir), open(s, repo.dir)]);
  const trees = await Promise.all([...both, ...both, ...both].map((one) => one.currentTree()));
  assert.deepEqual(new Set(trees), new Set([repo.git("rev-parse", "HEAD^{tree}")]));
});

Deno.test("a change that another workspace saw first is seen, though the index keeps its inode and time", async () => {
  using s = scratch();
  const repo = repository(s, { "a.txt": "a\n" });
  const [mine, other] = [await open(s, repo.dir), await open(s, repo.dir)];
  const before = await mine.currentTree();
  const index = `${mine.privateGit.dir}/index`;
  const { mtime } = fs.statSync(index);
  fs.linkSync(index, s.path("same-inode"));

  repo.write({ "new.txt": "new\n" });
  const after = await other.currentTree();
  // A file system gives a freed inode to the next file, and the index's time is in whole seconds.
  fs.writeFileSync(s.path("same-inode"), fs.readFileSync(index));
  fs.utimesSync(s.path("same-inode"), mtime, mtime);
  fs.renameSync(s.path("same-inode"), index);

  assert.notEqual(after, before);
  assert.equal(await mine.currentTree(), after);
});

Deno.test("a subfolder, a linked worktree, a hook's variables and state inside the tree all work", async () => {
  using s = scratch();
  const repo = repository(s, { "sub/a.txt": "a\n", "b.txt": "b\n" });
  repo.git("worktree", "add", "-q", s.path("linked"));
  const hook = { GIT_INDEX_FILE: s.path("other"), GIT_DIR: s.path("nowhere") };
  const workspace = await open(s, s.path("linked/sub"), "linked/my [state]", hook);
  assert.equal(workspace.root, s.path("linked"));
  assert.equal(await workspace.currentTree(), repo.git("rev-parse", "HEAD^{tree}"));
});

Deno.test("the start of a task outlives git gc", async () => {
  using s = scratch();
  const dirty = (repo) => repo.write({ "a.txt": "dirty\n" });
  const { repo, diff } = await started(s, { "a.txt": "a\n" }, dirty);
  repo.write({ "a.txt": "new\n" });
  repo.git("gc", "-q", "--prune=now");
  assert.match((await diff()).excerpt, /^-dirty\n\+new$/m);
});

Deno.test("a huge file is cut in the excerpt, whole on disk, and crowds out no other", async () => {
  using s = scratch();
  const { repo, diff } = await started(s, {});
  repo.write({ "huge.txt": "很长的一行\n".repeat(200_000), "small.txt": "small\n" });
  const { excerpt, cut, bytes } = await diff({ file: s.path("whole.diff"), maxBytes: 4096 });
  assert.ok(Buffer.byteLength(excerpt) <= 4096);
  assert.deepEqual(cut, ["huge.txt"]);
  assert.match(excerpt, /一行\n\[cut: .*\]\ndiff --git a\/small.txt[^]*\+small\n$/);
  const whole = fs.readFileSync(s.path("whole.diff"));
  assert.equal(whole.length, bytes);
  assert.equal(whole.toString().split("+很长的一行\n").length, 200_001);
});

Deno.test("with more files than room, each is shown whole or listed as cut", async () => {
  using s = scratch();
  const { repo, diff } = await started(s, {});
  for (let n = 0; n < 300; n++) {
    repo.write({ [`${n}.txt`]: `${LINES.repeat(n % 7)}end ${n}.txt\n` });
  }
  const { excerpt, cut, changes } = await diff({ maxBytes: 8000 });
  assert.ok(Buffer.byteLength(excerpt) <= 8000);
  const missing = changes.map(({ path }) => path).filter((p) => !excerpt.includes(`+end ${p}\n`));
  assert.deepEqual(cut, missing);
  assert.ok(cut.length < 300);
});

Deno.test("a state folder of format 1 opens, and a later format is refused", async () => {
  using s = scratch();
  const repo = repository(s, { "a.txt": "a\n" });
  repo.write({ "notes.txt": "excluded when the state was made\n" });
  fs.cpSync(`${ROOT}/tests/fixtures/stored/workspace/v1`, s.path("state/git"), { recursive: true });
  fs.mkdirSync(s.path("state/git/refs"));
  s.write({ "state/git/objects/info/alternates": `${repo.path(".git/objects")}\n` });
  const workspace = await open(s, repo.dir);
  assert.equal(await workspace.currentTree(), await workspace.treeOf("HEAD"));
  s.write({ "state/git/workspace.json": '{"schema_version":2}' });
  await assert.rejects(open(s, repo.dir), { code: "unknown_format" });
});
