// A tuner on scratch folders, with its own scripted service and a clock that the test moves.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { createTuner } from "../../mod.ts";
import { buildCase } from "../../lib/tuner/evaluation/cases.ts";
import { startRas, TOKEN } from "./ras.ts";
import { scratch } from "./scratch.ts";

export const CHEERFUL = { persona: { tone: "cheerful" } };
export const FORMAL = { persona: { tone: "formal" } };

/** Cases from ids: p is a primary, r a related regression, g a general one, u one with no scope. */
export function casesOf(ids = "p1 p2 r1", tenantId = "tea") {
  return ids.split(" ").map((caseId) => {
    const role = caseId[0] === "p" ? "primary" : "regression";
    const regressionScope = { r: "related", g: "general" }[caseId[0]];
    return buildCase(
      { caseId, role, regressionScope, candidateMessage: `ask ${caseId}` },
      tenantId,
      "小林",
    );
  });
}

/** The error that `promise` must reject with. */
export async function failure(promise, code, reason) {
  const error = await promise.then(
    (value) => ({ code: "a success", message: JSON.stringify(value) }),
    (e) => e,
  );
  assert.equal(error.code, code, `wanted ${code}, got ${error.code}: ${error.message}`);
  if (reason) assert.equal(error.details.reason, reason);
  return error;
}

export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true }).map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}

/** `rules` is the policy JSON; `extra` is more environment. */
export async function tunerWorld(rules = {}, extra = {}) {
  const s = scratch();
  const ras = await startRas();
  const env = {
    HOME: s.home,
    REPLY_AUTHORITY_URL: ras.url,
    REPLY_AUTHORITY_BEARER_TOKEN: TOKEN,
    REPLY_POLICY_TUNER_LOCALE: "en",
    REPLY_POLICY_TUNER_POLICY_JSON: JSON.stringify(rules),
    REPLY_POLICY_TUNER_EVALUATE_GATE_DIR: s.path("gates"),
    REPLY_POLICY_TUNER_APPROVAL_DIR: s.path("approvals"),
    ...extra,
  };
  const w = {
    s,
    ras,
    env,
    skew: 0,
    /** Another tuner on the same folders. */
    tunerWith: (more) => createTuner({ env: { ...env, ...more }, now: () => Date.now() + w.skew }),
    change: (patch = CHEERFUL) => ({ tenantId: "tea", basePolicyVersion: ras.version(), patch }),
    update: (patch) => ({ ...w.change(patch), reason: "sound friendlier" }),
    reset: () => ({ tenantId: "tea", basePolicyVersion: ras.version(), reason: "start again" }),
    evaluation: (patch, ids) => ({ ...w.change(patch), cases: casesOf(ids) }),
    evaluate: (patch, ids) => w.tuner.submitEvaluatePolicyPatch(w.evaluation(patch, ids)),
    /** Evaluates, and returns the `needs_confirmation` error. */
    async asked(patch) {
      await w.evaluate(patch);
      return await failure(w.tuner.updatePolicy(w.update(patch)), "needs_confirmation");
    },
    /** Evaluates, and returns an update's input with its approval. */
    approved: async (patch) => ({
      ...w.update(patch),
      ...(await w.asked(patch)).details.approvalRequest.retryInput,
    }),
    async approvedReset(input = w.reset()) {
      const { details } = await failure(w.tuner.resetPolicy(input), "needs_confirmation");
      return { ...input, ...details.approvalRequest.retryInput };
    },
    /** Checks that an update is refused by the gate, and that nothing was ever written. */
    async shut(reason, input = w.update()) {
      const error = await failure(w.tuner.updatePolicy(input), "publish_not_allowed", reason);
      assert.deepEqual(ras.writes(), []);
      return error;
    },
    cli: (args, more) => s.cli(args, { env: { ...env, ...more } }),
    /** One tool in a process of its own. */
    tool: (name, input, more) => w.cli(["tool", name, "--input-json", JSON.stringify(input)], more),
    async [Symbol.asyncDispose]() {
      await ras.close();
      s[Symbol.dispose]();
    },
  };
  w.tuner = w.tunerWith();
  return w;
}
