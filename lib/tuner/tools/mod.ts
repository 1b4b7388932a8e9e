// The list of tools, and the one way in which any of them is called.
import { CountersignError, messageOf } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { toMarkdown } from "../../base/text/blocks.ts";
import { clip } from "../../base/text/escape.ts";
import { suggest } from "../../base/user_files/problems.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { denied } from "../change/confirmation.ts";
import type { Call, TunerContext } from "../policy/context.ts";
import { RasClient } from "../ras/client.ts";
import { warningBlocks } from "../policy/policy_text.ts";
import { diagnosticTool } from "./diagnostic.ts";
import { buildEvaluateCases, submitEvaluatePolicyPatch } from "./evaluate.ts";
import { getPolicyHistory } from "./history.ts";
import { readInput } from "./input.ts";
import { formatPolicyPreview, previewPolicyEffect } from "./preview.ts";
import { getPolicy, resolveRecruiterBinding, validatePatch, validatePolicy } from "./read.ts";
import type { Outcome, Tool } from "./tool.ts";
import { recordRefusal, resetPolicy, updatePolicy, type Write } from "./write.ts";

const HEARTBEAT_MS = 5000;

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
export type CallOptions = Partial<Pick<Call, "signal" | "progress" | "caller" | "approver">>;

/** The context for one call. */
export function callIn(context: TunerContext, options: CallOptions = {}): Call {
  const { signal, progress = () => {}, caller, approver } = options;
  const defaults = { timeoutMs: context.settings.timeoutMs, signal };
  const ras = (): RasClient => new RasClient(context.connection(), context.text, defaults);
  return { ...context, ras, signal, progress, caller, approver };
}

/** Anything thrown, as an error that an operator can read. */
function forOperator(error: unknown, { env, text, signal }: Call): CountersignError {
  if (error instanceof CountersignError) return error;
  if (signal?.aborted) return new CountersignError("cancelled", "cancelled", text.errors.cancelled);
  const cause = clip(redactor(secretsIn(env))(messageOf(error)), 500);
  return new CountersignError("failed", "internal_error", text.errors.internal, { cause });
}

/** The fields that an operator is shown. A result's first one also gets warnings on the input. */
const SHOWN_FIELDS = [
  "operatorSummary",
  "evaluationSummaryMarkdown",
  "combinedMarkdown",
  "policyComparisonMarkdown",
];

function withWarnings<Output>(
  outcome: Outcome<Output>,
  warnings: string[],
  { text }: Call,
): Outcome<Output> {
  if (warnings.length === 0) return outcome;
  const output = { ...outcome.output } as JsonObject;
  output.warnings = [...output.warnings as string[] | undefined ?? [], ...warnings];
  const blocks = warningBlocks(warnings, text);
  const shown = SHOWN_FIELDS.find((field) => field in output);
  if (shown) output[shown] = `${output[shown]}\n\n${toMarkdown(blocks)}`;
  return { output: output as Output, report: [...outcome.report ?? [], ...blocks] };
}

/** Gives signs of life until it is cleared. They also let an MCP client put off its time-out. */
function startHeartbeat({ progress, text }: Call): ReturnType<typeof setInterval> {
  let beats = 0;
  return setInterval(
    () => progress(text.progress.waited(++beats * HEARTBEAT_MS / 1000)),
    HEARTBEAT_MS,
  );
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
  let warnings: string[] = [];
  const heartbeat = options?.progress && startHeartbeat(call);
  try {
    ({ input, warnings } = readInput(tool, given, call.text));
    call.signal?.throwIfAborted();
    if (call.settings.rules.tools[tool.name]?.policy === "deny") {
      const { tenantId } = input as { tenantId?: string };
      throw denied("tool_policy_deny", call.text.confirm.denied, { tool: tool.name, tenantId });
    }
    return withWarnings(await tool.run(input, call), warnings, call);
  } catch (thrown) {
    const error = forOperator(thrown, call);
    if (input && tool.effect === "writes" && error.kind === "refused") {
      await recordRefusal(call, tool.name, input as unknown as Write, error);
    }
    if (warnings.length === 0) throw error;
    const message = [error.message, ...warnings].join("\n");
    throw new CountersignError(error.kind, error.code, message, { ...error.details, warnings });
  } finally {
    clearInterval(heartbeat);
  }
}
