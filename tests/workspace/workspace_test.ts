import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { findSignals } from "../../lib/evidence/signals/find.ts";
import { isSecretPath, SECRET_PATH } from "../../lib/workspace/secrets.ts";
import fc from "../support/fast_check.ts";
import { repository } from "../support/git.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { open, started } from "./opened.ts";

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
  await Promise.all([workspace.diff(...trees), findSignals(workspace, ...trees)]);
  assert.deepEqual(contentsOf(repo.path(".git")), before);
});

Deno.test("a repository with no commit has a diff and no head", async () => {
  using s = scratch();
  const { repo, workspace, changed } = await started(s);
  assert.equal(await workspace.head(), undefined);
  repo.write({ "a.txt": "a\n" });
  assert.deepEqual(await changed(), ["added a.txt"]);
});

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
  assert.deepEqual(hidden.filter((path) => !path.startsWith(".pytest")), ["b.py", "lib/c.py"]);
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

Deno.test("secret files are named but never shown, also when renamed, copied or encrypted", async () => {
  using s = scratch();
  const { repo, workspace, start, diff } = await started(s, {
    ".env": `HUSH\n${LINES}`,
    "tls.key": "HUSH key\n",
    "a.txt": "a\n",
    ".gitattributes": "vault.yml filter=git-crypt\n",
  });
  repo.write({ ".env": null, "notes.txt": `HUSH 2\n${LINES}`, "copy.txt": "HUSH key\n" });
  repo.write({ "app/.env.local": "HUSH 3\n", "vault.yml": "HUSH 4\n", "a.txt": null });
  fs.symlinkSync("copy.txt", repo.path("a.txt"));
  repo.write({ "z.bin": Buffer.from([0, 255]), "b.txt": "diff --git a/x b/x\n" });
  const { excerpt } = await diff({ file: s.path("out/whole.diff") });
  assert.equal(fs.readFileSync(s.path("out/whole.diff"), "utf8"), excerpt);
  assert.doesNotMatch(excerpt, /HUSH/);
  assert.match(excerpt, /a\/\.env b\/notes\.txt\n\[secret file renamed/);

  const { bytes, omitted } = await workspace.patch(start, await workspace.currentTree());
  assert.deepEqual(omitted, ["app/.env.local", "copy.txt", "notes.txt", "vault.yml"]);
  assert.doesNotMatch(Buffer.from(bytes).toString(), /HUSH/);
  s.write({ "case.patch": bytes });
  repo.git("clone", "-q", ".", s.path("clone"));
  repo.git("-C", s.path("clone"), "apply", s.path("case.patch"));
  assert.deepEqual([...fs.readFileSync(s.path("clone/z.bin"))], [0, 255]);
  assert.equal(fs.readlinkSync(s.path("clone/a.txt")), "copy.txt");
});

Deno.test("the rule for secret files is the same as code and as data", () => {
  const secret = [".env", "a/.ENV.local", ".envrc", "prod.env", "a.pem", "id_rsa", ".ssh/config"];
  const plain = ["env.ts", "id_rsa.pub", "keys.ts", "lib/secrets.ts", "a.env.ts", "monkey"];
  const pattern = new RegExp(SECRET_PATH.source, SECRET_PATH.flags);
  assert.deepEqual([...secret, ...plain].filter(isSecretPath), secret);
  assert.deepEqual([...secret, ...plain].filter((path) => pattern.test(path)), secret);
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

Deno.test("a moved or copied ignored secret is withheld, but code cannot pose as one", async () => {
  using s = scratch();
  const ignored = (repo) => repo.write({ ".env": "HUSH\n", ".env.x": "sneaky();\n" });
  const { repo, diff } = await started(s, { ".gitignore": ".env*\n" }, ignored);
  repo.write({ ".env": null, "env.old": "HUSH\n", "a.js": "sneaky();\n" });
  const { excerpt } = await diff();
  assert.doesNotMatch(excerpt, /HUSH/);
  assert.match(excerpt, /\+sneaky/);
});
