// Reviews with no Profile, through the command.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../../support/git.ts";
import { inProcess } from "../../support/in_process.ts";
import { EDIT, FILES, SKIP, steady } from "../../support/review.ts";
import { scratch } from "../../support/scratch.ts";

const plain = (s, repo, flags = [], env = {}) =>
  inProcess(s, ["overseer", "review", "--pi", "/no/pi", ...flags], { cwd: repo.dir, env });
const ending = ({ code, json }) => [code, json.status];
const contents = (dir) =>
  readdirSync(dir, { recursive: true }).sort()
    .map((name) => [name, statSync(join(dir, name)).isFile() && readFileSync(join(dir, name))]);

Deno.test("with no Profile a review needs no Pi and no home, changes nothing, and is at best observed", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.write({ ...EDIT, "new.js": "1\n" });
  const before = contents(repo.dir);
  const { code, json } = await plain(s, repo, ["--json", "--verify", "true"], { HOME: undefined });
  assert.deepEqual(contents(repo.dir), before);
  repo.commit();
  const { status, tree, findings, verify, cost_usd } = json;
  const signals = json.signals.map(({ effect, kind }) => `${effect} ${kind}`);
  assert.deepEqual({ code, status, tree, signals, findings, verify, cost_usd }, {
    code: 0,
    status: "observed",
    tree: repo.git("rev-parse", "HEAD^{tree}"),
    signals: ["note change_untested"],
    findings: [],
    verify: { exit_code: 0 },
    cost_usd: 0,
  });
});

Deno.test("a signal blocks until its kind is allowed, however that is typed", async (t) => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.write({ ...SKIP, "sum.js": "// @ts-ignore\na + b\n" });
  const some = await plain(s, repo, ["--rules", "strict", "--allow", "check_suppressed"]);
  assert.equal(some.code, 1);
  await t.assertSnapshot(steady(some.stdout, s));
  const all = await plain(s, repo, [
    "--json",
    "--rules",
    "strict",
    "--allow",
    "Test_Skipped, check-suppressed,",
  ]);
  assert.deepEqual(ending(all), [0, "observed"]);
  assert.deepEqual(all.json.signals.map(({ kind, path, line }) => [kind, path, line]), [
    ["check_suppressed", "sum.js", 1],
    ["test_skipped", "sum.test.js", 1],
  ]);
  const typo = await plain(s, repo, ["--allow", "test_skiped"]);
  assert.equal(typo.code, 2);
  assert.match(typo.stderr, /did you mean "test_skipped"/);
});

Deno.test("verify runs in --cwd, and its failure blocks and is shown with secrets masked", async () => {
  using s = scratch();
  const repo = repository(s, { "app/check.sh": 'echo "saw $API_TOKEN"; exit 7\n' });
  repo.write(EDIT);
  const flags = ["--json", "--cwd", "app", "--verify", "sh check.sh"];
  const failed = await plain(s, repo, flags, { API_TOKEN: "hunter2-hunter2" });
  assert.deepEqual([...ending(failed), failed.json.verify], [1, "blocked", { exit_code: 7 }]);
  assert.match(failed.stderr, /^\[verify\] \| saw \[redacted\]$/m);
  assert.doesNotMatch(failed.stdout, /hunter2/);
  repo.write({ "app/check.sh": "exit 0\n" });
  assert.match((await plain(s, repo, flags)).json.reason, /verify_changed is not allowed/);
});

Deno.test("a verify command that is mistyped, or that hangs, gets its own fix", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.write(EDIT);
  const mistyped = await plain(s, repo, ["--verify", "npn test"]);
  assert.match(mistyped.stdout, /A program that verify calls was not found/);
  const hung = await plain(s, repo, ["--verify", "sleep 600", "--verify-timeout", "0.2"]);
  assert.match(hung.stdout, /give it longer with --verify-timeout/);
});

Deno.test("files that verify rewrites are named, since no commit holds them", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.write(EDIT);
  const flags = ["--json", "--no-examine", "--verify", "echo made > generated.js"];
  assert.match((await plain(s, repo, flags)).json.notices.join(), /changed generated\.js\. /);
  assert.deepEqual((await plain(s, repo, flags)).json.notices, []);
});

Deno.test("signals are those of the tree that verify leaves, not of the one that it found", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.write({ ...EDIT, "skipped.txt": SKIP["sum.test.js"] });
  const kinds = async (verify) =>
    (await plain(s, repo, ["--json", "--no-examine", "--verify", verify])).json.signals
      .map(({ kind }) => kind);
  assert.deepEqual(await kinds("cp skipped.txt sum.test.js"), ["test_skipped"]);
  assert.deepEqual(await kinds("git show HEAD:sum.test.js > sum.test.js"), []);
});

Deno.test("--base reviews from the merge base, not what the base branch did since", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.git("branch", "topic");
  repo.commit({ "more.test.js": 'test("more", () => { assert(more()); });\n' });
  repo.git("switch", "-q", "topic");
  repo.commit(SKIP);
  const { json } = await plain(s, repo, ["--json", "--base", "main"]);
  assert.deepEqual(json.signals.map(({ kind }) => kind), ["test_skipped"]);
});

Deno.test("in an unfinished merge from main, only the branch's own work is reviewed", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.git("branch", "topic");
  repo.commit({ ...SKIP, "sum.js": "main\n" });
  repo.git("switch", "-q", "topic");
  repo.commit({ ...EDIT, "own.ts": "// @ts-ignore\nown();\n" });
  assert.throws(() => repo.git("merge", "main"));
  repo.write(EDIT);
  for (const flags of [[], ["--base", "main"]]) {
    const { json } = await plain(s, repo, ["--json", ...flags]);
    assert.deepEqual(json.signals.map(({ kind }) => kind), ["check_suppressed"]);
  }
});

Deno.test("what cannot be compared is incomplete, and the message names the fix", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.git("switch", "-q", "-c", "topic");
  repo.commit(EDIT);
  repo.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${repo.dir}`, s.path("ci"));
  const unborn = repository(s, undefined, "unborn");
  unborn.write(FILES);
  const undone = repository(s, FILES, "undone");
  undone.write(EDIT);
  const redirected = repository(s, FILES, "redirected");
  redirected.write({ "review.md": "" });
  const sparse = repository(s, { ...FILES, "docs/a.txt": "a\n" }, "sparse");
  sparse.git("sparse-checkout", "set", "lib");
  for (
    const [place, flags, mend] of [
      [repo, [], /nothing to review.*--base/],
      [undone, ["--verify", "git checkout -q ."], /nothing to review/],
      [redirected, [], /nothing to review.*but for empty untracked ones/],
      [sparse, [], /such as docs\/a\.txt.*git sparse-checkout disable/],
      [repo, ["--base", "mian"], /--base mian names no commit/],
      [{ dir: s.path("ci") }, ["--base", "origin/main"], /fetch depth/],
      [unborn, [], /commit first/],
      [{ dir: s.home }, [], /not in a git work tree/],
      [repo, ["--base", "main", "--verify", "echo x >> grows"], /changes files each time/],
    ]
  ) {
    const result = await plain(s, place, ["--json", ...flags]);
    assert.deepEqual(ending(result), [3, "incomplete"], String(mend));
    assert.match(result.json.reason, mend);
  }
  redirected.git("add", "review.md");
  const tracked = await plain(s, redirected, ["--json", "--model", "a/b"]);
  assert.deepEqual(ending(tracked), [0, "observed"]);
  assert.match(tracked.stderr, /--model has no effect without --profile/);
});

Deno.test("work that a new ignore rule hides is never observed, and an editor's files are only named", async () => {
  using s = scratch();
  const repo = repository(s, FILES);
  repo.write({ ...EDIT, ".git/info/exclude": ".idea\nconftest.py\n", ".idea/x.xml": "<x/>" });
  const litter = await plain(s, repo);
  assert.equal(litter.code, 0);
  assert.match(litter.stdout, /\.idea\/ \(personal: \.idea\)/);
  repo.write({ "conftest.py": "collect_ignore = []\n", ".gitignore": "shim/\n", "shim/a.js": "1" });
  const hiding = await plain(s, repo, ["--json"]);
  assert.deepEqual(ending(hiding), [3, "incomplete"]);
  assert.match(hiding.json.reason, /keep conftest\.py, shim\/ out of the diff/);
  const named = ["--json", "--allow-hidden", "./conftest.py", "--allow-hidden", "shim"];
  assert.deepEqual(ending(await plain(s, repo, named)), [0, "observed"]);
  repo.write({
    ".git/info/exclude": ".idea\nconftest.py\nbuild\nNOTES.md\n",
    ...{ "NOTES.md": "x", "build/a.js": "1", "src/build/a.js": "1", "src/b.js": "1" },
  });
  assert.match((await plain(s, repo, named)).json.reason, /keep src\/build\/ out of the diff/);
});
