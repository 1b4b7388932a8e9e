// The schemas that several tools share. Their descriptions are for the calling model, and every
// byte of them is sent once for each tool, so they are short.
import { CountersignError } from "../../base/errors.ts";
import * as z from "../../base/zod.ts";
import type { CaseFault } from "../evaluation/cases.ts";
import type { Catalogue } from "../locales/catalogue.ts";

/** The most characters in a tenant's id. */
const MAX_TENANT_LENGTH = 200;
/** Characters that could take a tenant's id out of its one URL segment, or hide in a prompt. */
const UNSAFE_TENANT = /^\.+$|[/\\\p{Cc}\p{Cs}]/u;

export const filled = (): z.ZodString => z.string().min(1);
export const texts = (): z.ZodArray<z.ZodString> => z.array(z.string());
export const object = (): z.ZodObject<Record<never, never>, z.core.$loose> => z.looseObject({});

const TENANT_RULE =
  `must be one plain name of at most ${MAX_TENANT_LENGTH} characters, with no slash`;

/** Throws `invalid_input`, naming the cause, for an id that no tenant can have. */
export function checkTenantId(id: string, text: Catalogue): void {
  const issues = [{ path: "tenantId", message: TENANT_RULE }];
  if (id.length > MAX_TENANT_LENGTH) {
    throw invalidInput(text.errors.tenantTooLong(MAX_TENANT_LENGTH), issues);
  }
  if (UNSAFE_TENANT.test(id)) throw invalidInput(text.errors.tenantUnsafe, issues);
}

/** A tenant's id. Reading a call's input also puts it through {@link checkTenantId}. */
export function tenantId(): z.ZodString {
  return filled().describe("Tenant id");
}

export function basePolicyVersion(): z.ZodString {
  return filled().describe("policyVersion from get_policy");
}

export function patch(): ReturnType<typeof object> {
  return object().describe("Changed settings, shaped like the policy");
}

export function change() {
  return { tenantId: tenantId(), basePolicyVersion: basePolicyVersion(), patch: patch() };
}

export function writeRequest() {
  return {
    reason: filled().refine((reason) => reason.trim() !== "", "must not be blank")
      .describe("Why, in the operator's words"),
    toolActionApproval: z.object({ id: z.string().trim().min(1).describe("The approval's id") })
      .optional()
      .describe("From retryInput, only after the operator's yes"),
  };
}

/** What every case has, apart from its conversation. */
export function caseIdentity() {
  const phrases = z.array(z.string().trim().min(1)).optional();
  return {
    caseId: filled().describe("Unique name"),
    role: z.enum(["primary", "regression"])
      .describe("primary shows the change; regression must not suffer"),
    regressionScope: z.enum(["related", "general"]).optional()
      .describe("Regressions only: near the change, or everyday. Not all may be general"),
    tags: texts().optional().describe("Free labels"),
    must_say: phrases.describe("Phrases the new reply must hold"),
    must_not_say: phrases.describe("Phrases it must not hold"),
  };
}

export function conversation() {
  return {
    candidateMessage: filled().describe("What the candidate writes"),
    conversationHistory: texts().optional().describe("Earlier messages, oldest first"),
  };
}

export function caseList<Case extends z.ZodType>(each: Case): z.ZodArray<Case> {
  return z.array(each).min(2).max(10);
}

/** The error for a call's input. `issues` are for the calling model. */
export function invalidInput(message: string, issues: { path: string; message: string }[]): Error {
  return new CountersignError("invalid", "invalid_input", message, { issues });
}

/** The error for cases that are well-formed and still cannot be evaluated. */
export function caseError(fault: CaseFault, text: Catalogue): Error {
  return invalidInput(text.caseFaults[fault], [{ path: "cases", message: fault }]);
}
