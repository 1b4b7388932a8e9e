// The two ways to get checked replies: from an export, or from the service under a patch.
import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { checkReplies } from "../authority/checks/check_replies.ts";
import { type Policy, validPolicy } from "../authority/policy.ts";
import { Rejection } from "../authority/rejection.ts";
import { turnOf } from "../authority/turn.ts";
import { buildCase } from "../evaluation/cases.ts";
import { rowsOf } from "../evaluation/questions/replay_rows.ts";
import { commandWords } from "../locales/command_words.ts";
import type { EvaluationAnswer } from "../ras/answers.ts";
import type { BuiltCase } from "../ras/inputs.ts";
import { allEnded, type Auditor, batchesOf, withModel } from "./auditor.ts";
import type { AuditPart, Limit, Pair } from "./kept_audits.ts";
import { type Exchange, problemsOf, type Row } from "./problems.ts";

const RATE_LIMIT_RETRIES = 5;
const USUAL_WAIT_SECONDS = 10;

/** Undefined for a remote service's policy in a shape that the guards here cannot read. */
function readablePolicy(policy: JsonObject): Policy | undefined {
  try {
    return validPolicy(policy);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
  }
}

/** Checks what the bot really said. With a model, each reply is one request. */
export async function checkSaid(auditor: Auditor, said: readonly Exchange[]): Promise<AuditPart> {
  const { tenant, model, saved } = auditor;
  const policy = readablePolicy(saved.policy);
  const warnings: string[] = [];
  const rows = await withModel(
    auditor,
    (context) =>
      allEnded(said.map(async (exchange): Promise<Row> => {
        const { reply = "" } = exchange;
        const turn = turnOf(exchange);
        const [check] = await checkReplies([{ reply, policy }], turn, context);
        const { facts, gateViolations, failure } = check!;
        if (failure) warnings.push(failure);
        const problems = problemsOf(reply, tenant ? facts.blockingIssues : [], gateViolations);
        return { ...exchange, reply, stage: turn.stage, problems, checked: !failure };
      })),
  );
  const limits: Limit[] = [];
  if (!tenant) limits.push("facts");
  if (!policy) limits.push("rules");
  else if (!model) limits.push("ruleText");
  return { rows, limits, warnings };
}

/** Waits out a 429. After a time-out it asks for half as much at once, as a slow model needs. */
async function evaluated(
  auditor: Auditor,
  patch: JsonObject,
  cases: BuiltCase[],
  refusals = 0,
): Promise<{ answer: EvaluationAnswer; cases: BuiltCase[] }[]> {
  const { call, saved: { tenantId, policyVersion: basePolicyVersion } } = auditor;
  try {
    const options = { judged: false, timeoutMs: call.settings.evaluateTimeoutMs };
    const answer = await call.ras().evaluate(
      { tenantId, basePolicyVersion, patch, cases },
      options,
    );
    return [{ answer, cases }];
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    if (error.code === "rate_limited" && refusals < RATE_LIMIT_RETRIES) {
      const seconds = Number(error.details.retryAfterSeconds ?? USUAL_WAIT_SECONDS);
      call.progress(commandWords(call.text).replay.waiting(seconds));
      await sleep(seconds * 1000, undefined, { signal: call.signal });
      return await evaluated(auditor, patch, cases, refusals + 1);
    }
    if (error.code !== "ras_timeout" || cases.length === 1) throw error;
    const [first, second] = batchesOf(cases, Math.ceil(cases.length / 2));
    return [
      ...await evaluated(auditor, patch, first!),
      ...await evaluated(auditor, patch, second!),
    ];
  }
}

/** Has the service answer up to ten messages under the policy and under `patch`. */
export async function answerUnder(
  auditor: Auditor,
  patch: JsonObject,
  asked: readonly Exchange[],
): Promise<Omit<AuditPart, "rows"> & { pairs: Pair[] }> {
  const { call: { text, settings }, saved } = auditor;
  const username = await auditor.recruiter();
  const cases = asked.map(({ candidateMessage, conversationHistory }, at) => {
    const identity = { caseId: `audit-${at + 1}`, role: "regression" } as const;
    const given = { ...identity, candidateMessage, conversationHistory };
    return buildCase(given, saved.tenantId, username);
  });
  const pairs: Pair[] = [];
  const limits: Limit[] = [];
  const warnings: string[] = [];
  for (const { answer, cases: sent } of await evaluated(auditor, patch, cases)) {
    if (answer.rehearsal) limits.push("rehearsal");
    if (!answer.cases.every(({ base }) => base.rulesChecked)) limits.push("ruleText");
    for (const { id, outcome, problems: doubts } of rowsOf(answer, sent, text)) {
      const result = answer.cases.find(({ caseId }) => caseId === id)!;
      const { chat, candidateMessage, conversationHistory } = asked[pairs.length]!;
      const [before, after] = (["base", "draft"] as const).map((side): Row => {
        const { suggestedReply: reply, stage = "", gateViolations = [] } = result[side];
        const facts = result.factVerification?.[side];
        // The embedded authority says whether its model's check came through.
        const isCutShort = settings.local && !answer.rehearsal && !result[side].rulesChecked;
        const checked = outcome !== "unchecked" && reply.trim() !== "" && !!facts && !isCutShort;
        const problems = problemsOf(reply, facts?.blockingIssues ?? [], gateViolations);
        return { chat, candidateMessage, conversationHistory, reply, stage, problems, checked };
      });
      if (
        result.comparison?.draftIntroducedGateViolations && !result.draft.gateViolations?.length
      ) {
        after!.problems.push({ kind: "rule", cause: text.evaluation.unnamedViolation, quote: "" });
      }
      if (!before!.checked || !after!.checked) warnings.push(...answer.warnings, ...doubts);
      pairs.push({ before: before!, after: after! });
    }
  }
  return { pairs, limits, warnings };
}
