import assert from "node:assert/strict";
import { NO_REDIS, startRedis } from "../support/redis.ts";
import { denoRun } from "../support/scratch.ts";
import { NO_TERMINAL, onTerminal } from "../support/terminal.ts";
import { failure, tunerWorld } from "../support/tuner.ts";

const OPERATOR = { approval: "operator" };

/** Asks in a process of its own, as under roll, and returns the retry and the command to paste. */
async function asked(w) {
  await w.evaluate();
  const { message, details } = (await w.tool("update_policy", w.update())).json;
  assert.ok(message.endsWith(`\n${details.approveCommand}`));
  return {
    input: { ...w.update(), ...details.approvalRequest.retryInput },
    paste: details.approveCommand,
  };
}

Deno.test("a token writes nothing before approve and exactly once after it", {
  ignore: NO_TERMINAL,
}, async () => {
  await using w = await tunerWorld(OPERATOR);
  const { input, paste } = await asked(w);
  const pending = () =>
    failure(w.tuner.updatePolicy(input), "needs_confirmation", "operator_approval_pending");
  await pending();
  assert.equal((await w.s.run(["sh", "-c", `yes | ${paste}`])).code, 1);
  assert.equal((await onTerminal(w.s, paste, [["to approve", ""]])).code, 4);
  await pending();
  assert.deepEqual(w.ras.writes(), []);

  // The operator's shell has none of the agent's variables.
  const { code, screen } = await onTerminal(w.s, paste, [["to approve", "Y"]]);
  assert.equal(code, 0);
  assert.match(screen, /Tone +\| calm +\| cheerful[^]*Passed: this can be saved[^]*Approved/);
  await w.tuner.updatePolicy(input);
  await failure(w.tuner.updatePolicy(input), "action_denied");
  assert.equal(w.ras.writes().length, 1);
});

Deno.test(
  "a rejected token writes nothing, and cannot be approved later",
  { ignore: NO_TERMINAL },
  async () => {
    await using w = await tunerWorld(OPERATOR);
    const { input, paste } = await asked(w);
    assert.deepEqual((await w.cli(["approve", "--json"])).json.waiting.map(({ id }) => id), [
      input.toolActionApproval.id,
    ]);
    await onTerminal(w.s, [...denoRun("cli.ts"), "approve"], [["to approve", "n"]], { env: w.env });
    await failure(w.tuner.updatePolicy(input), "action_denied", "approval_rejected");
    assert.match((await onTerminal(w.s, paste, [])).screen, /no longer waiting/);
    assert.deepEqual(w.ras.writes(), []);
  },
);

Deno.test("the command for a Redis store holds no password, and asks for it", {
  ignore: NO_TERMINAL || NO_REDIS,
}, async () => {
  await using redis = await startRedis({ password: "hunter2/secret" });
  await using w = await tunerWorld(OPERATOR, { COUNTERSIGN_STORE: redis.url });
  const { input, paste } = await asked(w);
  const { screen } = await onTerminal(w.s, paste, [["password:", "hunter2/secret"], [
    "to approve",
    "y",
  ]]);
  assert.doesNotMatch(paste + screen, /hunter2/);
  assert.equal((await w.tuner.updatePolicy(input)).policyVersion, "v2");
});

Deno.test("a reset needs the operator too, even when its tool policy is log", async () => {
  await using w = await tunerWorld({ ...OPERATOR, tools: { reset_policy: { policy: "log" } } });
  const input = await w.approvedReset();
  await failure(w.tuner.resetPolicy(input), "needs_confirmation", "operator_approval_pending");
  assert.equal((await w.cli(["approve", input.toolActionApproval.id, "--reject"])).code, 0);
  await failure(w.tuner.resetPolicy(input), "action_denied", "approval_rejected");
  assert.deepEqual(w.ras.writes(), []);
});

Deno.test("tune --yes is no operator, but a person at tune's own question is", {
  ignore: NO_TERMINAL,
}, async () => {
  await using w = await tunerWorld(OPERATOR);
  w.s.write({ "change.yaml": "reason: warmer\npatch: { persona: { tone: warm } }\n" });
  const words = ["tune", "change.yaml", "--recruiter", "小林", "--yes"];
  const answering = (answer) =>
    onTerminal(w.s, [...denoRun("cli.ts"), ...words], [["Save this change?", answer]], {
      env: w.env,
    });
  assert.deepEqual([(await w.cli(words)).code, (await answering("")).code, w.ras.writes().length], [
    1,
    4,
    0,
  ]);
  assert.deepEqual([(await answering("y")).code, w.ras.writes().length], [0, 1]);
});

Deno.test(
  "a verdict that a later evaluation replaced is not offered, and a grant can be withdrawn",
  { ignore: NO_TERMINAL },
  async () => {
    await using w = await tunerWorld(OPERATOR);
    const old = await asked(w);
    const { input, paste } = await asked(w);
    assert.match((await onTerminal(w.s, old.paste, [])).screen, /no longer waiting/);
    await onTerminal(w.s, paste, [["to approve", "y"]]);
    assert.equal((await w.s.run(["sh", "-c", `${paste} --reject`])).code, 0);
    await failure(w.tuner.updatePolicy(input), "action_denied", "approval_rejected");
  },
);

Deno.test("the refusal gives the console's whole command, which needs nothing on the PATH", async () => {
  await using w = await tunerWorld(OPERATOR);
  await w.evaluate();
  const { message } = (await w.tool("update_policy", w.update())).json;
  const command = message.split("\n").find((line) => / console --approval-dir /.test(line));
  const { HOME, DENO_DIR } = w.s.env;
  const running = new Deno.Command("/bin/sh", {
    args: ["-c", `exec ${command} --no-open`],
    clearEnv: true,
    env: { HOME, DENO_DIR },
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const [firstLine] = await running.stdout.pipeThrough(new TextDecoderStream()).values().next()
    .then(({ value = "" }) => value.split("\n"));
  running.kill();
  await running.status;
  assert.match(firstLine, /^http:\/\/127\.0\.0\.1:\d+\//);
});
