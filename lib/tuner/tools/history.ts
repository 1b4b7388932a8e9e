import { toMarkdown } from "../../text/blocks.ts";
import * as z from "../../core/zod.ts";
import { type Call, subjectOf } from "../context.ts";
import { newest, type Recorded } from "../history.ts";
import type { PolicyHistory } from "../outputs.ts";
import { historyBlocks } from "../text/history_text.ts";
import { warningBlocks } from "../text/policy_text.ts";
import * as args from "./arguments.ts";
import type { Tool } from "./tool.ts";

const DEFAULT_LIMIT = 10;

async function gateOf(
  call: Call,
  tenantId: string,
  recent: readonly Recorded[],
): Promise<PolicyHistory["gate"]> {
  const standing = await call.gate.standing(subjectOf(call, tenantId));
  if (!("evaluation" in standing)) return standing;
  const { id, baseVersion, finishedAt } = standing.evaluation;
  const saved = recent.some((each) => each.evaluationId === id && each.entry.outcome === "saved");
  return {
    state: saved ? "saved" : standing.state,
    basePolicyVersion: baseVersion,
    evaluatedAt: new Date(finishedAt).toISOString(),
    expiresAt: new Date(finishedAt + call.settings.rules.evaluateGateTtlMs).toISOString(),
  };
}

export const getPolicyHistory: Tool<{ tenantId: string; limit?: number }, PolicyHistory> = {
  name: "get_policy_history",
  description:
    "The gate's state and, newest first, a tenant's evaluations, refusals and writes. To take a write back, put its undoPatch through the usual steps against the present version. Show the operator operatorSummary.",
  effect: "offline",
  input: () => z.object({ tenantId: args.tenantId(), limit: z.int().min(1).max(1000).optional() }),
  async run({ tenantId, limit = DEFAULT_LIMIT }, call) {
    const { text } = call;
    const { found, unreadable } = await newest(call, tenantId, Math.max(limit, DEFAULT_LIMIT));
    const gate = await gateOf(call, tenantId, found);
    const entries = found.slice(0, limit).map(({ entry }) => entry);
    const warnings = unreadable > 0 ? [text.history.unreadable(unreadable)] : [];
    const report = [...historyBlocks(gate, entries, text), ...warningBlocks(warnings, text)];
    const operatorSummary = toMarkdown(report);
    return { output: { tenantId, gate, entries, operatorSummary, warnings }, report };
  },
};
