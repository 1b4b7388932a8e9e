// A user's program, copied out of the checkout and run against each kind of install.
import {
  CountersignError,
  createTuner,
  memoryStore,
  resolveProfile,
  type Snapshot,
} from "@countersign/agent";

const tuner = createTuner({ env: { REPLY_AUTHORITY_URL: "local" }, store: memoryStore() });
const { policyVersion } = await tuner.getPolicy({ tenantId: "demo" });
const patch = { persona: { tone: "热情" } };
const update = { tenantId: "demo", basePolicyVersion: policyVersion, patch, reason: "更热情" };

async function refusal(): Promise<CountersignError> {
  const outcome: unknown = await tuner.updatePolicy(update).catch((error: unknown) => error);
  if (outcome instanceof CountersignError) return outcome;
  throw new Error("the update was not refused");
}

const unevaluated = await refusal();
const { orchestration } = await tuner.submitEvaluatePolicyPatch(
  await tuner.buildEvaluateCases({
    ...update,
    recruiterUsername: "demo-recruiter",
    cases: [
      { caseId: "a", role: "primary", candidateMessage: "你好" },
      { caseId: "b", role: "regression", candidateMessage: "工资多少？" },
    ],
  }),
);
const { id } = (await refusal()).details.approvalRequest as { id: string };
const { policy } = await tuner.updatePolicy({ ...update, toolActionApproval: { id } });
const snapshot: Snapshot = await resolveProfile("quality", { cwd: ".", env: {} });

// @ts-expect-error: the types are real, so a misspelt action does not compile.
const wrong: typeof orchestration.action = "publish";

const { tone } = policy.persona as { tone: string };
console.log(
  unevaluated.code,
  orchestration.action !== wrong && orchestration.action,
  tone,
  snapshot.profile.id,
);
