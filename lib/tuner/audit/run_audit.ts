// Checks a tenant's replies in batches, and keeps each batch so that the audit can be resumed.
import { setTimeout as sleep } from "node:timers/promises";
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import { randomHex } from "../../base/ids.ts";
import { VERSION } from "../../base/version.ts";
import { forOperator } from "../change/step.ts";
import { masked } from "../evaluation/questions/masking.ts";
import { QUESTIONS_PER_REQUEST } from "../evaluation/questions/replay_all.ts";
import { leavesOf, patchOf } from "../policy/policy_diff.ts";
import { allEnded, type Auditor, batchesOf } from "./auditor.ts";
import {
  type Audit,
  type AuditHeading,
  type AuditPart,
  joined,
  keepHeading,
  keepPart,
  listAudits,
  partsOf,
} from "./kept_audits.ts";
import { countsOf, type Exchange } from "./problems.ts";
import { answerUnder, checkSaid } from "./replies.ts";
import { review } from "./review.ts";

/** The rules alone are quick, so their batches are large. */
const REPLIES_PER_PART_BY_RULE = 200;
const PARALLEL_BATCHES = 3;
/** A model or a remote service can change unseen, so after a day an audit starts again. */
const RESUMABLE_MS = 24 * 3_600_000;

/** An audit that is about to run. */
export interface PreparedAudit {
  heading: AuditHeading;
  /** What an earlier, unfinished run has found. */
  parts: Map<number, AuditPart>;
  /** The batches that are still to be checked, each with its number. */
  waiting: [number, Exchange[]][];
  /** How many replies those hold, and how many requests of the model they take. */
  left: number;
  modelCalls: number;
}

function maskedExchange(
  { chat, candidateMessage, conversationHistory, reply }: Exchange,
): Exchange {
  return {
    chat,
    candidateMessage: masked(candidateMessage),
    conversationHistory: conversationHistory?.map(masked),
    reply: reply && masked(reply),
  };
}

function modelCallsFor(auditor: Auditor, source: Audit["source"], replies: number): number {
  if (!auditor.model) return 0;
  // Each batch is reviewed once. An export's replies are checked one by one.
  if (source === "export") return 1 + replies;
  // The embedded authority reads the batch's stages, and writes and checks each reply.
  return auditor.call.settings.local ? 2 + 2 * replies : 1;
}

/** Finds what there is to check. Personal numbers are masked here, before anything else. */
export async function prepareAudit(
  auditor: Auditor,
  source: Audit["source"],
  given: readonly Exchange[],
  { restart = false } = {},
): Promise<PreparedAudit> {
  const { call, saved: { tenantId, policyVersion }, tenant, model, modelId, criteria } = auditor;
  const exchanges = given.map(maskedExchange);
  const recruiter = source === "replay" && await auditor.recruiter();
  const digest = digestOf(exchanges, policyVersion, tenant, modelId, criteria, recruiter, VERSION);
  const last = (await listAudits(call, tenantId)).find((each) => each.digest === digest);
  const resumes = last && !restart && !last.counts &&
    call.now() - Date.parse(last.at) < RESUMABLE_MS;
  const at = new Date(call.now()).toISOString();
  const total = exchanges.length;
  const heading = resumes
    ? last
    : { id: randomHex(4), tenantId, at, digest, source, policyVersion, criteria, total };
  const parts = resumes ? await partsOf(call, heading) : new Map<number, AuditPart>();
  const size = source === "export" && !model ? REPLIES_PER_PART_BY_RULE : QUESTIONS_PER_REQUEST;
  const waiting = [...batchesOf(exchanges, size).entries()]
    .filter(([number]) => !parts.get(number)?.rows.every(({ checked }) => checked));
  const sizes = waiting.map(([, batch]) => batch.length);
  return {
    heading,
    parts,
    waiting,
    left: sizes.reduce((sum, each) => sum + each, 0),
    modelCalls: sizes.reduce((sum, each) => sum + modelCallsFor(auditor, source, each), 0),
  };
}

/** The service answers only under a patch, so it is given one that changes nothing. */
async function replayed(auditor: Auditor, batch: Exchange[]): Promise<AuditPart> {
  const { persona } = auditor.saved.policy;
  const unchanged = patchOf(leavesOf({ persona }).slice(0, 1));
  const { pairs, ...rest } = await answerUnder(auditor, unchanged, batch);
  return { rows: pairs.map(({ before }) => before), ...rest };
}

/** Runs an audit to its end. `stoppedBy` is the error, Ctrl-C included, that ended it early. */
export async function runAudit(
  auditor: Auditor,
  { heading, parts, waiting, left }: PreparedAudit,
  onProgress: (progress: { done: number; total: number }) => void,
): Promise<Audit & { stoppedBy?: CountersignError }> {
  const { call, model, tenant, criteria } = auditor;
  const { total, source } = heading;
  let done = total - left;

  async function check([number, batch]: [number, Exchange[]]): Promise<void> {
    const part = await (source === "export" ? checkSaid : replayed)(auditor, batch);
    if (!model) part.limits.push("noModel");
    if (model && criteria.length === 0) part.limits.push("noCriteria");
    if (!tenant) part.limits.push("gaps");
    try {
      await review(auditor, part.rows);
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      // What the other checks found is reported all the same.
      for (const row of part.rows) row.checked = false;
      part.warnings.push(error.message);
    }
    parts.set(number, part);
    await keepPart(call, heading, number, part);
    onProgress({ done: done += batch.length, total });
  }

  await keepHeading(call, heading);
  onProgress({ done, total });
  try {
    // A remote service has other users, so it gets one request at a time.
    const parallel = call.settings.local || source === "export" ? PARALLEL_BATCHES : 1;
    for (const wave of batchesOf(waiting, parallel)) {
      // The rules may check everything without ever giving Ctrl-C a turn.
      await sleep(0, undefined, { signal: call.signal });
      await allEnded(wave.map(check));
      // A model that failed a whole wave would fail the rest too.
      if (wave.every(([number]) => parts.get(number)!.rows.every((row) => !row.checked))) break;
    }
  } catch (error) {
    const stoppedBy = forOperator(call.signal?.aborted ? undefined : error, call);
    return { ...joined(heading, parts), stoppedBy };
  }
  const audit = joined(heading, parts);
  if (audit.rows.filter(({ checked }) => checked).length < total) return audit;
  const counts = countsOf(audit.rows);
  await keepHeading(call, { ...heading, counts });
  return { ...audit, counts };
}
