import type { PolicyFindings } from "../tuner/ras/audit_outputs.ts";
import type {
  CasesRequest,
  EvaluationRequest,
  FormatRequest,
  PolicyChange,
  PolicySection,
  PreviewRequest,
  WriteRequest,
} from "../tuner/ras/inputs.ts";
import type {
  Diagnostics,
  EvaluationResult,
  FormattedPreview,
  PatchValidation,
  PolicyHistory,
  PolicyValidation,
  Preview,
  SavedPolicy,
} from "../tuner/ras/outputs.ts";
import { callTool, tools } from "../tuner/tools/mod.ts";
import type { Tool } from "../tuner/tools/tool.ts";
import { tunerContext, type TunerOptions } from "./tuner_context.ts";

/** A tool as a function. It rejects with a `CountersignError`. A write that was sent ignores `signal`. */
export type TunerTool<Input, Output> = (
  input: Input,
  options?: { signal?: AbortSignal },
) => Promise<Output>;

/** The MCP server's tools, with the same inputs, outputs and errors. */
export interface Tuner {
  /** Which variables are set, whether the service answers, and what the token may do. */
  diagnosticStatus: TunerTool<void | Record<string, never>, Diagnostics>;
  /** A tenant's policy, or one section of it. */
  getPolicy: TunerTool<
    { tenantId: string; section?: PolicySection },
    SavedPolicy & { operatorSummary: string }
  >;
  /** Checks a patch, and gives the real before and after. */
  validatePatch: TunerTool<PolicyChange & { hypothesis?: string }, PatchValidation>;
  /** Finds or confirms the tenant that a recruiter belongs to. */
  resolveRecruiterBinding: TunerTool<
    { tenantId?: string; recruiterUsername?: string },
    { tenantId: string; recruiterUsername: string }
  >;
  /** Turns candidate messages into the input of an evaluation. */
  buildEvaluateCases: TunerTool<CasesRequest, EvaluationRequest>;
  /** Replays cases under the base and the draft. It shuts the tenant's gate, and a pass opens it. */
  submitEvaluatePolicyPatch: TunerTool<EvaluationRequest, EvaluationResult>;
  /** Answers one message before and after a patch. */
  previewPolicyEffect: TunerTool<PreviewRequest, Preview>;
  /** Joins a change and its replies into a page for the operator. */
  formatPolicyPreview: TunerTool<FormatRequest, FormattedPreview>;
  /** Saves a patch that passed. The first call rejects with `needs_confirmation`. */
  updatePolicy: TunerTool<PolicyChange & WriteRequest, SavedPolicy>;
  /** Checks a whole policy. */
  validatePolicy: TunerTool<
    { tenantId: string; policy: Record<string, unknown> },
    PolicyValidation
  >;
  /** Drops a tenant's own policy. The first call rejects with `needs_confirmation`. */
  resetPolicy: TunerTool<Omit<PolicyChange, "patch"> & WriteRequest, SavedPolicy>;
  /** The gate's state and the newest evaluations, refusals and writes: 10 unless `limit` says. */
  getPolicyHistory: TunerTool<{ tenantId: string; limit?: number }, PolicyHistory>;
  /** The newest audit, its draft and the newest replays. It makes no request. */
  getPolicyAudit: TunerTool<{ tenantId: string }, PolicyFindings>;
}

/** Makes a tuner. Throws `configuration_error` if the policy JSON in `env` is not valid. */
export function createTuner(options: TunerOptions): Tuner {
  const context = tunerContext(options);
  function bind<Input, Output>(tool: Tool<Input, Output>): TunerTool<Input | void, Output> {
    return async (input, { signal } = {}) =>
      (await callTool(context, tool, input, { signal })).output;
  }
  return {
    diagnosticStatus: bind(tools.diagnosticStatus),
    getPolicy: bind(tools.getPolicy),
    validatePatch: bind(tools.validatePatch),
    resolveRecruiterBinding: bind(tools.resolveRecruiterBinding),
    buildEvaluateCases: bind(tools.buildEvaluateCases),
    submitEvaluatePolicyPatch: bind(tools.submitEvaluatePolicyPatch),
    previewPolicyEffect: bind(tools.previewPolicyEffect),
    formatPolicyPreview: bind(tools.formatPolicyPreview),
    updatePolicy: bind(tools.updatePolicy),
    validatePolicy: bind(tools.validatePolicy),
    resetPolicy: bind(tools.resetPolicy),
    getPolicyHistory: bind(tools.getPolicyHistory),
    getPolicyAudit: bind(tools.getPolicyAudit),
  };
}
