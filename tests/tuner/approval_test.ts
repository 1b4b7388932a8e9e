import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createTuner } from "../../mod.ts";
import { falseClaim, refusal, startRas } from "../support/ras.ts";
import { casesOf, failure, filesUnder, FORMAL, tunerWorld } from "../support/tuner.ts";

const INVALID = ["action_denied", "approval_invalid_or_expired"];

Deno.test("a policy JSON that does not list reset_policy keeps its confirmation", async () => {
  await using w = await tunerWorld({ tools: { update_policy: { policy: "log" } } });
  await w.approvedReset();
  await w.approved();
  assert.deepEqual(w.ras.writes(), []);
});

Deno.test("deny stops any tool before it makes a request", async () => {
  const deny = { policy: "deny" };
  await using w = await tunerWorld({
    tools: { get_policy: deny, submit_evaluate_policy_patch: deny, reset_policy: deny },
  });
  for (
    const call of [
      () => w.tuner.getPolicy({ tenantId: "tea" }),
      w.evaluate,
      () => w.tuner.resetPolicy(w.reset()),
    ]
  ) {
    await failure(call(), "action_denied", "tool_policy_deny");
  }
  assert.deepEqual(w.ras.requests, []);
});

Deno.test("a policy JSON that cannot be understood stops the tuner, naming the cause", () => {
  const causes = {
    "": /not JSON/,
    "[]": /object/,
    '{"approval":"Operater"}': /approval/,
    '{"approvalTtlMs":0}': /approvalTtlMs/,
  };
  for (const [REPLY_POLICY_TUNER_POLICY_JSON, message] of Object.entries(causes)) {
    assert.throws(() => createTuner({ env: { REPLY_POLICY_TUNER_POLICY_JSON } }), {
      code: "configuration_error",
      message,
    });
  }
});

Deno.test("an approval comes back after a definite refusal, and only then", async () => {
  await using w = await tunerWorld({}, { REPLY_AUTHORITY_TIMEOUT_MS: "2000" });
  const input = await w.approved();
  w.ras.on("PATCH", () => refusal(429));
  await failure(w.tuner.updatePolicy(input), "rate_limited");
  await failure(w.tuner.updatePolicy(input), "rate_limited");

  const redirect = { status: 303, headers: { location: "/tenants/tea/reply-policy" }, body: "" };
  for (const answer of ["drop", "hang", refusal(500), refusal(504), redirect, { body: "{" }]) {
    const again = await w.approved();
    w.ras.requests.length = 0;
    w.ras.on("PATCH", () => answer);
    const error = await failure(w.tuner.updatePolicy(again), "write_outcome_unknown");
    assert.match(error.message, /Read the policy again/);
    assert.equal(error.details.status, answer.status ?? (answer.body && 200));
    await failure(w.tuner.updatePolicy(again), ...INVALID);
    assert.deepEqual(w.ras.requests.map(({ route }) => route), ["PATCH"]);
  }
});

Deno.test("a write that never connected leaves its approval usable", async () => {
  await using w = await tunerWorld();
  const input = await w.approved();
  await w.ras.close();
  for (const _ of [1, 2]) await failure(w.tuner.updatePolicy(input), "ras_unreachable");
});

Deno.test("an approval whose file is gone is gone, whatever the process remembers", async () => {
  await using w = await tunerWorld();
  const input = await w.approved();
  Deno.removeSync(w.s.path("approvals"), { recursive: true });
  await failure(w.tuner.updatePolicy(input), ...INVALID);
});

Deno.test("an approval's id cannot name another file", async () => {
  await using w = await tunerWorld();
  const input = await w.approved();
  w.s.write({ "copy.json": readFileSync(filesUnder(w.s.path("approvals"))[0]) });
  for (const id of ["../copy", "x/../../copy", w.s.path("copy"), "\0"]) {
    await failure(w.tuner.updatePolicy({ ...input, toolActionApproval: { id } }), ...INVALID);
  }
  assert.ok(existsSync(w.s.path("copy.json")));
});

Deno.test("an approval does not fit another input that reads the same when joined", async () => {
  await using w = await tunerWorld();
  const input = await w.approvedReset({ tenantId: "tea", basePolicyVersion: "v1:a", reason: "b" });
  await failure(
    w.tuner.resetPolicy({ ...input, basePolicyVersion: "v1", reason: "a:b" }),
    ...INVALID,
  );
});

Deno.test("neither a pass nor an approval carries over to another service", async () => {
  await using w = await tunerWorld();
  await using other = await startRas();
  const elsewhere = w.tunerWith({ REPLY_AUTHORITY_URL: other.url });
  const input = await w.approved();
  await failure(elsewhere.updatePolicy(input), "publish_not_allowed", "missing_evaluate");
  await failure(elsewhere.resetPolicy(await w.approvedReset()), ...INVALID);
  assert.deepEqual(other.writes(), []);
  await w.tunerWith({ REPLY_AUTHORITY_URL: `${w.ras.url}/ ` }).updatePolicy(input);
});

Deno.test("a pass under the incremental rule does not count under the strict one", async () => {
  await using w = await tunerWorld();
  const lax = w.tunerWith({ REPLY_POLICY_TUNER_POLICY_JSON: '{"gateMode":"incremental"}' });
  await lax.submitEvaluatePolicyPatch(w.evaluation());
  await w.shut("mismatch");
});

Deno.test("key order does not change a patch, and list order does", async () => {
  await using w = await tunerWorld();
  const input = await w.approved({
    persona: { tone: "t", humor: "h" },
    factGate: { verifiableClaimTypes: ["a", "b"] },
  });
  const reordered = (types) => ({
    factGate: { verifiableClaimTypes: types },
    persona: { humor: "h", tone: "t" },
  });
  await w.shut("mismatch", { ...input, patch: reordered(["b", "a"]) });
  assert.equal(
    (await w.tuner.updatePolicy({ ...input, patch: reordered(["a", "b"]) })).policyVersion,
    "v2",
  );
});

Deno.test("a pass ends when the tenant's next evaluation starts, however that one goes", async () => {
  await using w = await tunerWorld({}, { REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS: "1500" });
  const later = {
    mismatch: () => w.evaluate(FORMAL),
    hard_block: () => (w.ras.bend("evaluate", (answer) => falseClaim(answer)), w.evaluate()),
    missing_evaluate:
      () => (w.ras.on("evaluate", () => "hang"), failure(w.evaluate(), "ras_timeout")),
  };
  for (const [reason, evaluate] of Object.entries(later)) {
    w.ras.on("evaluate", undefined);
    const input = await w.approved();
    await evaluate();
    await w.shut(reason, input);
  }
});

Deno.test("a slow pass that finishes after a later block is told that it does not count", async () => {
  await using w = await tunerWorld();
  w.ras.on("evaluate", async () => {
    w.ras.bend("evaluate", (answer) => falseClaim(answer));
    await w.evaluate();
  });
  const { orchestration } = await w.evaluate();
  assert.equal(orchestration.publishBlocked, true);
  assert.match(orchestration.guidance, /newer evaluation/);
  await w.shut("hard_block");
});

Deno.test("an answer that does not match the request opens nothing", async () => {
  await using w = await tunerWorld();
  for (
    const edit of [
      (answer) => answer.tenantId = "noodles",
      (answer) => answer.basePolicyVersion = "v0",
      (answer) => answer.cases.pop(),
      (answer) => answer.cases.push(answer.cases[0]),
      (answer) => answer.cases[1] = answer.cases[0],
      (answer) => answer.cases[0].role = "regression",
      (answer) => answer.summary.totalCases = 0,
      (answer) => answer.summary.hardRecommendedForPublish = "true",
    ]
  ) {
    w.ras.bend("evaluate", edit);
    await failure(w.evaluate(), "ras_bad_answer");
    await w.shut("missing_evaluate");
  }
});

Deno.test("cases that cannot make an evaluation are refused before any request", async () => {
  await using w = await tunerWorld();
  for (
    const cases of [
      ...["p1 p1 r1", "p1 p2", "r1 r2", "p1 g1"].map((ids) => casesOf(ids)),
      casesOf("p1 r1", "noodles"),
    ]
  ) {
    await failure(w.tuner.submitEvaluatePolicyPatch({ ...w.change(), cases }), "invalid_input");
  }
  assert.deepEqual(w.ras.requests, []);
});

Deno.test("a damaged or future-dated record shuts the gate", async () => {
  await using w = await tunerWorld();
  const dated = (value) => (text) => text.replace(/(?<="(finishedAt|expiresAt)":)\d+/, value);
  const damages = [
    () => "",
    (text) => text.slice(0, -9),
    () => "null",
    dated("9e15"),
    dated('"soon"'),
    dated("null"),
  ];
  for (const damage of [...damages, (text) => text.replace('"format":1', '"format":2')]) {
    for (
      const [name, ...refused] of [["result-", "publish_not_allowed", "corrupt_record"], [
        "approval-",
        ...INVALID,
      ]]
    ) {
      const input = await w.approved();
      for (const path of filesUnder(w.s.dir).filter((each) => each.includes(name))) {
        writeFileSync(path, damage(readFileSync(path, "utf8")));
      }
      await failure(w.tuner.updatePolicy(input), ...refused);
    }
  }
  assert.deepEqual(w.ras.writes(), []);
});

Deno.test("records are private, and clearing expired ones leaves other files alone", async () => {
  await using w = await tunerWorld();
  await w.approved();
  for (const path of filesUnder(w.s.dir)) assert.equal(statSync(path).mode & 0o777, 0o600, path);
  const foreign = {
    "approvals/notes.json": "{",
    "approvals/old.json": '{"format":1,"expiresAt":1}',
    "gates/x.json": "{",
  };
  w.s.write(foreign);
  w.skew = 300_001;
  await w.approved();
  assert.equal(filesUnder(w.s.path("approvals")).length, 3);
  for (const name of Object.keys(foreign)) assert.ok(existsSync(w.s.path(name)), name);
});

Deno.test("a gate that cannot be written stops the evaluation before it is sent", async () => {
  await using w = await tunerWorld();
  w.s.write({ gates: "a file where the folder should be" });
  assert.match((await failure(w.evaluate(), "store_unavailable")).message, /gates/);
  assert.deepEqual(w.ras.requests, []);
});
