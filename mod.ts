/**
 * An agent's change counts only after independent evidence says so.
 *
 * @example A reply policy changes only after an evaluation and a confirmation
 * ```ts
 * import assert from "node:assert/strict";
 * import { CountersignError, createTuner, memoryStore } from "@countersign/agent";
 *
 * const tuner = createTuner({ env: { REPLY_AUTHORITY_URL: "local" }, store: memoryStore() });
 * const { policyVersion } = await tuner.getPolicy({ tenantId: "demo" });
 * const patch = { persona: { tone: "热情亲切" } };
 * const change = { tenantId: "demo", basePolicyVersion: policyVersion, patch };
 * const update = { ...change, reason: "更亲切一些" };
 * await assert.rejects(tuner.updatePolicy(update), { code: "publish_not_allowed" });
 *
 * const cases = await tuner.buildEvaluateCases({
 *   ...change,
 *   recruiterUsername: "demo-recruiter",
 *   cases: [
 *     { caseId: "hello", role: "primary", candidateMessage: "你好，还招人吗？" },
 *     { caseId: "pay", role: "regression", candidateMessage: "工资多少？" },
 *   ],
 * });
 * const { orchestration } = await tuner.submitEvaluatePolicyPatch(cases);
 * assert.equal(orchestration.publishBlocked, false);
 *
 * const asked = await tuner.updatePolicy(update).catch((error: unknown) => error);
 * assert(asked instanceof CountersignError && asked.code === "needs_confirmation");
 * // Show `asked.message` to a person. Once they agree:
 * const { id } = asked.details.approvalRequest as { id: string };
 * const saved = await tuner.updatePolicy({ ...update, toolActionApproval: { id } });
 * assert.notEqual(saved.policyVersion, policyVersion);
 * ```
 *
 * @module
 */
export { CountersignError, type ErrorKind } from "./lib/core/errors.ts";

export type { Store } from "./lib/store/store.ts";
export { fileStore } from "./lib/store/files.ts";
export { memoryStore } from "./lib/store/memory.ts";

export { createTuner, type Tuner, type TunerTool } from "./lib/app/tuner.ts";
export type { TunerOptions } from "./lib/app/tuner_context.ts";
export type * from "./lib/tuner/inputs.ts";
export type * from "./lib/tuner/outputs.ts";

export { type ResolveOptions, resolveProfile } from "./lib/overseer/definitions/resolve.ts";
export type {
  Profile,
  Role,
  RoleTool,
  Snapshot,
  Source,
  ThinkingLevel,
} from "./lib/overseer/definitions/snapshot.ts";
