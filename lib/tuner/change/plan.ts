// A change that is ready to go through the gate, and the cases that it is tried on.
import type { JsonObject } from "../../base/json.ts";
import { CASES_PER_REQUEST } from "../evaluation/cases.ts";
import type { CaseIdentity, Conversation, Expectations } from "../ras/inputs.ts";
import { stagesIn } from "../evaluation/stage_cases.ts";
import type { Catalogue } from "../locales/catalogue.ts";

/** A case as a person gave it. */
export type TypedCase = Partial<CaseIdentity> & Conversation & Expectations;

/** A change to one tenant's policy. */
export interface Plan {
  /** The version that the patch was worked out for. Lists in it are whole, so no other will do. */
  basePolicyVersion: string;
  patch: JsonObject;
  reason: string;
  cases: (CaseIdentity & Conversation & Expectations)[];
  /** What the operator should know before anything else. */
  notes: string[];
  /** The history entry that it takes back. */
  undoes?: string;
}

function isRegression({ role, regressionScope }: TypedCase): boolean {
  return role === "regression" || regressionScope !== undefined;
}

/** Gives cases their ids and roles. Unless one says otherwise, the last is the regression. */
export function completeCases(typed: readonly TypedCase[], { samples }: Catalogue): Plan["cases"] {
  const lastIsRegression = typed.length > 1 && !typed.some(isRegression);
  const cases = typed.map((each, at) => {
    const regression = isRegression(each) || (lastIsRegression && at === typed.length - 1);
    return { role: regression ? "regression" : "primary", ...each } as const;
  });
  if (!cases.some(isRegression)) {
    cases.push({ candidateMessage: samples.place, role: "regression" });
  }
  return cases.map((each, at) => ({ caseId: `case-${at + 1}`, ...each }));
}

/** Cases for a patch that came with none: first, a question for each stage that it touches. */
export function stockCases(patch: JsonObject, text: Catalogue): Plan["cases"] {
  const { stages: questions } = text.samples;
  const all = Object.keys(questions) as (keyof typeof questions)[];
  const asked = [...new Set([...stagesIn(patch, text), ...all])].slice(0, CASES_PER_REQUEST);
  return completeCases(asked.map((stage) => ({ candidateMessage: questions[stage] })), text);
}
