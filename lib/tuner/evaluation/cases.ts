// Which cases make an evaluation.
import type { BuiltCase, CaseIdentity, Conversation, Expectations, Target } from "../ras/inputs.ts";

/** The most cases that go in one request. */
export const CASES_PER_REQUEST = 3;

/** What is wrong with a set of cases. */
export type CaseFault =
  | "noPrimary"
  | "noRegression"
  | "duplicateId"
  | "scopeOnPrimary"
  | "noRelated"
  | "notPreviewed"
  | "foreignTarget";

/** The first thing wrong with these cases' ids, roles and scopes. */
export function faultIn(cases: readonly CaseIdentity[]): CaseFault | undefined {
  const primaries = cases.filter(({ role }) => role === "primary");
  const regressions = cases.filter(({ role }) => role === "regression");
  if (primaries.length === 0) return "noPrimary";
  if (regressions.length === 0) return "noRegression";
  if (new Set(cases.map(({ caseId }) => caseId)).size < cases.length) return "duplicateId";
  if (primaries.some(({ regressionScope }) => regressionScope)) return "scopeOnPrimary";
  if (regressions.every(({ regressionScope }) => regressionScope === "general")) return "noRelated";
}

/** At most `most` cases: up to `most - 1` primaries, then regressions, `related` ones first. */
export function selectCases(cases: readonly BuiltCase[], most: number): BuiltCase[] {
  const primaries = cases.filter(({ role }) => role === "primary").slice(0, most - 1);
  const regressions = (["related", undefined, "general"] as const).flatMap((scope) =>
    cases.filter((each) => each.role === "regression" && each.regressionScope === scope)
  );
  return [...primaries, ...regressions].slice(0, most);
}

/** The target for one conversation of a tenant's recruiter. */
export function targetOf(
  tenantId: string,
  username: string,
  ids: Pick<Target, "conversationId" | "candidateId">,
): Target {
  return {
    platform: "zhipin",
    tenantId,
    recruiterBinding: { platform: "zhipin", username },
    ...ids,
  };
}

/** A case with its target. */
export function buildCase(
  given: CaseIdentity & Conversation & Expectations,
  tenantId: string,
  username: string,
): BuiltCase {
  const { candidateMessage, conversationHistory, ...identity } = given;
  const { caseId } = identity;
  const ids = { conversationId: `eval-${caseId}`, candidateId: `candidate-${caseId}` };
  const target = targetOf(tenantId, username, ids);
  const history = conversationHistory && { conversationHistory };
  return { ...identity, input: { candidateMessage, ...history, target } };
}
