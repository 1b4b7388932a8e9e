// What auditing and drafting work with, and how they wait for a model.
import { CountersignError } from "../../base/errors.ts";
import type { Model } from "../authority/model.ts";
import { causeOf, Rejection } from "../authority/rejection.ts";
import { parseTenant, type Tenant } from "../authority/tenants/tenant.ts";
import type { CheckContext } from "../authority/checks/check_replies.ts";
import { auditWords } from "../locales/audit_words.ts";
import { TEXTS } from "../locales/authority_words.ts";
import type { Call } from "../policy/context.ts";
import type { SavedPolicy } from "../ras/outputs.ts";

/** One tenant under audit. */
export interface Auditor {
  call: Call;
  saved: SavedPolicy;
  /** The tenant's facts. A remote service does not give them out. */
  tenant: Tenant | undefined;
  model: Model | undefined;
  /** Differs whenever the model does. */
  modelId: string;
  /** What the operator wants of every reply, a sentence each. */
  criteria: string[];
  /** The account that answers. Only a replay needs one. */
  recruiter(): Promise<string>;
}

/** A tenant of which nothing is known, so that no statement is supported. */
export const NO_FACTS: Tenant = parseTenant("none", "{ name: unknown, recruiters: none }", "");

/** Runs one step that asks the model, within an evaluation's time limit. Throws `model_failed`. */
export async function withModel<Result>(
  { call, model, tenant = NO_FACTS }: Auditor,
  step: (context: CheckContext) => Promise<Result>,
): Promise<Result> {
  const text = TEXTS[call.text.locale];
  const limit = AbortSignal.timeout(call.settings.evaluateTimeoutMs);
  const signal = call.signal ? AbortSignal.any([call.signal, limit]) : limit;
  try {
    return await step({ tenant, model, text, signal, now: new Date(call.now()) });
  } catch (error) {
    call.signal?.throwIfAborted();
    if (!limit.aborted && !(error instanceof Rejection)) throw error;
    const message = limit.aborted ? auditWords(call.text).modelTooSlow : causeOf(error, text);
    throw new CountersignError("failed", "model_failed", message);
  }
}

/** The items in lists of at most `size`. */
export function batchesOf<Item>(items: readonly Item[], size: number): Item[][] {
  const length = Math.ceil(items.length / size);
  return Array.from({ length }, (_, at) => items.slice(at * size, (at + 1) * size));
}

/** Like `Promise.all`, but a failure waits for the others, so that nothing is left running. */
export async function allEnded<Result>(work: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(work);
  return await Promise.all(work);
}
