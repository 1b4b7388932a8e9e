// The list of tools, and the one way in which any of them is called.
import { CountersignError, messageOf } from "../../core/errors.ts";
import { clip } from "../../text/escape.ts";
import { suggest } from "../../user_files/problems.ts";
import { redactor, secretsIn } from "../../core/redact.ts";
import { denied } from "../confirmation.ts";
import type { Call, TunerContext } from "../context.ts";
import { RasClient } from "../ras/client.ts";
import { readInput } from "./arguments.ts";
import { diagnosticTool } from "./diagnostic.ts";
import { buildEvaluateCases, submitEvaluatePolicyPatch } from "./evaluate.ts";
import { getPolicyHistory } from "./history.ts";
import { formatPolicyPreview, previewPolicyEffect } from "./preview.ts";
import { getPolicy, resolveRecruiterBinding, validatePatch, validatePolicy } from "./read.ts";
import type { Outcome, Tool } from "./tool.ts";
import { recordRefusal, resetPolicy, updatePolicy, type Write } from "./write.ts";

/** Every tool, in listing order, under its name in the library. */
export const tools = {
  diagnosticStatus: diagnosticTool(allTools),
  getPolicy,
  validatePatch,
  resolveRecruiterBinding,
  buildEvaluateCases,
  submitEvaluatePolicyPatch,
  previewPolicyEffect,
  formatPolicyPreview,
  updatePolicy,
  validatePolicy,
  resetPolicy,
  getPolicyHistory,
};

/** Every tool, in listing order. */
export function allTools(): Tool[] {
  return Object.values(tools);
}

/** The tool of that name. Throws `unknown_tool`. */
export function toolNamed(name: string, { text }: TunerContext): Tool {
  const tool = allTools().find((each) => each.name === name);
  if (tool) return tool;
  const hint = suggest(name, allTools().map((each) => each.name));
  const details = { tool: clip(name, 100), hint };
  throw new CountersignError("invalid", "unknown_tool", text.errors.unknownTool, details);
}

/** What a caller can add to one call. */
export type CallOptions = Partial<Pick<Call, "signal" | "progress">>;

/** The context for one call. */
export function callIn(context: TunerContext, { signal, progress }: CallOptions = {}): Call {
  const defaults = { timeoutMs: context.settings.timeoutMs, signal };
  const ras = (): RasClient => new RasClient(context.connection(), context.text, defaults);
  return { ...context, ras, signal, progress: progress ?? (() => {}) };
}

/** Anything thrown, as an error that an operator can read. */
function forOperator(error: unknown, { env, text, signal }: Call): CountersignError {
  if (error instanceof CountersignError) return error;
  if (signal?.aborted) return new CountersignError("cancelled", "cancelled", text.errors.cancelled);
  const cause = clip(redactor(secretsIn(env))(messageOf(error)), 500);
  return new CountersignError("failed", "internal_error", text.errors.internal, { cause });
}

/** Checks the input and the tool policy, and runs the tool. Throws only {@link CountersignError}. */
export async function callTool<Input, Output>(
  context: TunerContext,
  tool: Tool<Input, Output>,
  given: unknown,
  options?: CallOptions,
): Promise<Outcome<Output>> {
  const call = callIn(context, options);
  let input: Input | undefined;
  try {
    input = readInput(tool, given ?? {}, call.text);
    call.signal?.throwIfAborted();
    if (call.settings.rules.tools[tool.name]?.policy === "deny") {
      const { tenantId } = input as { tenantId?: string };
      throw denied("tool_policy_deny", call.text.confirm.denied, { tool: tool.name, tenantId });
    }
    return await tool.run(input, call);
  } catch (thrown) {
    const error = forOperator(thrown, call);
    if (input && tool.effect === "writes" && error.kind === "refused") {
      await recordRefusal(call, tool.name, input as unknown as Write, error);
    }
    throw error;
  }
}
