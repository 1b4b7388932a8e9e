// The list of tools, and the one way in which any of them is called.
import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import { toMarkdown } from "../../base/text/blocks.ts";
import { clip } from "../../base/text/escape.ts";
import { suggest } from "../../base/user_files/problems.ts";
import { forOperator, type Outcome, runStep } from "../change/step.ts";
import { type Call, callIn, type CallOptions, type TunerContext } from "../policy/context.ts";
import { warningBlocks } from "../policy/policy_text.ts";
import { getPolicyAudit } from "./audit.ts";
import { diagnosticTool } from "./diagnostic.ts";
import { buildEvaluateCases, submitEvaluatePolicyPatch } from "./evaluate.ts";
import { getPolicyHistory } from "./history.ts";
import { readInput } from "./input.ts";
import { formatPolicyPreview, previewPolicyEffect } from "./preview.ts";
import { getPolicy, resolveRecruiterBinding, validatePatch, validatePolicy } from "./read.ts";
import type { Tool } from "./tool.ts";
import { resetPolicy, updatePolicy } from "./write.ts";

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
  getPolicyAudit,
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

/** Checks the input and the tool policy, and runs the tool. Throws only {@link CountersignError}. */
export async function callTool<Input, Output>(
  context: TunerContext,
  tool: Tool<Input, Output>,
  given: unknown,
  options?: CallOptions,
): Promise<Outcome<Output>> {
  const call = callIn(context, options);
  let warnings: string[] = [];
  try {
    const read = readInput(tool, given, call.text);
    warnings = read.warnings;
    return withWarnings(await runStep(call, tool.name, read.input, tool.run), warnings, call);
  } catch (thrown) {
    const error = forOperator(thrown, call);
    if (warnings.length === 0) throw error;
    const message = [error.message, ...warnings].join("\n");
    throw new CountersignError(error.kind, error.code, message, { ...error.details, warnings });
  }
}
