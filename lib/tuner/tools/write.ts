// The two tools that change a policy.
import { newId } from "../../base/ids.ts";
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import { askToConfirm, spend, type Spent } from "../change/confirmation.ts";
import { type Call, subjectOf } from "../policy/context.ts";
import { draftFor } from "../policy/draft.ts";
import { offencesSchema, type ShownEvidence } from "../evaluation/evidence.ts";
import { record } from "../history/history.ts";
import type { PolicyChange, WriteRequest } from "../ras/inputs.ts";
import type { HistoryEntry, SavedPolicy } from "../ras/outputs.ts";
import { diffOf, undoOf } from "../policy/policy_diff.ts";
import { requirePass } from "../change/policy_gate.ts";
import { certainlyNotWritten } from "../ras/status_errors.ts";
import { risksOf } from "../policy/risks.ts";
import * as args from "./arguments.ts";
import type { Tool } from "./tool.ts";

/** The input of either write. */
export type Write = Omit<PolicyChange, "patch"> & WriteRequest & { patch?: JsonObject };

/** Errors that are in the history already, as the end of a write that was noted there. */
const noted = new WeakSet<Error>();

/** Puts a write that was turned down in the history. Asking for confirmation is no refusal. */
export async function recordRefusal(
  call: Call,
  tool: string,
  { tenantId, basePolicyVersion, patch, reason }: Write,
  error: CountersignError,
  id?: string,
): Promise<void> {
  if (error.code === "needs_confirmation" || noted.has(error)) return;
  noted.add(error);
  const { code, message } = error;
  await record(call, tenantId, {
    kind: "refusal",
    tool,
    basePolicyVersion,
    patch,
    reason,
    code,
    message,
    proposedBy: call.caller,
    offences: offencesSchema().safeParse(error.details.offences).data,
  }, { id });
}

interface Sending {
  tool: string;
  input: Write;
  evaluationId?: string;
  evidence?: ShownEvidence;
  /** Absent for a reset that the rules free from confirming. */
  spent?: Spent;
  /** What the history says of the write, given the service's answer once there is one. */
  describe(saved?: SavedPolicy): Partial<HistoryEntry>;
}

/** Sends a write, once. It is noted first, so that a process killed midway still leaves a trace. */
async function send(call: Call, sending: Sending): Promise<SavedPolicy> {
  const { tool, input, evaluationId, evidence, spent } = sending;
  const { tenantId, basePolicyVersion, patch, reason } = input;
  const entry = {
    kind: "write",
    tool,
    basePolicyVersion,
    patch,
    reason,
    proposedBy: spent?.proposal.proposedBy ?? call.caller,
    approvedBy: spent?.approvedBy,
  } as const;
  const ids = { id: newId(), evaluationId, evidence };
  await record(call, tenantId, { ...entry, ...sending.describe(), outcome: "unknown" }, ids);
  let saved: SavedPolicy;
  try {
    saved = await call.ras().write(input);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    if (certainlyNotWritten(error)) {
      // If it cannot be put back, the operator only has to confirm again.
      await spent?.handBack().catch(() => {});
      await recordRefusal(call, tool, input, error, ids.id);
      throw error;
    }
    const { errors } = call.text;
    const { status, serviceMessage } = error.details as {
      status?: number;
      serviceMessage?: string;
    };
    const unknown = errors.writeUnknown(status);
    const message = serviceMessage ? errors.withServiceWords(unknown, serviceMessage) : unknown;
    throw new CountersignError("failed", "write_outcome_unknown", message, {
      ...error.details,
      executionState: "unknown",
      failure: error.code,
      howToCheck:
        `Call get_policy: if policyVersion is no longer ${basePolicyVersion}, compare the policy with the change. Do not repeat the write before that.`,
    });
  }
  const result = { outcome: "saved", policyVersion: saved.policyVersion } as const;
  const warnings = await record(
    call,
    tenantId,
    { ...entry, ...sending.describe(saved), ...result },
    ids,
  );
  return { ...saved, warnings: [...saved.warnings, ...warnings] };
}

export const updatePolicy: Tool<PolicyChange & WriteRequest, SavedPolicy> = {
  name: "update_policy",
  description:
    "Save the patch that passed the tenant's newest evaluation. The first call saves nothing and fails with needs_confirmation: show its summary, and only after the operator says yes repeat the call with approvalRequest.retryInput merged in.",
  effect: "writes",
  input: () => z.object({ ...args.change(), ...args.writeRequest() }),
  worstCaseMs: ({ settings }) => 2 * settings.timeoutMs,
  async run(input, call) {
    const { tenantId, basePolicyVersion, patch, reason, toolActionApproval } = input;
    call.connection(); // A missing token must show before an approval is spent.
    const pass = await requirePass(call, input);
    const tool = "update_policy";
    const digest = digestOf(
      tool,
      call.service(),
      tenantId,
      basePolicyVersion,
      patch,
      reason,
      pass.id,
    );
    const act = { tool, tenantId, digest } as const;
    if (!toolActionApproval) {
      const { base, draft, diff } = await draftFor(call, input);
      const change = {
        subject: subjectOf(call, tenantId),
        evaluationId: pass.id,
        diff,
        risks: risksOf(patch, base),
        verdict: pass.action,
        reasons: pass.reasons,
        evidence: pass.shown,
        ...undoOf(base, draft),
      };
      throw await askToConfirm(call, act, { basePolicyVersion, reason, change });
    }
    const spent = await spend(call, act, toolActionApproval.id);
    // Another process may have started an evaluation while the approval was being claimed.
    await requirePass(call, input);
    const { diff, verdict, undoPatch, undoLeaves } = spent.proposal.change ?? {};
    const output = await send(call, {
      tool,
      input,
      evaluationId: pass.id,
      evidence: pass.shown,
      spent,
      describe: () => ({ diff, verdict, undoPatch, undoLeaves }),
    });
    return { output };
  },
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
  async run(input, call) {
    const { tenantId, basePolicyVersion, reason, toolActionApproval } = input;
    const { rules } = call.settings;
    const ras = call.ras();
    const tool = "reset_policy" as const;
    const digest = digestOf(tool, call.service(), tenantId, basePolicyVersion, reason);
    const act = { tool, tenantId, digest };
    const confirms = rules.tools[tool]?.policy !== "log" || rules.approval === "operator";
    // A token may reset without the right to read, so a failure here only costs the undo.
    async function inForce(): Promise<JsonObject | undefined> {
      const current = await ras.policy(tenantId).catch(() => undefined);
      return current?.policyVersion === basePolicyVersion ? current.policy : undefined;
    }
    if (confirms && !toolActionApproval) {
      throw await askToConfirm(call, act, { basePolicyVersion, reason, dropped: await inForce() });
    }
    const spent = confirms ? await spend(call, act, toolActionApproval!.id) : undefined;
    const before = spent?.proposal.dropped ?? await inForce();
    function describe(saved?: SavedPolicy): Partial<HistoryEntry> {
      if (!before) return {};
      if (!saved) return { undoPatch: before };
      return { diff: diffOf(before, saved.policy), ...undoOf(before, saved.policy) };
    }
    const output = await send(call, { tool, input, spent, describe });
    if (!before) output.warnings.push(call.text.history.noUndo);
    return { output };
  },
};
