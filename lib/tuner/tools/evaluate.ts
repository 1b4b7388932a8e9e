// The tools that build cases and evaluate a patch on them.
import { CountersignError } from "../../core/errors.ts";
import { toMarkdown } from "../../text/blocks.ts";
import * as z from "../../core/zod.ts";
import { buildCase, faultIn } from "../cases.ts";
import type { Call } from "../context.ts";
import {
  evaluatePatch,
  evaluationBudgetMs,
  type PatchEvaluation,
  repliesIn,
} from "../evaluation.ts";
import { record } from "../history.ts";
import type { CasesRequest, EvaluationRequest } from "../inputs.ts";
import type { EvaluationResult } from "../outputs.ts";
import { draftOf, type Evidence } from "../policy_gate.ts";
import { saveCases } from "../saved_cases.ts";
import { evaluationBlocks, guidanceFor, reasonsInWords } from "../text/evaluation_text.ts";
import { actionFor } from "../verdict.ts";
import * as args from "./arguments.ts";
import type { Tool } from "./tool.ts";

export const buildEvaluateCases: Tool<CasesRequest, EvaluationRequest> = {
  name: "build_evaluate_cases",
  description:
    "Turn candidate messages into evaluation cases: normally 2 primary (the intended effect; one repeats the previewed message) and 1 regression (what must not suffer). Pass the result unchanged to submit_evaluate_policy_patch.",
  effect: "offline",
  input: () =>
    z.object({
      ...args.change(),
      recruiterUsername: args.filled(),
      previewSampleMessage: args.filled().optional(),
      cases: args.caseList(z.object({ ...args.caseIdentity(), ...args.conversation() })),
    }),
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
  const blocking = own.cases.filter(({ blockers }) =>
    blockers.some((b) => /^(hard|fact)$/.test(b))
  );
  if (blocking.length === 0) return [];
  try {
    await saveCases(call, tenantId, blocking.map(({ sent }) => sent.input), "blocked");
    return [];
  } catch (error) {
    const full = error instanceof CountersignError && error.code === "too_many_cases";
    if (!full) return [call.text.cases.notSaved];
    return call.settings.rules.replaySavedCases ? [error.message] : [];
  }
}

export const submitEvaluatePolicyPatch: Tool<EvaluationRequest, EvaluationResult> = {
  name: "submit_evaluate_policy_patch",
  description:
    "Replay up to 3 cases under the present policy and the patch: hard rules, facts, judge. Required before update_policy, and voids the tenant's earlier evaluation. Show evaluationSummaryMarkdown; branch on orchestration.action. Never loosen the fact gate to get a blocked patch through.",
  effect: "records",
  input() {
    const platform = z.literal("zhipin");
    const target = z.object({
      platform,
      tenantId: z.string(),
      recruiterBinding: z.object({ platform, username: args.filled() }),
      conversationId: z.string(),
      candidateId: z.string(),
    });
    const input = z.object({ ...args.conversation(), target });
    return z.object({
      ...args.change(),
      cases: args.caseList(z.object({ ...args.caseIdentity(), input })),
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
    const entry = { kind: "evaluation", tool: this.name, basePolicyVersion, patch } as const;
    const found = await evaluatePatch(call, request).catch(async (error: unknown) => {
      if (error instanceof CountersignError) {
        await record(call, tenantId, { ...entry, code: error.code, message: error.message });
      }
      throw error;
    });
    const evidence = {
      action: actionFor(found),
      hard: !found.blockers.some((each) => each === "hard" || each === "draftFailed"),
      fact: !found.blockers.some((each) => each === "fact" || each === "factsUnchecked"),
      reasons: reasonsInWords(found, text),
    } satisfies Evidence;
    if (!await finish({ passed: found.blockers.length === 0, evidence })) {
      found.blockers.push("superseded");
    }

    const action = actionFor(found);
    const message = text.sentences(reasonsInWords(found, text));
    const warnings = [
      ...found.warnings,
      ...await remember(call, tenantId, found),
      ...await record(call, tenantId, {
        ...entry,
        verdict: action,
        message,
        replies: repliesIn(found),
      }),
    ];
    const open = action !== "rollback_to_propose";
    const report = evaluationBlocks(found, warnings, text);
    const { cases: _, ...answer } = found.answer;
    const output = {
      ...answer,
      recommendedForPublish: answer.summary.recommendedForPublish,
      orchestration: {
        action,
        publishBlocked: !open,
        mandatoryPublishReady: open,
        requiresExplicitPublishConfirmation: open,
        judgeAdvisoryOnly: action === "decide_with_warnings",
        guidance: guidanceFor(found, text),
      },
      evaluationSummaryMarkdown: toMarkdown(report),
      warnings,
    };
    return { output, report };
  },
};
