import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { markOpen } from "../../../lib/overseer/records/open_reviews.ts";
import { sessionFolder } from "../../../lib/overseer/session/folder.ts";
import { readSession, saveSession } from "../../../lib/overseer/session/record.ts";
import { Task } from "../../../lib/overseer/tasks/task.ts";
import { reviewable } from "../../support/in_process.ts";
import { denoRun } from "../../support/scratch.ts";
import { NO_TERMINAL, onTerminal } from "../../support/terminal.ts";
import { COMMIT, worktreeProject } from "../../support/worktree_task.ts";

const ALL = ["--older-than", "0", "--yes"];
const outcomes = ({ json }) => json.items.map(({ outcome }) => outcome);

Deno.test("prune says what and how much, and removes nothing unasked or recent", async () => {
  using p = worktreeProject();
  const { id } = await p.work("head -c 3000000 /dev/zero > big.bin");
  await p.delegate("apply", id);
  assert.match((await p.prune("--yes")).stdout, /nothing is older than 30 days/);
  const dry = await p.prune(...ALL, "--dry-run");
  assert.match(dry.stdout, new RegExp(`^To remove: 1 worktree \\(3\\.\\d MB\\)[^]*${id}`));
  const unasked = await p.prune("--older-than", "0");
  assert.equal(unasked.code, 4);
  assert.match(unasked.stderr, /nothing was removed.*--yes/);
  assert.deepEqual(p.taskIds(), [id]);

  assert.match((await p.prune(...ALL)).stdout, /^To remove[^]*Removed 1 worktree/);
  assert.deepEqual(p.taskIds(), []);
  assert.equal(p.repo.git("branch", "--list", "delegate/*"), "");
  assert.doesNotMatch(p.repo.git("worktree", "list"), /\n/);
});

Deno.test("a task's age is that of its last attempt", async () => {
  using p = worktreeProject();
  const { id } = await p.work("true", { worktree: false });
  const task = await Task.open(p.s.env, id);
  await task.save({ ...await task.attempt(), ended_at: "2020-01-01T00:00:00.000Z" });
  assert.deepEqual(outcomes(await p.prune("--dry-run", "--json")), ["due"]);
  await p.goOn(id, "true");
  assert.deepEqual(outcomes(await p.prune("--dry-run", "--json")), []);
});

const UNAPPLIED = {
  "an edit": "touch new.txt",
  "a commit": `touch new.txt && ${COMMIT}`,
  "a file that it made git ignore": "mkdir own && echo '*' > own/.gitignore && touch own/a.js",
};
for (const [name, script] of Object.entries(UNAPPLIED)) {
  Deno.test(`a worktree with ${name} stays until --unapplied, and a commit for ever`, async () => {
    using p = worktreeProject();
    const { id } = await p.work(script);
    assert.deepEqual(outcomes(await p.prune(...ALL, "--json")), ["unapplied"]);
    assert.equal((await p.prune(id, "--yes")).code, 1);
    const { stdout } = await p.prune(id, "--yes", "--unapplied");
    assert.match(stdout, /Work that will be lost[^]*Removed 1 worktree/);
    assert.equal(p.repo.git("branch", "--list", "delegate/*") !== "", name === "a commit");
  });
}

Deno.test("work that was added after an apply is kept", async () => {
  using p = worktreeProject();
  const { id, dir } = await p.work("touch new.txt");
  await p.delegate("apply", id);
  Deno.writeTextFileSync(`${dir}/more.txt`, "more\n");
  assert.deepEqual(outcomes(await p.prune(...ALL, "--json")), ["unapplied"]);
});

Deno.test("work that was merged with git, or copied by hand, counts as applied", async () => {
  using p = worktreeProject();
  const merged = await p.work(`echo one > new.txt && ${COMMIT}`);
  await p.work("echo same > copied.txt");
  p.repo.git("merge", merged.json.branch);
  p.repo.commit({ "new.txt": "edited since\n", "copied.txt": "same\n" });
  assert.deepEqual(outcomes(await p.prune(...ALL, "--json")), ["removed", "removed"]);
});

Deno.test("a running task, and a host's open turn, stay whatever the flags", async () => {
  using p = worktreeProject();
  const { id } = await p.work("true");
  await (await Task.open(p.s.env, id)).claim("Go on.");
  const folder = sessionFolder(p.s.env, "open");
  const turn = { started_at: new Date().toISOString() };
  await saveSession(folder, { ...await readSession(folder), turn });
  const pruned = await p.prune(...ALL, "--unapplied", "--json");
  assert.deepEqual(outcomes(pruned), ["running", "running"]);
  assert.equal((await p.delegate("apply", id, "--anyway", "--json")).json.code, "task_running");
});

Deno.test("a locked worktree is reported and stays, and the others go", async () => {
  using p = worktreeProject();
  const locked = await p.work("true");
  await p.work("true");
  p.repo.git("worktree", "lock", locked.dir);
  const { code, stdout } = await p.prune(...ALL);
  assert.equal(code, 3);
  assert.match(stdout, /Removed 1 worktree[^]*Not removed[^]*locked/);
  assert.deepEqual(p.taskIds(), [locked.id]);
});

Deno.test("a worktree whose repository is gone may hold work", async () => {
  using p = worktreeProject();
  await p.work("touch new.txt");
  Deno.removeSync(p.repo.dir, { recursive: true });
  assert.deepEqual(outcomes(await p.prune(...ALL, "--json")), ["unapplied"]);
  assert.deepEqual(outcomes(await p.prune(...ALL, "--json", "--unapplied")), ["removed"]);
});

Deno.test("another program's task and a mistyped id lose nothing", async () => {
  using p = worktreeProject();
  const { id } = await p.work("true");
  p.s.write({ "home/.delegate/tasks/theirs/task.json": "{}" });
  for (const words of [[id, "theirs"], ["--older-than", "a week"], [id, "--older-than", "1"]]) {
    assert.equal((await p.prune(...words, "--yes")).code, 2);
  }
  assert.equal(p.taskIds().length, 2);
  await p.prune(...ALL);
  assert.deepEqual(p.taskIds(), ["theirs"]);
});

Deno.test("a pruned review's pass still holds, and one under way stays", async () => {
  using p = reviewable();
  p.repo.write({ "new.txt": "new\n" });
  const first = await p.review();
  const second = await p.review();
  await markOpen(p.s.env, second.folder.split("/").at(-1));
  await p.overseer("prune", ...ALL);
  assert.deepEqual([existsSync(first.folder), existsSync(second.folder)], [false, true]);
  assert.equal((await p.overseer("check")).code, 0);

  Deno.removeSync(p.s.path("home/.countersign/open_reviews"), { recursive: true });
  await p.overseer("prune", ...ALL);
  assert.deepEqual(readdirSync(p.s.path("home/.countersign/objects")), []);
});

Deno.test("work that appears while prune asks is kept", { ignore: NO_TERMINAL }, async () => {
  using p = worktreeProject();
  const { id, dir } = await p.work("true");
  const { code, screen } = await onTerminal(p.s, [...denoRun("cli.ts"), "overseer", "prune", id], [
    ["Remove them?", () => Deno.writeTextFileSync(`${dir}/late.txt`, "late\n")],
    ["", "y"],
  ]);
  assert.equal(code, 1);
  assert.match(screen, /To remove: 1 worktree[^]*Nothing was removed[^]*was not applied/);
});
