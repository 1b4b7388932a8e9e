// The ways of not passing that only the real Pi can show. The others are in tests/overseer/tasks.
import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { assertEnded, inOrder, project, terminal, write } from "../support/oversight.ts";
import { call, never, report } from "../support/scripted_model.ts";
import { until } from "../support/scratch.ts";

const FAULT = { title: "No test", detail: "Add one." };
const approve = () => report("approve");
const busy = (request) => request.turn % 2 ? "Done." : write("a.txt", `${request.turn}\n`);

const SILENCES = {
  "hangs": [never, /timed out/, undefined, { timeout_seconds: 1 }],
  "answers 429": [() => ({ status: 429 }), /provider failed: 429/, 4],
  "only writes prose": [() => 'I approve. {"verdict": "approve"}', /even after a reminder/, 2],
  "gives two verdicts at once": [
    inOrder({ tools: [...approve().tools, ...report("block", FAULT).tools] }),
    /no report/,
    3,
  ],
};
for (const [name, [observer, reason, requests, more]] of Object.entries(SILENCES)) {
  Deno.test(`a terminal Observer that ${name} is incomplete, and the Worker is not told`, async () => {
    await using p = project({ profile: terminal(more), worker: busy, observer });
    assertEnded(p, await p.run(), [3, "completed", "incomplete"], reason);
    assert.equal(p.model.worker().length, 2);
    if (requests) assert.equal(p.model.observers().length, requests);
  });
}

Deno.test("a terminal Observer that crashes is incomplete", async () => {
  await using p = project({ profile: terminal(), observer: never });
  p.s.write({
    "noting-pi": `#!/bin/sh\n[ "$2" = json ] && echo $$ > "$HOME/pid"\nexec "${p.pi}" "$@"\n`,
  });
  chmodSync(p.s.path("noting-pi"), 0o755);
  const running = p.run("--pi", "../noting-pi");
  await until(() => p.model.observers().length > 0);
  Deno.kill(Number(readFileSync(p.s.path("home/pid"), "utf8")), "SIGKILL");
  assertEnded(p, await running, [3, "completed", "incomplete"], /Pi was killed/);
});

Deno.test("prose and then a report, after the reminder, is a verdict", async () => {
  await using p = project({ profile: terminal(), observer: inOrder("Looks fine.", approve) });
  assert.equal((await p.run()).json.oversight.status, "passed");
});

Deno.test("a Worker whose provider fails is failed and incomplete", async () => {
  await using p = project({ profile: terminal(), worker: () => ({ status: 401 }) });
  assertEnded(p, await p.run(), [3, "failed", "incomplete"], /401/);
});

Deno.test("an Observer does not go on once the money is spent", async () => {
  await using p = project({
    profile: { ...terminal(), max_cost_usd: 0.03 },
    observer: () => call("ls", {}),
  });
  const result = await p.run();
  assertEnded(p, result, [3, "completed", "incomplete"], /max_cost_usd/);
  assert.deepEqual([p.model.observers().length, result.json.oversight.cost_usd], [3, 0.03]);
});

Deno.test("past max_tool_calls an Observer is told to report, and is ended if it does not", async () => {
  await using p = project({
    profile: terminal({ roles: ["obedient", "stubborn"] }),
    roles: { obedient: { max_tool_calls: 2 }, stubborn: { max_tool_calls: 2 } },
    observer: ({ role, turn }) => role === "obedient" && turn === 3 ? approve() : call("ls", {}),
  });
  assertEnded(p, await p.run(), [3, "completed", "incomplete"], /^stubborn[^;]*max_tool_calls/);
  const { results } = p.model.observers("obedient").at(-1);
  assert.deepEqual(results.map((text) => /README/.test(text)), [true, true, false]);
  assert.equal(p.model.observers("stubborn").length, 4);
});

Deno.test("what fails the preflight makes no task and no request", async (t) => {
  await using p = project({ profile: terminal() });
  const refused = (name, flags, expected) =>
    t.step(name, async () => {
      const { code, json } = await p.run(...flags);
      assert.deepEqual([code, json.code], expected);
      assert.deepEqual([p.model.requests, p.taskIds()], [[], []]);
    });
  const judge = (keys) =>
    p.repo.write({ ".agents/overseers/roles/judge.md": `---\n${keys}\n---\nX` });

  p.s.write({ "old-pi": "#!/bin/sh\necho 0.73.1 >&2\n" });
  chmodSync(p.s.path("old-pi"), 0o755);
  await refused("an old Pi", ["--pi", p.s.path("old-pi")], [3, "pi_too_old"]);
  await refused("no Pi", ["--pi", p.s.path("none")], [3, "pi_missing"]);
  await refused("an unknown Worker model", ["--model", "scripted/work"], [3, "unknown_model"]);
  p.s.env.DELEGATE_HOME = p.repo.path("state");
  await refused("tasks kept in the work tree", [], [2, "state_in_workspace"]);
  delete p.s.env.DELEGATE_HOME;
  judge("run_with_model: scripted/obs");
  await refused("an unknown Observer model", [], [3, "unknown_model"]);
  judge("activation_probabilty: 1");
  await refused("an invalid Profile", [], [2, "invalid_file"]);
  judge("name: Judge");
  const models = "home/.pi/agent/models.json";
  const text = readFileSync(p.s.path(models), "utf8");
  p.s.write({ [models]: text.replace('"apiKey":"scripted"', '"apiKey":"!false"') });
  await refused("a key command that fails", [], [3, "no_credentials"]);
  p.repo.write({ ".git": null });
  await refused("no git work tree", [], [3, "not_a_work_tree"]);
});
