// Shows what a patch would change, and one reply before and after. Nothing here moves the gate.
import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { type Block, toMarkdown } from "../../base/text/blocks.ts";
import { targetOf } from "../evaluation/cases.ts";
import type { Call } from "../policy/context.ts";
import { baseOf } from "../policy/policy_diff.ts";
import { changeBlocks, replyBlocks, riskInWords, warningBlocks } from "../policy/policy_text.ts";
import { resolveRecruiter } from "../policy/recruiter.ts";
import { type Risk, risksOf } from "../policy/risks.ts";
import type { DiffRow, PolicyChange, PreviewRequest } from "../ras/inputs.ts";
import type { PatchValidation, Preview } from "../ras/outputs.ts";
import { statusOf } from "../ras/status_errors.ts";
import { keepNotices } from "./notices.ts";
import type { Outcome } from "./step.ts";

/** A 400 is the answer "not valid", and comes back as a value. Anything else is thrown on. */
export function notValid(error: unknown): { message: string; errors: string[] } {
  if (!(error instanceof CountersignError) || statusOf(error) !== 400) throw error;
  return {
    message: error.message,
    errors: [String(error.details.serviceMessage || error.message)],
  };
}

/** The risks that show in a patch and its rows alone, with no policy at hand. */
export function risksIn(patch: JsonObject, diff: readonly DiffRow[]): Risk[] {
  return risksOf(patch, baseOf(patch, diff));
}

/** The service's own before and after, or why it would not accept the patch. */
export async function validateChange(
  input: PolicyChange & { hypothesis?: string },
  call: Call,
): Promise<Required<Outcome<PatchValidation>> & { risks: Risk[] }> {
  const { ras, text } = call;
  const answer = await ras().validatePatch(input).then((valid) => ({ valid }), notValid);
  if (!("valid" in answer)) {
    const report: Block[] = [{ text: answer.message, tone: "bad" }];
    const { tenantId, basePolicyVersion } = input;
    const output = {
      valid: false,
      tenantId,
      basePolicyVersion,
      draftPolicyVersion: "",
      source: "",
      warnings: [],
      diff: [],
      errors: answer.errors,
      policyComparisonMarkdown: toMarkdown(report),
    };
    return { output, report, risks: [] };
  }
  const { policy, patch: _, replyBasis: __, ...rest } = answer.valid;
  const risks = risksOf(input.patch, baseOf(policy, rest.diff));
  const riskWords = risks.map((risk) => riskInWords(risk, text));
  await keepNotices(call, input.patch, [...riskWords, ...rest.warnings]);
  const report = [...changeBlocks(rest.diff, text, risks), ...warningBlocks(rest.warnings, text)];
  const policyComparisonMarkdown = toMarkdown(report);
  return { output: { ...rest, valid: true, policyComparisonMarkdown }, report, risks };
}

/** Answers one message under the present policy and under the patch. */
export async function previewChange(
  input: PreviewRequest,
  call: Call,
): Promise<Required<Outcome<Preview>>> {
  const { text } = call;
  const { tenantId, recruiterUsername } = await resolveRecruiter(call, input);
  const sampleMessage = input.sampleMessage?.trim() ? input.sampleMessage : text.samples.greeting;
  const ids = { conversationId: "preview-conv", candidateId: "preview-candidate" };
  const { base, draft, replyBasis: _, ...rest } = await call.ras().preview(input, {
    candidateMessage: sampleMessage,
    conversationHistory: input.conversationHistory,
    target: targetOf(tenantId, recruiterUsername, ids),
  });
  const shown = {
    sampleMessage,
    currentReply: base.suggestedReply,
    previewReply: draft.suggestedReply,
    stage: draft.stage,
  };
  const report = [...replyBlocks(shown, text), ...warningBlocks(rest.warnings, text)];
  const risks = risksIn(input.patch, rest.diff);
  const riskWords = risks.map((risk) => riskInWords(risk, text));
  const subject = [input.patch, shown.currentReply, shown.previewReply];
  await keepNotices(call, subject, [...riskWords, ...rest.warnings]);
  const output = {
    ...rest,
    ...shown,
    baseConfidence: base.confidence,
    draftConfidence: draft.confidence,
    replyComparisonMarkdown: toMarkdown(report),
    policyComparisonMarkdown: toMarkdown(changeBlocks(rest.diff, text, risks)),
  };
  return { output, report };
}
