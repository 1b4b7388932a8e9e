import assert from "node:assert/strict";
import { createTuner, fileStore } from "../../mod.ts";
import { NO_REDIS, startRedis } from "../support/redis.ts";
import { denoRun } from "../support/scratch.ts";
import { failure, filesUnder, FORMAL, tunerWorld } from "../support/tuner.ts";

async function race(w, input, envOf = () => ({})) {
  // The version stays, so that the service would accept every racer's write.
  w.ras.bend("PATCH", () => w.ras.revision = 1);
  const racers = await Promise.all(
    Array.from({ length: 8 }, (_, at) => w.tool("update_policy", input, envOf(at))),
  );
  assert.deepEqual(racers.map(({ json }) => json.code ?? "saved").sort(), [
    ...Array(7).fill("action_denied"),
    "saved",
  ]);
  assert.equal(w.ras.writes().length, 1);
}

Deno.test("update_policy writes once when eight processes share an approval", async () => {
  await using w = await tunerWorld();
  await race(w, await w.approved());
});

Deno.test("a process killed at any step leaves the gate shut or whole", async () => {
  await using w = await tunerWorld();
  w.ras.bend("PATCH", () => w.ras.revision = 1);
  const seen = new Set();
  for (let dieAt = 1, finished = false; !finished; dieAt++) {
    const folder = w.s.path(`store-${dieAt}`);
    const tuner = createTuner({ env: w.env, store: fileStore(folder) });
    await tuner.submitEvaluatePolicyPatch(w.evaluation(FORMAL));
    w.ras.requests.length = 0;
    const plan = JSON.stringify({ folder, dieAt, evaluation: w.evaluation() });
    const { code, stdout, stderr } = await w.s.run([
      ...denoRun("tests/support/killed_tuner.ts"),
      plan,
    ], { env: w.env });
    finished = code === 0;
    assert.ok(finished || code === 137, stderr);

    const answerTo = (input) =>
      tuner.updatePolicy(input).then(() => "saved", (e) => e.details.reason ?? e.code);
    const [old, fresh] = [await answerTo(w.update(FORMAL)), await answerTo(w.update())];
    const evaluated = w.ras.seen("evaluate").length > 0;
    if (evaluated) assert.match(old, /missing_evaluate|mismatch/);
    assert.match(
      fresh,
      evaluated ? /missing_evaluate|tool_policy_confirm/ : /missing_evaluate|mismatch/,
    );
    const sent = w.ras.writes().length;
    const { entries } = await tuner.getPolicyHistory({ tenantId: "tea" });
    if (sent) assert.ok(entries.some(({ kind }) => kind === "write"));
    const replayed = stdout && await answerTo({ ...w.update(), ...JSON.parse(stdout) });
    assert.ok(w.ras.writes().length <= 1, `two writes after a kill at step ${dieAt}`);
    seen.add(`${fresh} ${sent} ${replayed}`.trim());
  }
  assert.deepEqual([...seen], [
    "mismatch 0",
    "missing_evaluate 0",
    "tool_policy_confirm 0",
    "tool_policy_confirm 0 saved",
    "tool_policy_confirm 0 approval_invalid_or_expired",
    "tool_policy_confirm 1 approval_invalid_or_expired",
  ]);
});

Deno.test(
  "with Redis, machines share the gate, the approval and the history",
  { ignore: NO_REDIS },
  async () => {
    await using redis = await startRedis();
    await using w = await tunerWorld({}, { COUNTERSIGN_STORE: redis.url });
    const machine = (name) => ({ HOME: w.s.path(`home-${name}`) });
    assert.equal(
      (await w.tool("submit_evaluate_policy_patch", w.evaluation(), machine("a"))).code,
      0,
    );
    const { details } = (await w.tool("update_policy", w.update(), machine("b"))).json;
    await race(w, { ...w.update(), ...details.approvalRequest.retryInput }, machine);
    const { entries } =
      (await w.tool("get_policy_history", { tenantId: "tea" }, machine("c"))).json;
    assert.equal(entries.filter(({ kind }) => kind === "write").length, 1);
    assert.deepEqual(filesUnder(w.s.dir), []);
  },
);

Deno.test(
  "Redis killed midway gives a clear error and no write",
  { ignore: NO_REDIS },
  async () => {
    for (const during of ["evaluate", "validate-patch", undefined]) {
      await using redis = await startRedis({ password: "hunter2-secret" });
      await using w = await tunerWorld({}, { COUNTERSIGN_STORE: redis.url });
      const input = await w.approved();
      if (during) {
        w.ras.on(during, () => redis.kill());
        await failure(
          during === "evaluate" ? w.evaluate() : w.tuner.updatePolicy(w.update()),
          "store_unavailable",
        );
      } else await redis.kill();
      const { code, json, stdout, stderr } = await w.tool("update_policy", input);
      assert.deepEqual([code, json.code, w.ras.writes()], [3, "store_unavailable", []]);
      assert.ok(
        json.message.includes(`127.0.0.1:${redis.port}`) && !(stdout + stderr).includes("hunter2"),
      );
    }
  },
);

Deno.test("a store setting that is not Redis is an error, never a fall back to files", async () => {
  await using w = await tunerWorld({}, { COUNTERSIGN_STORE: "localhost:6379" });
  assert.match((await failure(w.evaluate(), "configuration_error")).message, /COUNTERSIGN_STORE/);
  assert.deepEqual(filesUnder(w.s.dir), []);
});
