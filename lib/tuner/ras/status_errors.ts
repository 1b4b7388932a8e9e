import { CountersignError } from "../../base/errors.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { withLabels } from "../locales/settings_in_words.ts";

/** What a request is for. Those that need a scope are named after it. */
export type Operation =
  | "health"
  | "account"
  | "binding"
  | "read"
  | "validate"
  | "preview"
  | "evaluate"
  | "write";

interface Refusal {
  status: number;
  serviceMessage: string;
  retryAfterSeconds: number | undefined;
}

function explain(operation: Operation, refusal: Refusal, text: Catalogue): [string, string] {
  const { status } = refusal;
  const say = text.errors;
  const replays = operation === "preview" || operation === "evaluate";
  if (status < 400) return ["ras_redirect", say.redirect(status)];
  if (status === 400) return ["ras_rejected", say.rejected];
  if (status === 401) return ["unauthorized", say.unauthorized];
  if (status === 403) {
    if (operation === "binding") return ["forbidden", say.recruiterOutOfReach];
    if (operation === "health" || operation === "account") return ["forbidden", say.status(status)];
    const scopes = operation === "evaluate" ? ["preview", "judge"] as const : [operation];
    return ["forbidden", say.forbidden(scopes.map((scope) => text.scopes[scope]), replays)];
  }
  if (status === 404) {
    if (operation === "binding") return ["not_found", say.recruiterUnbound];
    return ["not_found", replays ? say.noTenantOrRecruiter : say.noTenant];
  }
  if (status === 409) {
    if (operation === "binding") return ["conflict", say.recruiterAmbiguous];
    if (replays) return ["conflict", say.staleOrNotReady];
    if (operation === "write" || operation === "validate") return ["version_conflict", say.stale];
  }
  if (status === 429) return ["rate_limited", say.rateLimited(refusal.retryAfterSeconds)];
  return ["ras_error", say.status(status)];
}

/** The error for an answer that is not a success, with the service's own words after ours. */
export function statusError(
  operation: Operation,
  refusal: Refusal,
  text: Catalogue,
): CountersignError {
  const [code, ours] = explain(operation, refusal, text);
  const theirs = withLabels(refusal.serviceMessage, text);
  const message = theirs ? text.errors.withServiceWords(ours, theirs) : ours;
  const refused = refusal.status === 400 || refusal.status === 409;
  return new CountersignError(refused ? "refused" : "failed", code, message, { ...refusal });
}

/** The HTTP status behind an error, if it has one. */
export function statusOf(error: unknown): number | undefined {
  const status = error instanceof CountersignError ? error.details.status : undefined;
  return typeof status === "number" ? status : undefined;
}

/** Whether a failed write certainly changed nothing. Anything less is an unknown outcome. */
export function certainlyNotWritten(error: CountersignError): boolean {
  const status = statusOf(error) ?? 0;
  // 408 and 499 may come from a proxy that stopped waiting.
  return error.details.sent === false || (status >= 400 && status < 499 && status !== 408);
}
