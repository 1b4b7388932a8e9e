// The two tools that change a policy.
import * as z from "../../base/zod.ts";
import { askOrSave, type Write } from "../change/save.ts";
import type { PolicyChange, WriteRequest } from "../ras/inputs.ts";
import type { SavedPolicy } from "../ras/outputs.ts";
import * as args from "./arguments.ts";
import type { Tool } from "./tool.ts";

export const updatePolicy: Tool<PolicyChange & WriteRequest, SavedPolicy> = {
  name: "update_policy",
  description:
    "Save the patch that passed the tenant's newest evaluation. The first call saves nothing and fails with needs_confirmation: show its summary, and only after the operator says yes repeat the call with approvalRequest.retryInput merged in.",
  effect: "writes",
  input: () => z.object({ ...args.change(), ...args.writeRequest() }),
  worstCaseMs: ({ settings }) => 2 * settings.timeoutMs,
  run: async (input, call) => ({ output: await askOrSave(input, call) }),
};

export const resetPolicy: Tool<Omit<Write, "patch">, SavedPolicy> = {
  name: "reset_policy",
  description:
    "Drop all of a tenant's own policy and fall back to the shared one, with no evaluation. Only on an explicit request; to take one change back, use get_policy_history. Confirms as update_policy does.",
  effect: "writes",
  input: () =>
    z.object({
      tenantId: args.tenantId(),
      basePolicyVersion: args.basePolicyVersion(),
      ...args.writeRequest(),
    }),
  worstCaseMs: ({ settings }) => 2 * settings.timeoutMs,
  run: async (input, call) => ({ output: await askOrSave(input, call) }),
};
