import assert from "node:assert/strict";
import { createTuner, memoryStore } from "../../mod.ts";
import fc from "../support/fast_check.ts";
import { falseClaim, refusal, startRas, TOKEN } from "../support/ras.ts";
import { casesOf, CHEERFUL, FORMAL } from "../support/tuner.ts";

const GATE_TTL = 900_000;
const APPROVAL_TTL = 300_000;
// Lopsided, so that runs often get as far as a write.
const mostly = (usual, ...others) => fc.constantFrom(usual, usual, usual, usual, ...others);
const where = { service: mostly(0, 1), patch: mostly(CHEERFUL, FORMAL) };
const step = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      do: fc.constant("evaluate"),
      ...where,
      ends: mostly("pass", "block", "error"),
    }),
  },
  { weight: 4, arbitrary: fc.record({ do: fc.constant("approve"), ...where }) },
  {
    weight: 5,
    arbitrary: fc.record({ do: fc.constant("update"), ...where, back: mostly(0, 1, 2) }),
  },
  {
    weight: 1,
    arbitrary: fc.record({
      do: fc.constant("wait"),
      ms: fc.constantFrom(APPROVAL_TTL, GATE_TTL + 1),
    }),
  },
);

Deno.test("a write happens exactly when the newest evaluation at that service passed that patch and a live approval is spent", async () => {
  await using first = await startRas();
  await using second = await startRas();
  const services = [first, second];
  // The version never moves, as after a revert, so that only the gate stands in a write's way.
  for (const ras of services) ras.bend("PATCH", () => ras.revision = 1);
  const outcomes = { written: 0, refused: 0 };

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 20 }), async (steps) => {
      let time = 0;
      const store = memoryStore();
      const tuners = services.map(({ url }) => {
        const env = { REPLY_AUTHORITY_URL: url, REPLY_AUTHORITY_BEARER_TOKEN: TOKEN };
        return createTuner({ env, store, now: () => time });
      });
      const newest = [];
      const approvals = [];
      for (const { do: action, service, patch, ...rest } of steps) {
        const [ras, tuner] = [services[service], tuners[service]];
        const update = { tenantId: "tea", basePolicyVersion: "v1", patch, reason: "why" };
        const pass = newest[service];
        const open = pass?.ends === "pass" && pass.patch === patch && time - pass.time <= GATE_TTL;
        const before = first.writes().length + second.writes().length;
        let allowed = false;
        if (action === "wait") time += rest.ms;
        else if (action === "evaluate") {
          if (rest.ends === "error") ras.on("evaluate", () => refusal(500));
          else ras.bend("evaluate", (answer) => rest.ends === "block" && falseClaim(answer));
          await tuner.submitEvaluatePolicyPatch({ ...update, cases: casesOf() }).catch(() => {});
          newest[service] = { patch, time, ends: rest.ends };
        } else if (action === "approve") {
          const error = await tuner.updatePolicy(update).catch((thrown) => thrown);
          assert.equal(error.code, open ? "needs_confirmation" : "publish_not_allowed");
          if (open) approvals.unshift({ id: error.details.approvalRequest.id, pass, time });
        } else if (approvals[rest.back]) {
          const approval = approvals[rest.back];
          allowed = open && approval.pass === pass && !approval.spent &&
            time - approval.time < APPROVAL_TTL;
          await tuner.updatePolicy({ ...update, toolActionApproval: { id: approval.id } }).catch(
            () => {},
          );
          approval.spent ||= allowed;
          outcomes[allowed ? "written" : "refused"]++;
        }
        assert.equal(first.writes().length + second.writes().length - before, allowed ? 1 : 0);
      }
    }),
    { seed: 7, numRuns: 120 },
  );
  assert.ok(outcomes.written > 20 && outcomes.refused > 20, JSON.stringify(outcomes));
});
