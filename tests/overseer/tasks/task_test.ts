import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { readSession } from "../../../lib/overseer/agents/saved_session.ts";
import { passStore } from "../../../lib/overseer/tasks/oversee.ts";
import { reportOn } from "../../../lib/overseer/tasks/report.ts";
import { Task } from "../../../lib/overseer/tasks/task.ts";
import { readLog, readRecord } from "../../../lib/overseer/records/stored.ts";
import { passesOf } from "../../../lib/overseer/records/passes.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

function storedTask(s) {
  cpSync(join(ROOT, "tests/fixtures/stored/task/v1"), s.dir, { recursive: true });
  return { DELEGATE_HOME: s.dir, COUNTERSIGN_HOME: s.dir };
}

Deno.test("a task and its pass, as the first release stored them, still open", async () => {
  using s = scratch();
  const env = storedTask(s);
  const [task] = await Task.all(env);
  const { state, oversight } = await reportOn(task);
  assert.deepEqual([state, oversight.status, oversight.terminal_cycles], [
    "completed",
    "passed",
    2,
  ]);
  const { tree, task: text } = await readRecord(
    task.oversight,
    "attempts/1/cycles/2/decision.json",
  );
  assert.equal(text, "Do the task.");
  const runs = await readLog(task.oversight, "runs.jsonl");
  assert.deepEqual(runs.map(({ verdict }) => verdict), ["revise", "approve"]);
  const [pass] = await passesOf(passStore(env), tree);
  assert.equal(pass.snapshot_digest, (await task.snapshot()).digest);
});

Deno.test("a stored task of Claude Code's opens, with its agents and its Session", async () => {
  const env = { DELEGATE_HOME: join(ROOT, "tests/fixtures/stored/task_agents/v1") };
  const [task] = await Task.all(env);
  assert.deepEqual([task.record.worker, task.record.observer], ["claude", "claude"]);
  assert.deepEqual((await reportOn(task)).worker, { message: "Done.", cost_usd: 0.004 });
  assert.deepEqual(await readSession(task.dir), {
    id: "ad97d10f-8219-46b4-9db1-025563b4b23e",
    cost_usd: 0.004,
    unpriced_tokens: 0,
  });
});

Deno.test("of eight follow-ups at once, one opens an attempt", async () => {
  using s = scratch();
  const [task] = await Task.all(storedTask(s));
  const claims = Array.from({ length: 8 }, () => task.claim("More.").catch(({ code }) => code));
  const outcomes = (await Promise.all(claims)).map((outcome) => outcome.attempt ?? outcome);
  assert.deepEqual(outcomes.sort(), [2, ...Array(7).fill("task_running")]);
});

Deno.test("a task in a later format is refused, not guessed at", async () => {
  using s = scratch();
  s.write({ "tasks/t/task.json": '{"schema_version":2,"program":"countersign"}' });
  await assert.rejects(Task.open({ DELEGATE_HOME: s.dir }, "t"), { code: "unknown_format" });
});
