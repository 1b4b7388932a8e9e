// The tools that build cases and evaluate a patch on them.
import { CountersignError } from "../../base/errors.ts";
import type { GateVerdict } from "../../gate/gate.ts";
import { toMarkdown } from "../../base/text/blocks.ts";
import * as z from "../../base/zod.ts";
import { buildCase, faultIn } from "../evaluation/cases.ts";
import type { Call } from "../policy/context.ts";
import {
  evaluatePatch,
  evaluationBudgetMs,
  type PatchEvaluation,
  repliesIn,
} from "../evaluation/evaluation.ts";
import type { ShownEvidence } from "../evaluation/evidence.ts";
import { record } from "../history/history.ts";
import type { CasesRequest, EvaluationRequest } from "../ras/inputs.ts";
import type { EvaluationResult, Orchestration } from "../ras/outputs.ts";
import { draftOf, type PolicyVerdict } from "../change/policy_gate.ts";
import { saveCases } from "../evaluation/saved_cases.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { evidenceBlocks, evidenceOf, reasonsInWords } from "../evaluation/evaluation_text.ts";
import { storeCauseInWords } from "../locales/store_text.ts";
import { actionFor } from "../evaluation/verdict.ts";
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

/** Remembers the caller's cases that blocked the patch. A failure comes back as a warning. */
async function remember(call: Call, tenantId: string, { own }: PatchEvaluation): Promise<string[]> {
  const blocking = own.cases
    .filter(({ blockers }) => blockers.includes("hard") || blockers.includes("fact"));
  if (blocking.length === 0) return [];
  try {
    await saveCases(call, tenantId, blocking.map(({ sent }) => sent.input), "blocked");
    return [];
  } catch (error) {
    const full = error instanceof CountersignError && error.code === "too_many_cases";
    if (!full) return [call.text.cases.notSaved(storeCauseInWords(error, call.text))];
    return call.settings.rules.replaySavedCases ? [error.message] : [];
  }
}

function gateVerdictOf(found: PatchEvaluation, text: Catalogue): GateVerdict {
  const { blockers } = found;
  const evidence = {
    action: actionFor(found),
    hard: !blockers.includes("hard") && !blockers.includes("draftFailed"),
    fact: !blockers.includes("fact") && !blockers.includes("factsUnchecked"),
    reasons: reasonsInWords(found, text),
    shown: evidenceOf(found, text),
  } satisfies PolicyVerdict;
  return { passed: blockers.length === 0, evidence };
}

function orchestrationOf({ verdict, guidance }: ShownEvidence): Orchestration {
  const isOpen = verdict !== "rollback_to_propose";
  return {
    action: verdict,
    publishBlocked: !isOpen,
    mandatoryPublishReady: isOpen,
    requiresExplicitPublishConfirmation: isOpen,
    judgeAdvisoryOnly: verdict === "decide_with_warnings",
    guidance,
  };
}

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
    });
  },
  worstCaseMs: evaluationBudgetMs,
  async run(request, call) {
    const { text } = call;
    const { tenantId, basePolicyVersion, patch, cases } = request;
    const foreign = cases.some(({ input }) => input.target.tenantId !== tenantId);
    const fault = faultIn(cases) ?? (foreign ? "foreignTarget" : undefined);
    if (fault) throw args.caseError(fault, text);

    const finish = await call.gate.begin(draftOf(call, request));
    const entry = {
      kind: "evaluation",
      tool: this.name,
      basePolicyVersion,
      patch,
      proposedBy: call.caller,
    } as const;
    const found = await evaluatePatch(call, request).catch(async (error: unknown) => {
      if (error instanceof CountersignError) {
        await record(call, tenantId, { ...entry, code: error.code, message: error.message });
      }
      throw error;
    });
    const isCurrent = await finish(gateVerdictOf(found, text));
    if (!isCurrent) found.blockers.push("superseded");

    const evidence = evidenceOf(found, text);
    const notRemembered = await remember(call, tenantId, found);
    const notRecorded = await record(call, tenantId, {
      ...entry,
      verdict: evidence.verdict,
      message: text.sentences(reasonsInWords(found, text)),
      offences: evidence.offences.length > 0 ? evidence.offences : undefined,
      replies: repliesIn(found),
    }, { evidence });
    const warnings = [...found.warnings, ...notRemembered, ...notRecorded];
    const report = evidenceBlocks({ ...evidence, warnings }, text);
    const { cases: _, replyBasis: __, ...answer } = found.answer;
    const output = {
      ...answer,
      recommendedForPublish: answer.summary.recommendedForPublish,
      orchestration: orchestrationOf(evidence),
      evaluationSummaryMarkdown: toMarkdown(report),
      warnings,
    };
    return { output, report };
  },
};
