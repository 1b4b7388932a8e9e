// The tools that read and validate.
import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { toMarkdown } from "../../base/text/blocks.ts";
import * as z from "../../base/zod.ts";
import type { PolicyChange, PolicySection } from "../ras/inputs.ts";
import { notValid, validateChange } from "../change/preview.ts";
import type { PatchValidation, PolicyValidation, SavedPolicy } from "../ras/outputs.ts";
import { resolveRecruiter } from "../policy/recruiter.ts";
import { policyBlocks, SECTIONS, warningBlocks } from "../policy/policy_text.ts";
import * as args from "./arguments.ts";
import type { Tool } from "./tool.ts";

export const getPolicy: Tool<
  { tenantId: string; section?: PolicySection },
  SavedPolicy & { operatorSummary: string }
> = {
  name: "get_policy",
  description:
    "Read a tenant's reply policy, or one section of it. Use policyVersion as basePolicyVersion in later calls. Show the operator operatorSummary, never the JSON.",
  effect: "reads",
  input: () =>
    z.object({
      tenantId: args.tenantId(),
      section: z.enum(SECTIONS).optional().describe("Only this module, in full"),
    }),
  async run({ tenantId, section }, { ras, text }) {
    const saved = await ras().policy(tenantId);
    const policy = section ? { [section]: saved.policy[section] ?? null } : saved.policy;
    const report = [...policyBlocks(policy, text, section), ...warningBlocks(saved.warnings, text)];
    return { output: { ...saved, policy, operatorSummary: toMarkdown(report) }, report };
  },
};

export const validatePatch: Tool<PolicyChange & { hypothesis?: string }, PatchValidation> = {
  name: "validate_patch",
  description:
    "Check a patch and get the real before and after. Saves nothing. Objects merge; lists replace, so send a list whole. On valid=false, fix the patch from errors.",
  effect: "reads",
  input: () =>
    z.object({
      ...args.change(),
      hypothesis: z.string().optional().describe("The expected effect"),
    }),
  run: validateChange,
};

export const validatePolicy: Tool<{ tenantId: string; policy: JsonObject }, PolicyValidation> = {
  name: "validate_policy",
  description:
    "Check a whole policy document. Saves nothing and does not open the gate; to change a policy, use a patch.",
  effect: "reads",
  input: () =>
    z.object({ tenantId: args.tenantId(), policy: args.object().describe("The whole document") }),
  async run({ tenantId, policy }, { ras }) {
    try {
      return { output: { ...await ras().validatePolicy(tenantId, policy), valid: true } };
    } catch (error) {
      return { output: { valid: false, tenantId, warnings: [], errors: notValid(error).errors } };
    }
  },
};

export const resolveRecruiterBinding: Tool<
  { tenantId?: string; recruiterUsername?: string },
  { tenantId: string; recruiterUsername: string }
> = {
  name: "resolve_recruiter_binding",
  description:
    "Find the tenant that a recruiter's account belongs to, or confirm that it is the given one, and that the token may use it.",
  effect: "reads",
  input: () =>
    z.object({
      tenantId: args.tenantId().optional(),
      recruiterUsername: z.string().optional().describe("BOSS Zhipin account name"),
    }),
  worstCaseMs: ({ settings }) => 2 * settings.timeoutMs,
  async run(input, call) {
    const output = await resolveRecruiter(call, input);
    const { tenantIds } = await call.ras().authContext();
    if (tenantIds?.includes(output.tenantId) ?? true) return { output };
    throw new CountersignError("failed", "forbidden", call.text.errors.recruiterOutOfReach, output);
  },
};
