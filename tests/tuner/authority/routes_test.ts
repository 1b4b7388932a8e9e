import assert from "node:assert/strict";
import { CountersignError } from "../../../lib/base/errors.ts";
import { memoryStore } from "../../../lib/store/memory.ts";
import { BUILT_IN_POLICY } from "../../../lib/tuner/authority/built_in_policy.ts";
import { client, ENGLISH, inputFor } from "./client.ts";

Deno.test("the demo tenant and its recruiter are there at first use", async () => {
  const { call, read } = client({ now: () => 0 });
  assert.deepEqual(await call("GET", "/health", undefined, { headers: {} }), {
    http: 200,
    status: "ok",
    timestamp: "1970-01-01T00:00:00.000Z",
  });
  const { role, tenantIds, scopes } = await call("GET", "/auth/context");
  assert.deepEqual([role, tenantIds, scopes.length], ["admin", null, 5]);
  const { tenants: [{ manifest, ready, hasLocalReplyPolicy }] } = await call(
    "GET",
    "/admin/tenants",
  );
  assert.deepEqual([manifest.bindings, ready, hasLocalReplyPolicy], [
    { zhipin: [{ username: "demo-recruiter" }] },
    true,
    false,
  ]);
  const recruiterBinding = { platform: "zhipin", username: "demo-recruiter" };
  assert.deepEqual(await call("POST", "/resolve-recruiter-binding", recruiterBinding), {
    http: 200,
    tenantId: "demo",
    recruiterBinding,
  });
  const { source, policy, warnings } = await read();
  assert.deepEqual([source, policy, warnings], ["default", BUILT_IN_POLICY, []]);
});

Deno.test("with a token set, no other opens any route", async () => {
  const { call, route } = client({ token: "right" });
  const statusWith = async (headers, path = route) =>
    (await call("GET", path, undefined, { headers })).http;
  assert.equal(await statusWith({ authorization: "Bearer right" }), 200);
  for (const path of [route, "/auth/context", "/admin/tenants", "/nowhere"]) {
    for (const authorization of ["", "Bearer wrong", "Bearer ", "right"]) {
      assert.equal(await statusWith({ authorization }, path), 401);
    }
  }
});

Deno.test("validating shows each changed setting and stores nothing", async () => {
  const { validate, read, call, route } = client();
  const before = await read();
  const { diff, policy } = await validate({
    persona: { length: "short", tone: before.policy.persona.tone },
    stageGoals: { trust_building: { ctaStrategy: ["a", "b"] } },
    industryVoices: { default: { jargon: [] } },
  });
  assert.deepEqual(diff, [
    { path: "persona.length", before: "medium", after: "short" },
    {
      path: "stageGoals.trust_building.ctaStrategy",
      before: "询问候选人想找兼职还是全职",
      after: "a\nb",
    },
    { path: "industryVoices.default.jargon", before: ["排班", "带教"], after: [] },
  ]);
  delete policy.outputGuards;
  delete policy.stageGoals.private_channel;
  const whole = (await call("POST", `${route}:validate`, { policy })).policy;
  assert.deepEqual(whole.stageGoals.private_channel, policy.stageGoals.trust_building);
  assert.deepEqual(whole.outputGuards.maxQuestionsByMode, { minimal: 1, focused: 2 });
  assert.equal((await validate({ factGate: { mode: "open" } })).warnings.length, 1);
  assert.deepEqual(await read(), before);
});

Deno.test("an invalid patch is refused in the operator's language, and never saved", async (t) => {
  const patches = [
    { persona: { length: "tiny", tonne: "warm" } },
    { persona: null },
    { persona: { tone: null }, mood: 1 },
    JSON.parse('{"__proto__": {"polluted": true}, "industryVoices": {"__proto__": {}}}'),
    { stageGoals: { trust_building: { ctaStrategy: [1], successCriteria: "one" } } },
    { hardConstraints: { rules: [] } },
    { hardConstraints: { rules: [{ id: "a", rule: " ", level: "high" }] } },
    { defaultIndustryVoiceId: "constructor" },
    { outputGuards: { maxQuestionsByMode: { focused: 4 }, blockFirstTurnSpecificFacts: "yes" } },
    { persona: { tone: "长".repeat(400_000) } },
    { persona: { tone: "x".repeat(3_000_000) } },
    JSON.parse(`${'{"a":'.repeat(40)}1${"}".repeat(40)}`),
  ];
  for (const env of [{}, ENGLISH]) {
    const authority = client({ env });
    const messages = [];
    for (const patch of patches) {
      const { http, statusCode, message } = await authority.save(patch);
      assert.deepEqual([http, statusCode], [400, 400]);
      messages.push(message);
    }
    assert.equal((await authority.read()).source, "default");
    await t.assertSnapshot(messages.join("\n"));
  }
});

Deno.test("a wrong request gets the status that the service documents", async () => {
  const { call, onBase, route, preview, evaluate, save } = client();
  const twin = { caseId: "same", role: "primary", input: inputFor("hi") };
  const answers = [
    [404, call("GET", "/tenants/nobody/reply-policy")],
    [404, call("GET", "/tenants/..%2Fdemo/reply-policy")],
    [404, call("GET", "/tenants/%E0/reply-policy")],
    [404, call("DELETE", "/admin/tenants/demo")],
    [404, call("POST", "/resolve-recruiter-binding", { platform: "zhipin", username: "nobody" })],
    [400, call("PATCH", route, undefined, { body: "{" })],
    [400, call("PATCH", route, undefined, { body: new Uint8Array([0x7b, 0xff, 0x7d]) })],
    [400, save({}, { reason: " " })],
    [409, save({ nonsense: 1 }, { basePolicyVersion: "demo:default:old" })],
    [403, preview({}, "hi", { username: "stranger" })],
    [400, preview({}, "hi", { tenantId: "other" })],
    [400, evaluate({}, [])],
    [400, evaluate({}, Array(11).fill("hi"))],
    [400, onBase("POST", ":evaluate", { patch: {}, cases: [twin, twin] })],
    [400, onBase("POST", ":evaluate", { patch: {}, cases: [null] })],
  ];
  assert.deepEqual(
    (await Promise.all(answers.map(([, answer]) => answer))).map(({ http }) => http),
    answers.map(([http]) => http),
  );
});

Deno.test("an aborted write rejects as fetch does, and saves nothing", async () => {
  const { onBase, read } = client();
  const signal = AbortSignal.abort(new Error("stop"));
  await assert.rejects(onBase("PATCH", "", { patch: {}, reason: "r" }, { signal }), /stop/);
  assert.equal((await read()).source, "default");
});

Deno.test("a full disk is named as such, in the operator's language", async () => {
  const details = { place: "/data", reason: "disk_full" };
  const full = new CountersignError("failed", "store_unavailable", "ENOSPC", details);
  const store = { ...memoryStore(), replace: () => Promise.reject(full) };
  const { http, message } = await client({ store }).save({ persona: { tone: "热情" } });
  assert.deepEqual([http, message], [500, "/data 的空间已满，请清理后重试"]);
});
