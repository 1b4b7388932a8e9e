// Opt-in: REPLY_POLICY_TUNER_LIVE_TEST=1, with the service's URL and token and a recruiter's name.
import assert from "node:assert/strict";
import { createTuner, memoryStore } from "../../mod.ts";
import { tunerWorld } from "../support/tuner.ts";

/** Reads, validates, previews and evaluates. A write is stopped here, whatever the tuner does. */
async function smoke(env) {
  const tuner = createTuner({
    env,
    store: memoryStore(),
    fetch(url, init) {
      assert.match(init.method, /^(GET|POST)$/);
      return fetch(url, init);
    },
  });
  const { ras, warnings } = await tuner.diagnosticStatus();
  assert.equal(ras.health, "ok", warnings.join());
  const { tenantId, recruiterUsername } = await tuner.resolveRecruiterBinding({});
  const { policy, policyVersion } = await tuner.getPolicy({ tenantId });
  assert.equal((await tuner.validatePolicy({ tenantId, policy })).valid, true);
  const patch = { persona: { tone: `${policy.persona.tone}，有耐心` } };
  const change = { tenantId, basePolicyVersion: policyVersion, patch, recruiterUsername };
  assert.deepEqual((await tuner.validatePatch(change)).diff.map(({ path }) => path), [
    "persona.tone",
  ]);
  const { sampleMessage, previewReply } = await tuner.previewPolicyEffect(change);
  assert.ok(previewReply);
  const cases = [
    { caseId: "greeting", role: "primary", candidateMessage: sampleMessage },
    { caseId: "pay", role: "regression", candidateMessage: "工资多少？" },
  ];
  const { summary } = await tuner.submitEvaluatePolicyPatch(
    await tuner.buildEvaluateCases({ ...change, cases }),
  );
  assert.equal(summary.totalCases, 2);
  assert.equal((await tuner.getPolicy({ tenantId })).policyVersion, policyVersion);
}

if (Deno.env.get("REPLY_POLICY_TUNER_LIVE_TEST") === "1") {
  Deno.test("a real service answers as the tuner expects", () => smoke(Deno.env.toObject()));
}

Deno.test("the smoke test passes on the scripted service, and writes nothing", async () => {
  await using w = await tunerWorld({}, { REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME: "小林" });
  await smoke(w.env);
  assert.deepEqual(w.ras.writes(), []);
});
