// Asks all of a tenant's questions under the policy in force and under a draft.
// It never touches the gate, and never writes a policy.
import { setTimeout as sleep } from "node:timers/promises";
import { digestOf } from "../../../base/digest.ts";
import { CountersignError } from "../../../base/errors.ts";
import { randomHex } from "../../../base/ids.ts";
import { buildCase } from "../cases.ts";
import type { Call } from "../../policy/context.ts";
import { baseOf } from "../../policy/policy_diff.ts";
import { risksOf } from "../../policy/risks.ts";
import type { DiffRow, PolicyChange } from "../../ras/inputs.ts";
import { RateLimit } from "../../ras/rate_limit.ts";
import { commandWords } from "../../locales/command_words.ts";
import {
  joined,
  keepHeading,
  keepPart,
  type KeptReplay,
  listReplays,
  MAX_KEPT_REPLAYS,
  partsOf,
  removeReplay,
  type ReplayHeading,
  type ReplayPart,
} from "./kept_replays.ts";
import { keptQuestions, type Question } from "./questions.ts";
import { rowsOf } from "./replay_rows.ts";

/** The most cases that the service takes in one request. */
export const QUESTIONS_PER_REQUEST = 10;
const PARALLEL_REQUESTS = 2;
/** A model can change behind its name, so after a day a replay starts again. */
const RESUMABLE_MS = 24 * 3_600_000;
/** How many 429s in a row are waited out, and how long for one that names no wait. */
const RATE_LIMIT_RETRIES = 5;
const USUAL_WAIT_SECONDS = 10;
/** Requests that are left in each window for the chatbot's other users. */
const RESERVE = 5;

/** A change to be replayed. */
export interface ReplayRequest extends PolicyChange {
  reason: string;
  diff: DiffRow[];
  recruiterUsername: string;
}

/** A replay that is about to run. */
export interface PreparedReplay {
  request: ReplayRequest;
  heading: ReplayHeading;
  /** What an earlier, unfinished run of the same replay has found. */
  parts: ReplayPart[];
  /** The questions that are still to be asked. */
  waiting: Question[];
}

/** How far a replay has come. */
export interface ReplayProgress {
  done: number;
  total: number;
  /** Set while it waits for the service's rate limit. */
  waitSeconds?: number;
}

/** A replay's results. `stoppedBy` is the error, Ctrl-C included, that ended it early. */
export interface ReplayResult extends KeptReplay {
  stoppedBy?: CountersignError;
}

/** Whether every question was asked and checked, and none fails that did not fail before. */
export function isClean({ rows, total }: KeptReplay): boolean {
  const isBad = (outcome: string): boolean => outcome === "newly_fails" || outcome === "unchecked";
  return rows.length === total && !rows.some(({ outcome }) => isBad(outcome));
}

/**
 * Whether an unfinished replay's results still count. A service that gives no basis cannot say
 * whether its facts have changed, so its results last only as long as an evaluation does.
 */
function isResumable(call: Call, heading: ReplayHeading, parts: readonly ReplayPart[]): boolean {
  if (heading.finished || call.now() - Date.parse(heading.at) >= RESUMABLE_MS) return false;
  const lastAnswer = Math.max(0, ...parts.map(({ answeredAt = 0 }) => answeredAt));
  const isRecent = call.now() - lastAnswer < call.settings.rules.evaluateGateTtlMs;
  return heading.basis !== undefined || isRecent;
}

/** Finds what there is to ask. Throws `no_questions`. */
export async function prepareReplay(
  call: Call,
  request: ReplayRequest,
  { restart = false } = {},
): Promise<PreparedReplay> {
  const { tenantId, basePolicyVersion, patch, reason, diff, recruiterUsername } = request;
  const questions = await keptQuestions(call, tenantId);
  if (questions.length === 0) {
    const message = commandWords(call.text).questions.none(tenantId);
    throw new CountersignError("invalid", "no_questions", message, { tenantId });
  }
  const { replyBasis: basis, policy: draft } = await call.ras().validatePatch(request);
  const digest = digestOf(
    call.service(),
    basePolicyVersion,
    patch,
    questions,
    recruiterUsername,
    basis,
  );
  const newest = (await listReplays(call, tenantId)).find((each) => each.digest === digest);
  const parts = newest && !restart ? await partsOf(call, newest) : [];
  if (newest && !restart && isResumable(call, newest, parts)) {
    const checked = joined(newest, parts).rows.filter(({ outcome }) => outcome !== "unchecked");
    const done = new Set(checked.map(({ id }) => id));
    return {
      request,
      heading: { ...newest, reason },
      parts,
      waiting: questions.filter(({ id }) => !done.has(id)),
    };
  }
  const heading = {
    id: randomHex(4),
    tenantId,
    at: new Date(call.now()).toISOString(),
    digest,
    basis,
    basePolicyVersion,
    reason,
    diff,
    patch,
    risks: risksOf(patch, baseOf(draft, diff)),
    total: questions.length,
    finished: false,
  };
  return { request, heading, parts: [], waiting: questions };
}

/** Sends the waiting questions in batches, as fast as the service allows. */
class Sender {
  readonly #call: Call;
  readonly #replay: PreparedReplay;
  readonly #rate: RateLimit;
  #batchSize = QUESTIONS_PER_REQUEST;
  #parallel = PARALLEL_REQUESTS;
  #refusalsInARow = 0;
  #hasAnswer = false;

  constructor(call: Call, replay: PreparedReplay) {
    this.#call = call;
    this.#replay = replay;
    this.#rate = new RateLimit(call.now);
  }

  async sendAll(onProgress: (progress: ReplayProgress) => void): Promise<void> {
    const { waiting, heading: { total } } = this.#replay;
    while (waiting.length > 0) {
      const done = total - waiting.length;
      const { waitMs } = this.#rate;
      onProgress({ done, total, waitSeconds: waitMs > 0 ? Math.ceil(waitMs / 1000) : undefined });
      if (waitMs > 0) await sleep(waitMs, undefined, { signal: this.#call.signal });
      // An embedded rehearsal may answer without ever giving Ctrl-C a turn.
      await sleep(0, undefined, { signal: this.#call.signal });

      // The first request goes alone, to learn what the rate limit has left.
      const room = this.#hasAnswer ? Math.max(this.#rate.remaining, 1) : 1;
      const wave: Question[][] = [];
      while (wave.length < Math.min(this.#parallel, room) && waiting.length > 0) {
        wave.push(waiting.splice(0, this.#batchSize));
      }
      const sent = await Promise.allSettled(wave.map((batch) => this.#send(batch)));
      const failed = sent.find((each) => each.status === "rejected");
      if (failed) throw failed.reason;
    }
    onProgress({ done: total, total });
  }

  async #send(batch: Question[]): Promise<void> {
    let part: ReplayPart;
    try {
      part = await this.#ask(batch);
    } catch (error) {
      if (!(error instanceof CountersignError) || !this.#recoversFrom(error, batch)) throw error;
      this.#replay.waiting.unshift(...batch);
      return;
    }
    const { heading, parts } = this.#replay;
    this.#hasAnswer = true;
    this.#refusalsInARow = 0;
    await keepPart(this.#call, heading, parts.push(part), part);
  }

  async #ask(batch: Question[]): Promise<ReplayPart> {
    const { ras, settings, text } = this.#call;
    const { request, heading } = this.#replay;
    const cases = batch.map(({ id, ...question }) => {
      const given = { caseId: id, role: "regression", ...question } as const;
      return buildCase(given, request.tenantId, request.recruiterUsername);
    });
    const answer = await ras().evaluate({ ...request, cases }, {
      judged: false,
      timeoutMs: settings.evaluateTimeoutMs,
      onRateLimit: ({ remaining, resetSeconds }) =>
        this.#rate.note({ remaining: Math.max(remaining - RESERVE, 0), resetSeconds }),
    });
    if (answer.replyBasis !== heading.basis) {
      throw new CountersignError(
        "failed",
        "replay_outdated",
        commandWords(text).replay.basisChanged,
      );
    }
    return {
      answeredAt: this.#call.now(),
      rows: rowsOf(answer, cases, text),
      warnings: answer.warnings,
      rehearsal: answer.rehearsal ?? false,
      rulesChecked: answer.cases.every(({ draft }) => draft.rulesChecked),
    };
  }

  /** Waits out a 429. After a time-out it asks for less at once, as a slow model needs. */
  #recoversFrom({ code, details }: CountersignError, batch: Question[]): boolean {
    if (code === "rate_limited" && this.#refusalsInARow++ < RATE_LIMIT_RETRIES) {
      const resetSeconds = Number(details.retryAfterSeconds ?? USUAL_WAIT_SECONDS);
      this.#rate.note({ remaining: 0, resetSeconds });
      return true;
    }
    if (code !== "ras_timeout" || batch.length === 1) return false;
    this.#parallel = 1;
    this.#batchSize = Math.min(this.#batchSize, batch.length >> 1);
    return true;
  }
}

/** Runs a replay to its end, or until an error or the call's signal stops it. */
export async function runReplay(
  call: Call,
  replay: PreparedReplay,
  onProgress: (progress: ReplayProgress) => void = () => {},
): Promise<ReplayResult> {
  const { heading, parts } = replay;
  await keepHeading(call, heading);
  const others = (await listReplays(call, heading.tenantId)).filter(({ id }) => id !== heading.id);
  for (const old of others.slice(MAX_KEPT_REPLAYS - 1)) await removeReplay(call, old);
  try {
    await new Sender(call, replay).sendAll(onProgress);
  } catch (error) {
    const cancelled = new CountersignError("cancelled", "cancelled", call.text.errors.cancelled);
    const stoppedBy = call.signal?.aborted ? cancelled : error;
    if (!(stoppedBy instanceof CountersignError)) throw error;
    if (stoppedBy.code === "replay_outdated") await removeReplay(call, heading);
    return { ...joined(heading, parts), stoppedBy };
  }
  const finished = joined(heading, parts).rows.every(({ outcome }) => outcome !== "unchecked");
  await keepHeading(call, { ...heading, finished });
  return joined({ ...heading, finished }, parts);
}
