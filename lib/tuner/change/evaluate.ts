// Evaluates a patch, and records the verdict in the gate and in the history.
import { CountersignError } from "../../base/errors.ts";
import { toMarkdown } from "../../base/text/blocks.ts";
import type { GateVerdict } from "../../gate/gate.ts";
import { evaluatePatch, type PatchEvaluation, repliesIn } from "../evaluation/evaluation.ts";
import { evidenceBlocks, evidenceOf, reasonsInWords } from "../evaluation/evaluation_text.ts";
import type { ShownEvidence } from "../evaluation/evidence.ts";
import { saveCases } from "../evaluation/saved_cases.ts";
import { actionFor, FACT_BLOCKERS } from "../evaluation/verdict.ts";
import { record } from "../history/history.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { storeCauseInWords } from "../locales/store_text.ts";
import { type Call, callIn } from "../policy/context.ts";
import { draftFor } from "../policy/draft.ts";
import { mayWeaken, risksOf } from "../policy/risks.ts";
import type { EvaluationRequest, PolicyChange } from "../ras/inputs.ts";
import type { EvaluationResult, HistoryEntry, Orchestration } from "../ras/outputs.ts";
import { draftOf, type PolicyVerdict } from "./policy_gate.ts";
import type { Outcome } from "./step.ts";

/** The history can do without a change's risks, so they are not waited for long. */
const RISKS_MS = 3000;

/** A finished evaluation. It has no id if a later one has replaced it. */
export interface Evaluated extends Required<Outcome<EvaluationResult>> {
  evidence: ShownEvidence;
  evaluationId: string | undefined;
}

/** The risks for the history. Only a patch that touches a safeguard costs a request. */
async function riskyPartOf(
  call: Call,
  change: PolicyChange,
): Promise<Pick<HistoryEntry, "risks" | "diff">> {
  if (!mayWeaken(change.patch)) return {};
  const briefly = callIn(call, { signal: AbortSignal.timeout(RISKS_MS) });
  return await draftFor(briefly, change)
    .then(({ base, diff }) => ({ diff, risks: risksOf(change.patch, base) }), () => ({}));
}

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
    fact: !FACT_BLOCKERS.some((blocker) => blockers.includes(blocker)),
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

/** Shuts the tenant's gate, evaluates the patch on its cases, and opens the gate if it passes. */
export async function evaluateChange(request: EvaluationRequest, call: Call): Promise<Evaluated> {
  const { text } = call;
  const { tenantId, basePolicyVersion, patch } = request;
  const finish = await call.gate.begin(draftOf(call, request));
  const risky = riskyPartOf(call, request);
  const entry = {
    kind: "evaluation",
    tool: "submit_evaluate_policy_patch",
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
  const evaluationId = await finish(gateVerdictOf(found, text));
  if (!evaluationId) found.blockers.push("superseded");

  const evidence = evidenceOf(found, text);
  const notRemembered = await remember(call, tenantId, found);
  const notRecorded = await record(call, tenantId, {
    ...entry,
    ...await risky,
    verdict: evidence.verdict,
    message: text.sentences(reasonsInWords(found, text)),
    offences: evidence.offences.length > 0 ? evidence.offences : undefined,
    replies: repliesIn(found),
  }, { evidence });
  const warnings = [...found.warnings, ...notRemembered, ...notRecorded];
  const report = evidenceBlocks({ ...evidence, warnings }, text);
  const { cases: _, replyBasis: __, patchFacts: ___, ...answer } = found.answer;
  const output = {
    ...answer,
    recommendedForPublish: answer.summary.recommendedForPublish,
    orchestration: orchestrationOf(evidence),
    evaluationSummaryMarkdown: toMarkdown(report),
    warnings,
  };
  return { output, report, evidence: { ...evidence, warnings }, evaluationId };
}
