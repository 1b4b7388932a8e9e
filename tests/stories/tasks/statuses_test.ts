// Whole tasks on a scripted Worker and Observer. No agent is installed or started.
import assert from "node:assert/strict";
import { stopTask } from "../../../lib/overseer/tasks/control.ts";
import { Task } from "../../../lib/overseer/tasks/task.ts";
import { assertEnded, inOrder, ordinary, terminal, write } from "../../support/oversight.ts";
import { until } from "../../support/scratch.ts";
import { scriptedProject } from "../../support/scripted_agents.ts";
import { never, report } from "../../support/scripted_model.ts";

const FAULT = { title: "No test", detail: "Add one." };
const approve = () => report("approve");
const busy = (request) => request.turn % 2 ? "Done." : write("a.txt", `${request.turn}\n`);

Deno.test("a Worker is sent back, fixes its work, passes and is followed, with no agent installed", async () => {
  using p = scriptedProject({
    profile: terminal(),
    worker: inOrder(write("sum.js", "a - b\n"), "Done.", write("sum.js", "a + b\n")),
    observer: ({ prompts }) => prompts[0].includes("+a + b") ? approve() : report("revise", FAULT),
  });
  const { code, json } = await p.run({ verify: "test -f sum.js" });
  assert.deepEqual([code, json.oversight.status, json.oversight.terminal_cycles], [0, "passed", 2]);
  assert.match(p.model.worker()[2].prompts[1], /No test/);

  const followed = await p.follow(json.task_id, "Look again.");
  assert.deepEqual([followed.json.attempt, followed.json.oversight.status], [2, "passed"]);
  assert.equal(p.model.worker().at(-1).prompts.at(-1), "Look again.");
});

Deno.test("a terminal Observer that quotes what is not there is incomplete, and the Worker is not told", async () => {
  using p = scriptedProject({
    profile: terminal(),
    worker: busy,
    observer: () => report("block", { ...FAULT, quote: "eval(" }),
  });
  assertEnded(p, await p.run(), [3, "completed", "incomplete"], /not there/);
  assert.deepEqual([p.model.worker().length, p.model.observers().length], [2, 1]);
});

Deno.test("block ends the task at once, whatever the other Roles say", async () => {
  using p = scriptedProject({
    profile: terminal({ roles: ["judge", "easy"] }),
    observer: ({ role }) => role === "judge" ? report("block", FAULT) : approve(),
  });
  assertEnded(p, await p.run(), [1, "completed", "blocked"], /judge said block/);
  assert.equal(p.model.worker().length, 1);
});

Deno.test("a task whose revisions are spent is blocked", async () => {
  using p = scriptedProject({
    profile: terminal({ max_revision_cycles: 2 }),
    worker: busy,
    observer: () => report("revise", FAULT),
  });
  const result = await p.run();
  assertEnded(p, result, [1, "completed", "blocked"], /no revision is left/);
  assert.deepEqual([result.json.oversight.terminal_cycles, result.json.open_findings.length], [
    3,
    1,
  ]);
});

Deno.test("a revision that changes nothing is not reviewed again", async () => {
  using p = scriptedProject({
    profile: terminal({ max_revision_cycles: 5 }),
    observer: () => p.model.observers().length === 1 ? report("revise", FAULT) : approve(),
  });
  assertEnded(p, await p.run(), [1, "completed", "blocked"], /changed nothing/);
  assert.equal(p.model.observers().length, 1);
});

Deno.test("a red verify under an approving Role is sent back with its log, then blocked", async () => {
  using p = scriptedProject({ profile: terminal(), worker: busy, observer: approve });
  const result = await p.run({ verify: "echo $((6 * 7)) failures; exit 1" });
  assertEnded(p, result, [1, "completed", "blocked"], /verify exited with 1/);
  assert.match(p.model.worker().at(-1).prompts[1], /42 failures/);
});

Deno.test("a tree that changes during the review is incomplete", async () => {
  using p = scriptedProject({
    profile: terminal(),
    observer: () => (p.repo.write({ "late.txt": "late\n" }), approve()),
  });
  assertEnded(p, await p.run(), [3, "completed", "incomplete"], /changed during the review/);
});

Deno.test("a Worker that times out is cancelled", async () => {
  using p = scriptedProject({ profile: terminal(), worker: never });
  // On a slow machine the time is up before the Supervisor has written anything.
  const { code, json } = await p.run({ timeoutSeconds: 0.5 });
  assert.deepEqual([code, json.state, json.oversight.status], [4, "stopped", "cancelled"]);
  assert.match(json.reason, /timed out/);
});

Deno.test("stop during the terminal review is cancelled", async () => {
  using p = scriptedProject({ profile: terminal(), observer: never });
  const running = p.run();
  await until(() => p.model.observers().length > 0);
  const [task] = await Task.all(p.s.env);
  assert.equal((await stopTask(task)).state, "stopped");
  assertEnded(p, await running, [4, "stopped", "cancelled"], /stopped/);
});

Deno.test("an ordinary Observer that times out leaves a diagnostic and holds nothing up", async () => {
  using p = scriptedProject({
    profile: ordinary(),
    roles: { watcher: { timeout_seconds: 0.05 } },
    worker: busy,
    observer: never,
  });
  assertEnded(p, await p.run(), [0, "completed", "observed"], /no Role reviewed/);
  assert.deepEqual(p.diagnostics(), ["timed_out"]);
});

Deno.test("the report that spends the money counts, and no Observer starts after it", async () => {
  using p = scriptedProject({
    profile: { ...terminal(), max_cost_usd: 0.005 },
    worker: busy,
    observer: () => report("revise", FAULT),
  });
  const result = await p.run();
  assertEnded(p, result, [3, "completed", "incomplete"], /max_cost_usd/);
  assert.deepEqual([p.model.observers().length, result.json.oversight.corrections], [1, 1]);
  assert.equal(result.json.open_findings.length, 1);
});
