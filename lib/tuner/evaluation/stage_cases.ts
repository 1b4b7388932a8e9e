// A change is saved only if it was tried: each stage that it touches gets a case that enters it.
import type { JsonObject } from "../../base/json.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import type { Call } from "../policy/context.ts";
import { draftFor } from "../policy/draft.ts";
import { valueAt } from "../policy/policy_diff.ts";
import type { Conversation, EvaluationRequest } from "../ras/inputs.ts";
import type { RateLimit } from "../ras/rate_limit.ts";
import { buildCase } from "./cases.ts";
import { keptQuestions } from "./questions/questions.ts";
import { type Stage, stageByKeywords } from "./questions/stage_signs.ts";
import { assess, type Assessment, combined } from "./verdict.ts";

/** The settings that count only in one stage. */
function settingsOf(stage: Stage): string[] {
  const own = `stageGoals.${stage}`;
  return stage === "qualify_candidate" ? [own, "qualificationPolicy"] : [own];
}

/** The stages whose settings a patch names. */
export function stagesIn(patch: JsonObject, { samples }: Catalogue): Stage[] {
  return (Object.keys(samples.stages) as Stage[]).filter((stage) =>
    settingsOf(stage).some((path) => valueAt(patch, path.split(".")) !== undefined)
  );
}

function notEntered(stages: Stage[], { cases }: Assessment): Stage[] {
  return stages.filter((stage) => !cases.some(({ answer }) => answer.draft.stage === stage));
}

/**
 * Tries the changed stages that the cases in `first` missed: on one of the tenant's own questions,
 * and failing that on a stock one. Nothing is asked once the patch is blocked.
 */
export async function tryStages(
  call: Call,
  request: EvaluationRequest,
  first: Assessment,
  { rate, deadline }: { rate: RateLimit; deadline: number },
): Promise<{ own: Assessment; untried: Stage[]; warnings: string[] }> {
  const { settings, text } = call;
  let own = first;
  const warnings: string[] = [];
  const missed = notEntered(stagesIn(request.patch, text), own);
  if (own.blockers.length > 0 || missed.length === 0) return { own, untried: [], warnings };

  // A patch may repeat a stage as it is.
  const { diff } = await draftFor(call, request);
  const changed = missed.filter((stage) =>
    settingsOf(stage).some((setting) =>
      diff.some(({ path }) => path.startsWith(setting) || setting.startsWith(path))
    )
  );
  // The stock questions will do if the tenant's own cannot be read.
  const questions = await keptQuestions(call, request.tenantId).catch(() => []);
  const sources = [
    (stage: Stage): Conversation | undefined =>
      questions.find(({ candidateMessage }) => stageByKeywords(candidateMessage) === stage),
    (stage: Stage): Conversation => ({ candidateMessage: text.samples.stages[stage] }),
  ];
  const { username } = first.cases[0]!.sent.input.target.recruiterBinding;
  for (const questionFor of sources) {
    const cases = notEntered(changed, own).flatMap((stage) => {
      const { candidateMessage, conversationHistory } = questionFor(stage) ?? {};
      if (!candidateMessage) return [];
      const identity = { caseId: `stage-${stage}`, role: "regression" } as const;
      const given = { ...identity, candidateMessage, conversationHistory };
      return [buildCase(given, request.tenantId, username)];
    });
    if (cases.length === 0) continue;
    call.progress(text.progress.evaluating(cases.length));
    const timeoutMs = Math.max(1, Math.min(settings.evaluateTimeoutMs, deadline - call.now()));
    const answer = await call.ras()
      .evaluate({ ...request, cases }, { timeoutMs, onRateLimit: rate.note });
    const more = assess(answer, cases, settings.rules.gateMode);
    own = { ...combined(own, more), cases: [...own.cases, ...more.cases] };
    warnings.push(...answer.warnings);
    if (own.blockers.length > 0) return { own, untried: [], warnings };
  }
  return { own, untried: notEntered(changed, own), warnings };
}
