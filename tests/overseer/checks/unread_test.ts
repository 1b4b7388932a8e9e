// A file that is large, or a submodule that is absent, gives its signal or is named as unread.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { scanChange } from "../../../lib/overseer/checks/find.ts";
import { scratch } from "../../support/scratch.ts";
import { started } from "../git/opened.ts";

const MIB = 1024 * 1024;
const CONFLICT = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n";
const TEST = 'test("adds", () => { assert.equal(add(1, 2), 3); });\n';
const filler = (mib) => `${"x".repeat(1023)}\n`.repeat(mib * MIB / 1024);

async function scanned({ workspace, start }) {
  const { signals, unread } = await scanChange(workspace, start, await workspace.currentTree());
  return [
    ...signals.map(({ kind, path }) => `${kind} ${path}`),
    ...unread.map(({ reason }) => reason),
  ];
}

Deno.test("a conflict in a 5 MB lock file and a test gone from a 17 MB file are signals", async () => {
  using s = scratch();
  const task = await started(s, { "yarn.lock": filler(5), "a.test.js": filler(17) + TEST });
  task.repo.write({ "yarn.lock": filler(5) + CONFLICT, "a.test.js": filler(17) });
  assert.deepEqual(await scanned(task), ["test_deleted a.test.js", "conflict_marker yarn.lock"]);
});

Deno.test("past the size limit, code and a conflict are named as unread, and plain data is not", async () => {
  using s = scratch();
  const task = await started(s, {});
  const large = filler(33);
  task.repo.write({ "a.js": large, "data.csv": large, "big.lock": large + CONFLICT });
  const [code, lock, ...rest] = await scanned(task);
  assert.match(code, /^a\.js is over 32 MiB, so its tests and code were not read/);
  assert.match(lock, /^big\.lock is over 32 MiB, so the merge conflict/);
  assert.deepEqual(rest, []);
});

Deno.test("a submodule that is bumped but not checked out is named as unread", async () => {
  using s = scratch();
  const link = (repo, digit) =>
    repo.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},lib`);
  const task = await started(s, {}, (repo) => {
    mkdirSync(repo.path("lib"));
    link(repo, "1");
  });
  task.repo.write({ "a.txt": "a\n" });
  assert.deepEqual(await scanned(task), []);
  link(task.repo, "2");
  assert.match((await scanned(task)).join(), /^the submodule lib changed but is not checked out/);
});
