import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratch } from "../../core/scratch.ts";
import { CountersignError } from "../../core/errors.ts";
import type { ObserverRequest, ObserverRunner, Report } from "../../overseer/observers/port.ts";
import { confinesOf } from "../../overseer/observers/confines.ts";
import { REMINDER, REPORT_TOOL } from "../report_tool.ts";
import { observerExtension } from "./extensions/source.ts";
import { ISOLATED, type Pi, startPi } from "./process.ts";
import { blocksOf, costOf, type PiMessage } from "./protocol.ts";

async function writeExtension(request: ObserverRequest, file: string): Promise<void> {
  const { system, maxToolCalls, maxCostUsd } = request;
  const terms = { system, maxToolCalls, maxCostUsd, reportTool: REPORT_TOOL, reminder: REMINDER };
  const source = observerExtension(await confinesOf(request), terms);
  await writeFile(file, source, { mode: 0o600 });
}

function argumentsOf({ tools, model, thinkingLevel }: ObserverRequest, file: string): string[] {
  return [
    ...["--mode", "json", ...ISOLATED, "-e", file],
    ...["--tools", [...tools, REPORT_TOOL.name].join(","), "--thinking", thinkingLevel],
    ...model ? ["--model", model] : [],
    // The extension sets the system prompt. These keep the user's own files out of it.
    ...["--system-prompt", "You review.", "--append-system-prompt", ""],
  ];
}

async function observe(pi: Pi, request: ObserverRequest, scratch: string): Promise<Report> {
  const file = join(scratch, "observer.mjs");
  await writeExtension(request, file);
  let report: Report | undefined;
  let last: PiMessage | undefined;
  let [calls, settled] = [0, false];
  // Charged at the end of a turn, so that a report that is paid for is not cut off by the budget.
  let owed = { costUsd: 0, toolCalls: 0 };
  function charge(): void {
    request.onUsage(owed);
    owed = { costUsd: 0, toolCalls: 0 };
  }

  // Pi renames folders in its cwd whatever its flags, so it starts outside the workspace.
  const place = { cwd: scratch, signal: request.signal };
  const child = startPi(pi, argumentsOf(request, file), place, (event) => {
    owed.costUsd += costOf(event);
    if (event.type === "message_end" && event.message?.role === "assistant") {
      last = event.message;
      const made = blocksOf(last, "toolCall");
      calls += made.length;
      owed.toolCalls += made.filter(({ name }) => name !== REPORT_TOOL.name).length;
    }
    if (
      event.type === "tool_execution_end" && event.toolName === REPORT_TOOL.name && !event.isError
    ) {
      report ??= event.result?.details as Report;
      child.stop();
    }
    if (event.type === "turn_end") charge();
    settled ||= event.type === "agent_settled";
  });
  child.stdin?.end(request.prompt);
  const how = await child.ended.finally(charge);
  if (report) return report;

  const [code, message] = !settled
    ? ["observer_failed", how]
    : calls > request.maxToolCalls
    ? ["tool_calls_spent", `it gave no report within max_tool_calls (${request.maxToolCalls})`]
    : last?.stopReason === "error"
    ? ["observer_failed", `the provider failed: ${last.errorMessage}`]
    : ["no_report", "it gave no report, even after a reminder"];
  throw new CountersignError("failed", code, message);
}

/** Runs each Observer as a fresh Pi process that can only read, and only its workspace. */
export function piObserver(pi: Pi): ObserverRunner {
  return (request) => withScratch("observer", (scratch) => observe(pi, request, scratch));
}
