// Asks for approval of a write, and spends it. No other code changes a policy.
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import { newId } from "../../base/ids.ts";
import type { JsonObject } from "../../base/json.ts";
import type { ActOutcome } from "../../gate/approvals.ts";
import { offencesSchema } from "../evaluation/evidence.ts";
import { record } from "../history/history.ts";
import { type Call, subjectOf } from "../policy/context.ts";
import { draftFor } from "../policy/draft.ts";
import { diffOf, undoOf } from "../policy/policy_diff.ts";
import { risksOf } from "../policy/risks.ts";
import type { PolicyChange, WriteRequest } from "../ras/inputs.ts";
import type { HistoryEntry, SavedPolicy } from "../ras/outputs.ts";
import { certainlyNotWritten } from "../ras/status_errors.ts";
import { type Act, needsConfirmation, requestApproval, spend, type Spent } from "./confirmation.ts";
import { decide } from "./decisions.ts";
import { requirePass } from "./policy_gate.ts";
import type { Proposal } from "./proposal.ts";

/** An update or, with no patch, a reset. */
export type Write = Omit<PolicyChange, "patch"> & WriteRequest & { patch?: JsonObject };

type Pass = Awaited<ReturnType<typeof requirePass>>;

/** Errors that the history must not get, because it has the write that they are about. */
const noted = new WeakSet<Error>();

function toolOf({ patch }: Write): Act["tool"] {
  return patch ? "update_policy" : "reset_policy";
}

function entryOf(call: Call, write: Write) {
  const { basePolicyVersion, patch, reason } = write;
  return { tool: toolOf(write), basePolicyVersion, patch, reason, proposedBy: call.caller };
}

/** Puts a write that was turned down in the history. Asking for confirmation is no refusal. */
export async function recordRefusal(
  call: Call,
  write: Write,
  error: CountersignError,
  id?: string,
): Promise<void> {
  if (error.code === "needs_confirmation" || noted.has(error)) return;
  noted.add(error);
  const { code, message } = error;
  const offences = offencesSchema().safeParse(error.details.offences).data;
  const entry = { kind: "refusal", ...entryOf(call, write), code, message, offences } as const;
  await record(call, write.tenantId, entry, { id });
}

function actOf(call: Call, write: Write, pass?: Pass): Act {
  const { tenantId, basePolicyVersion, patch, reason } = write;
  const tool = toolOf(write);
  const change = [tool, call.service(), tenantId, basePolicyVersion, ...patch ? [patch] : []];
  const digest = digestOf(...change, reason, ...pass ? [pass.id] : []);
  return { tool, tenantId, digest, subject: digestOf(...change), expiresAt: pass?.expiresAt };
}

/** A reset needs no evaluation. */
async function passFor(call: Call, { patch, ...write }: Write): Promise<Pass | undefined> {
  return patch && await requirePass(call, { ...write, patch });
}

/** A token may reset without the right to read, so a failure here only costs the undo. */
async function policyInForce(call: Call, write: Write): Promise<JsonObject | undefined> {
  const current = await call.ras().policy(write.tenantId).catch(() => undefined);
  return current?.policyVersion === write.basePolicyVersion ? current.policy : undefined;
}

async function propose(call: Call, write: Write, pass?: Pass): ReturnType<typeof requestApproval> {
  const { tenantId, basePolicyVersion, patch, reason } = write;
  const about: Pick<Proposal, "change" | "dropped"> = {};
  if (patch && pass) {
    const { base, draft, diff } = await draftFor(call, { tenantId, basePolicyVersion, patch });
    about.change = {
      subject: subjectOf(call, tenantId),
      evaluationId: pass.id,
      patch,
      diff,
      risks: risksOf(patch, base),
      verdict: pass.action,
      reasons: pass.reasons,
      evidence: pass.shown,
      ...undoOf(base, draft),
    };
  } else about.dropped = await policyInForce(call, write);
  return await requestApproval(call, actOf(call, write, pass), {
    basePolicyVersion,
    reason,
    ...about,
  });
}

function outcomeUnknown(call: Call, write: Write, error: CountersignError): CountersignError {
  const { errors } = call.text;
  const { status, serviceMessage } = error.details as { status?: number; serviceMessage?: string };
  const unknown = errors.writeUnknown(status);
  const message = serviceMessage ? errors.withServiceWords(unknown, serviceMessage) : unknown;
  return new CountersignError("failed", "write_outcome_unknown", message, {
    ...error.details,
    executionState: "unknown",
    failure: error.code,
    howToCheck:
      `Call get_policy: if policyVersion is no longer ${write.basePolicyVersion}, compare the policy with the change. Do not repeat the write before that.`,
  });
}

/**
 * Sends a write, once. It is noted first, so that a process killed midway still leaves a trace.
 * `spent` is absent for a reset that the rules free from confirming.
 */
async function send(
  call: Call,
  write: Write,
  spent: Spent | undefined,
  extra: Partial<HistoryEntry> = {},
): Promise<SavedPolicy> {
  const { tenantId } = write;
  const { change, proposedBy = call.caller } = spent?.proposal ?? {};
  const { evaluationId, evidence, diff, risks, verdict, undoPatch, undoLeaves } = change ?? {};
  const dropped = write.patch
    ? undefined
    : spent?.proposal.dropped ?? await policyInForce(call, write);
  const entry = {
    kind: "write",
    ...entryOf(call, write),
    ...{ proposedBy, approvedBy: spent?.approvedBy, diff, risks, verdict, undoLeaves },
    undoPatch: undoPatch ?? dropped,
    ...extra,
  } as const;
  const ids = { id: newId(), evaluationId, evidence };
  // The history holds the outcome too, so a failure to note it here only costs the card its news.
  const note = async (result: ActOutcome["result"], message?: string): Promise<void> =>
    spent && await call.approvals.note(spent.approval, result, message).catch(() => {});

  await note("started");
  await record(call, tenantId, { ...entry, outcome: "unknown" }, ids);
  let saved: SavedPolicy;
  try {
    saved = await call.ras().write(write);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    if (!certainlyNotWritten(error)) {
      await note("unknown");
      throw outcomeUnknown(call, write, error);
    }
    await note("failed", error.message);
    // If it cannot be put back, the operator only has to confirm again.
    await spent?.handBack().catch(() => {});
    await recordRefusal(call, write, error, ids.id);
    throw error;
  }
  await note("done");
  const { policy, policyVersion } = saved;
  const ofReset = dropped && { diff: diffOf(dropped, policy), ...undoOf(dropped, policy) };
  const done = { ...entry, ...ofReset, outcome: "saved", policyVersion } as const;
  const warnings = [...saved.warnings, ...await record(call, tenantId, done, ids)];
  if (!write.patch && !dropped) warnings.push(call.text.history.noUndo);
  return { ...saved, warnings };
}

async function spendAndSend(
  call: Call,
  write: Write,
  { pass, id, extra }: { pass?: Pass; id: string; extra?: Partial<HistoryEntry> },
): Promise<SavedPolicy> {
  const spent = await spend(call, actOf(call, write, pass), id);
  // Another process may have started an evaluation while the approval was being claimed.
  await passFor(call, write).catch(async (error: CountersignError) => {
    await call.approvals.note(spent.approval, "failed", error.message).catch(() => {});
    throw error;
  });
  return await send(call, write, spent, extra);
}

/** Throws the refusal, reworded if this very change was sent before: "nothing was saved" would be false. */
async function refuseTruly(call: Call, write: Write, error: unknown): Promise<never> {
  if (!(error instanceof CountersignError)) throw error;
  const mayBeRepeat = error.code === "version_conflict" ||
    error.details.reason === "approval_invalid_or_expired" ||
    (error.code === "publish_not_allowed" && write.toolActionApproval);
  if (!mayBeRepeat) throw error;
  const { subject } = actOf(call, write);
  const results = (await call.approvals.statuses().catch(() => []))
    .filter(({ approval, isLive }) => approval.subject === subject && !isLive)
    .map(({ outcome }) => outcome?.result);
  const isSaved = results.includes("done");
  const isInDoubt = results.includes("unknown") || results.includes("started");
  if (!isSaved && !isInDoubt) throw error;

  const message = call.text.confirm[isSaved ? "alreadySaved" : "alreadySent"];
  const details = {
    ...error.details,
    summary: message,
    executionState: isSaved ? "saved" : "unknown",
  };
  const reworded = new CountersignError(error.kind, error.code, message, details);
  noted.add(reworded);
  throw reworded;
}

/** For an assistant. With no approval it stores one and throws `needs_confirmation`; with one it saves. */
export async function askOrSave(write: Write, call: Call): Promise<SavedPolicy> {
  call.connection(); // A missing token must show before an approval is spent.
  const { rules } = call.settings;
  const isFreed = !write.patch && rules.tools.reset_policy?.policy === "log";
  if (isFreed && rules.approval !== "operator") return await send(call, write, undefined);
  try {
    const pass = await passFor(call, write);
    const id = write.toolActionApproval?.id;
    if (id) return await spendAndSend(call, write, { pass, id });
    const { approval, proposal } = await propose(call, write, pass);
    throw needsConfirmation(call, approval, proposal, "tool_policy_confirm");
  } catch (error) {
    return await refuseTruly(call, write, error);
  }
}

/** A yes that one of our own front ends has just been given. */
export interface Consent {
  approvedBy: string | undefined;
  /** The evaluation that the person was shown. */
  evaluationId: string | undefined;
  /** The history entry that this change takes back. */
  undoes?: string;
}

/** For a person who has just said yes: takes an approval in their name, and spends it. */
export async function approveAndSave(
  write: Write,
  call: Call,
  { evaluationId, ...extra }: Consent,
): Promise<SavedPolicy> {
  const pass = await passFor(call, write);
  if (pass?.id !== evaluationId) {
    throw new CountersignError("refused", "publish_not_allowed", call.text.gate.evaluatedAgain);
  }
  const proposed = await propose(call, write, pass);
  const { id, needsGrant } = proposed.approval;
  if (needsGrant) await decide(call, proposed, true, { by: extra.approvedBy });
  try {
    return await spendAndSend(call, write, { pass, id, extra });
  } catch (error) {
    // A refused write hands its approval back, and no assistant will come to spend this one.
    await call.approvals.revoke(id).catch(() => {});
    throw error;
  }
}
