// The tools that build cases and evaluate a patch on them.
import * as z from "../../base/zod.ts";
import { evaluateChange } from "../change/evaluate.ts";
import { buildCase, faultIn } from "../evaluation/cases.ts";
import { evaluationBudgetMs } from "../evaluation/evaluation.ts";
import type { CasesRequest, EvaluationRequest } from "../ras/inputs.ts";
import type { EvaluationResult } from "../ras/outputs.ts";
import * as args from "./arguments.ts";
import type { Tool } from "./tool.ts";

export const buildEvaluateCases: Tool<CasesRequest, EvaluationRequest> = {
  name: "build_evaluate_cases",
  description:
    "Turn candidate messages into evaluation cases: normally 2 primary (the intended effect; one repeats the previewed message) and 1 regression (what must not suffer). Pass the result unchanged to submit_evaluate_policy_patch.",
  effect: "offline",
  input() {
    const fields = { ...args.caseIdentity(), ...args.conversation() };
    return z.object({
      ...args.change(),
      recruiterUsername: args.filled().describe("The account that answers"),
      previewSampleMessage: args.filled().optional().describe("A primary case must repeat it"),
      cases: args.caseList(z.object(fields)).describe("Only 3 are evaluated"),
    });
  },
  run({ recruiterUsername, previewSampleMessage, cases, ...change }, { text }) {
    const previewed = previewSampleMessage === undefined ||
      cases.some(({ role, candidateMessage }) =>
        role === "primary" && candidateMessage.trim() === previewSampleMessage.trim()
      );
    const fault = faultIn(cases) ?? (previewed ? undefined : "notPreviewed");
    if (fault) throw args.caseError(fault, text);
    const built = cases.map((each) => buildCase(each, change.tenantId, recruiterUsername));
    return { output: { ...change, cases: built } };
  },
};

export const submitEvaluatePolicyPatch: Tool<EvaluationRequest, EvaluationResult> = {
  name: "submit_evaluate_policy_patch",
  description:
    "Replay up to 3 cases under the present policy and the patch: hard rules, facts, judge. Required before update_policy, and voids the tenant's earlier evaluation. Show evaluationSummaryMarkdown; branch on orchestration.action. Never loosen the fact gate to get a blocked patch through.",
  effect: "records",
  input() {
    const platform = z.literal("zhipin").describe("The platform");
    const username = args.filled().describe("The recruiter");
    const target = z.object({
      platform,
      tenantId: z.string().describe("The same tenant"),
      recruiterBinding: z.object({ platform, username }).describe("The account"),
      conversationId: z.string().describe("Any id"),
      candidateId: z.string().describe("Any id"),
    }).describe("Who answers");
    const input = z.object({ ...args.conversation(), target }).describe("What is replayed");
    return z.object({
      ...args.change(),
      cases: args.caseList(z.object({ ...args.caseIdentity(), input }))
        .describe("From build_evaluate_cases, unchanged"),
      purpose: z.string().optional().describe("What the change is for"),
    });
  },
  worstCaseMs: evaluationBudgetMs,
  run(request, call) {
    const { tenantId, cases } = request;
    const foreign = cases.some(({ input }) => input.target.tenantId !== tenantId);
    const fault = faultIn(cases) ?? (foreign ? "foreignTarget" : undefined);
    if (fault) throw args.caseError(fault, call.text);
    return evaluateChange(request, call);
  },
};
