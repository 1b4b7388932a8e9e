import { codeOf, messageOf } from "../../base/errors.ts";
import { toMarkdown } from "../../base/text/blocks.ts";
import * as z from "../../base/zod.ts";
import { type Call, subjectOf } from "../policy/context.ts";
import { newestFirst } from "../history/history.ts";
import { HISTORY_LIMITS, type HistoryQuery, searchHistory } from "../history/search.ts";
import type { PolicyHistory } from "../ras/outputs.ts";
import { requireTenant } from "./tenants.ts";
import { historyBlocks } from "../history/history_text.ts";
import { warningBlocks } from "../policy/policy_text.ts";
import * as args from "./arguments.ts";
import type { Outcome } from "../change/step.ts";
import type { Tool } from "./tool.ts";

/** Whether the change of this evaluation was saved. Such a write is newer than the evaluation. */
async function wasSaved(call: Call, tenantId: string, evaluationId: string): Promise<boolean> {
  for await (const recorded of newestFirst(call, tenantId)) {
    if (recorded.entry.kind === "evaluation") return false;
    if (recorded.evaluationId === evaluationId && recorded.entry.outcome === "saved") return true;
  }
  return false;
}

async function gateOf(call: Call, tenantId: string): Promise<PolicyHistory["gate"]> {
  const current = await call.gate.stateOf(subjectOf(call, tenantId));
  if (!("evaluation" in current)) return current;
  const { id, baseVersion, finishedAt } = current.evaluation;
  return {
    state: await wasSaved(call, tenantId, id) ? "saved" : current.state,
    basePolicyVersion: baseVersion,
    evaluatedAt: new Date(finishedAt).toISOString(),
    expiresAt: new Date(finishedAt + call.settings.rules.evaluateGateTtlMs).toISOString(),
  };
}

/** Says so if the embedded authority has no such tenant. A remote one is never asked from here. */
async function missingTenant(call: Call, tenantId: string): Promise<string | undefined> {
  if (!call.settings.local) return undefined;
  const error = await requireTenant(call, tenantId).catch((thrown: unknown) => thrown);
  return codeOf(error) === "not_found" ? messageOf(error) : undefined;
}

/** A tenant's gate and the entries that fit the query. It makes no request of a remote service. */
export async function historyOf(
  call: Call,
  tenantId: string,
  query: HistoryQuery,
): Promise<Required<Outcome<PolicyHistory>>> {
  const { text } = call;
  const { found, unreadable } = await searchHistory(call, tenantId, query);
  const gate = await gateOf(call, tenantId);

  const missing = found.length === 0 ? await missingTenant(call, tenantId) : undefined;
  const isBounded = query.since !== undefined || query.until !== undefined;
  const ifEmpty = missing ?? (isBounded ? text.history.emptyPeriod : text.history.empty);
  const damage = unreadable > 0 ? [text.history.unreadable(unreadable)] : [];
  const report = [...historyBlocks(gate, found, ifEmpty, text), ...warningBlocks(damage, text)];
  const output = {
    tenantId,
    gate,
    entries: found.map(({ entry }) => entry),
    operatorSummary: toMarkdown(report),
    warnings: missing ? [missing, ...damage] : damage,
  };
  return { output, report };
}

export const getPolicyHistory: Tool<{ tenantId: string; limit?: number }, PolicyHistory> = {
  name: "get_policy_history",
  description:
    "The gate's state and, newest first, a tenant's evaluations, refusals and writes. To take a write back, put its undoPatch through the usual steps against the present version. Show the operator operatorSummary.",
  effect: "offline",
  input: () =>
    z.object({
      tenantId: args.tenantId(),
      limit: z.int().min(1).max(HISTORY_LIMITS.most).optional()
        .describe(`How many entries; default ${HISTORY_LIMITS.usual}`),
    }),
  run: ({ tenantId, limit }, call) => historyOf(call, tenantId, { limit }),
};
