// Runs inside Pi. Serialised by source.ts, so its function may use nothing else in this file.
import type { Report } from "../../../observers/port.ts";
import type { ToolSpec } from "../../report_tool.ts";
import type { PiApi } from "../protocol.ts";

/** The terms of one review. */
export interface Terms {
  system: string;
  maxToolCalls: number;
  maxCostUsd: number | null;
  reportTool: ToolSpec;
  reminder: string;
}

/**
 * Gives an Observer its system prompt and `report_review`, reminds it once, and ends it at its
 * limits. The limits are kept here because Pi awaits a hook, so no further request goes out.
 */
export function requireReport(
  pi: PiApi,
  terms: Terms,
  decodeReport: (given: Record<string, unknown>) => unknown,
): void {
  const { system, maxToolCalls, maxCostUsd, reportTool } = terms;
  const used = { calls: 0, usd: 0, turnsOver: 0, reportsInTurn: 0 };
  // A list for each turn, because some servers give every call the same id.
  let allowed: (string | undefined)[] = [];
  let [reported, reminded] = [false, false];
  const spent = (): boolean => maxCostUsd !== null && used.usd >= maxCostUsd - 1e-9;

  // Without this, Pi adds its own working folder, which is not the workspace.
  pi.on("before_agent_start", () => ({ systemPrompt: system }));

  // A summary in place of the record would let the Observer approve what it no longer sees.
  pi.on("session_before_compact", () => ({ cancel: true }));

  pi.registerTool<Partial<Report>>({
    ...reportTool,
    label: "Report",
    prepareArguments: (given) => decodeReport(given),
    execute(_id, report, _signal, _update, context) {
      const { verdict, findings = [] } = report;
      if (used.reportsInTurn > 1) throw new Error("Give one report, with one verdict.");
      if (verdict !== "approve" && findings.length === 0) {
        throw new Error(`"${verdict}" needs at least one finding.`);
      }
      reported = true;
      // `terminate` alone does not end a turn in which another tool was called too.
      context.abort();
      const content = [{ type: "text", text: "Reported." }];
      return { content, details: report, terminate: true };
    },
  });

  // Calls are counted here, as an unknown tool or wrong arguments never reach `tool_call`.
  pi.on("message_end", ({ message }) => {
    if (message.role !== "assistant" || !Array.isArray(message.content)) return;
    used.usd += message.usage?.cost?.total ?? 0;
    const calls = message.content.filter((block) => block.type === "toolCall");
    used.reportsInTurn = calls.filter((call) => call.name === "report_review").length;
    allowed = calls.slice(0, Math.max(maxToolCalls - used.calls, 0)).map((call) => call.id);
    used.calls += calls.length;
  });

  pi.on("tool_call", ({ toolName, toolCallId }) => {
    if (toolName === "report_review") return;
    const at = allowed.indexOf(toolCallId);
    if (at >= 0) return void allowed.splice(at, 1);
    const reason = `Refused: your ${maxToolCalls} tool calls are used. Call report_review now.`;
    return { block: true, reason };
  });

  pi.on("turn_end", ({ toolResults }, context) => {
    if (toolResults.length > 0 && used.calls > maxToolCalls) used.turnsOver++;
    if (spent() || used.turnsOver > 1) context.abort();
  });

  pi.on("agent_before_settle", ({ outcome, entries }) => {
    if (reported || reminded || outcome !== "completed" || spent()) return undefined;
    reminded = true;
    const content = terms.reminder;
    const reminder = { type: "custom_message", customType: "reminder", content, display: false };
    return { entries: [...entries, reminder], continue: true };
  });
}

/** Ends this process when the one that started it has died, so that no orphan goes on spending. */
export function exitWithParent(self: typeof import("node:process")): void {
  const parent = self.ppid;
  const timer: unknown = setInterval(() => {
    if (self.ppid !== parent) self.kill(self.pid, "SIGTERM");
  }, 500);
  (timer as { unref(): void }).unref();
}
