import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../support/scratch.ts";
import { worktreeProject } from "../../support/worktree_task.ts";

/** Puts a stored task among those of `p`, and returns its id. */
function restore(p, fixture) {
  cpSync(join(ROOT, "tests/fixtures/stored", fixture, "tasks"), p.tasks, { recursive: true });
  return p.taskIds()[0];
}

const stepsIn = (page) => [...page.matchAll(/<li class="\w+"><p><b>(.*?)<\/b>/g)].map(([, t]) => t);

Deno.test("a stored worktree task still gives its work, its setup and its apply", async () => {
  using p = worktreeProject();
  const id = restore(p, "task_worktree/v1");
  const record = Deno.readTextFileSync(p.inTask("task.json"));
  Deno.writeTextFileSync(p.inTask("task.json"), record.replaceAll("/example", p.s.dir));
  // The fixture keeps no git objects, so the repository supplies them.
  p.repo.commit({ "new.txt": "new\n" });

  assert.equal((await p.delegate("diff", id, "--stat")).stdout, "added new.txt (+1 -0)\n");
  const { stdout } = await p.delegate("report", id);
  assert.match(stdout, /Setup exited with 0[^]*echo ready[^]*replaced with: true[^]*was applied/);
});

Deno.test("a task of the first release has a page, which says why it has no diff", async () => {
  using p = worktreeProject();
  const { stdout } = await p.delegate("report", restore(p, "task/v1"));
  assert.deepEqual(stepsIn(stdout).filter((step) => step.startsWith("Check")), [
    "Check 1: sent back to the Worker",
    "Check 2: passed",
  ]);
  assert.match(stdout, /No diff is shown: .* is gone/);
});

Deno.test("a page shows the files that were judged, and no secret", async () => {
  using p = worktreeProject();
  p.s.env.API_TOKEN = "tok_0123456789";
  const { id, dir } = await p.work("echo $API_TOKEN > key.txt", { text: "Use tok_0123456789." });
  Deno.writeTextFileSync(`${dir}/late.txt`, "late\n");
  const { stdout } = await p.delegate("report", id);
  assert.match(stdout, /edited after the verdict[^]*key\.txt/);
  assert.doesNotMatch(stdout, /late\.txt|0123456789/);
  assert.equal((await p.delegate("report", id, "--save", "poem.txt")).code, 2);
});
