import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { withScratch } from "../../../platform/scratch.ts";
import type { ObserverRequest, ObserverRunner, Report } from "../../observers/port.ts";
import { confinesOf } from "../../observers/confines.ts";
import { blocksOf, textOf } from "../content.ts";
import { compacted, noReport, observerFailed, toolCallsSpent } from "../endings.ts";
import { EvidenceCheck } from "../evidence_check.ts";
import { REMINDER, REPORT_TOOL, reportTool } from "../report_tool.ts";
import { observerExtension } from "./extensions/source.ts";
import { ISOLATED, type Pi, startPi } from "./process.ts";
import { costOf, type PiEvent, type PiMessage, promptTokens } from "./protocol.ts";

async function writeExtension(request: ObserverRequest, file: string): Promise<void> {
  const { system, maxToolCalls, maxCostUsd } = request;
  const terms = {
    system,
    maxToolCalls,
    maxCostUsd,
    reportTool: reportTool(request),
    reminder: REMINDER,
  };
  const source = observerExtension(await confinesOf(request), terms);
  await writeFile(file, source, { mode: 0o600 });
}

function argumentsOf({ tools, model, thinkingLevel }: ObserverRequest, file: string): string[] {
  const args = ["--mode", "json", ...ISOLATED, "-e", file];
  args.push("--tools", [...tools, REPORT_TOOL].join(","));
  args.push("--thinking", thinkingLevel);
  if (model) args.push("--model", model);
  // The extension sets the system prompt. These keep the user's own files out of it.
  args.push("--system-prompt", "You review.", "--append-system-prompt", "");
  return args;
}

/** What the events of one Observer's Pi have shown so far. */
class Observation {
  readonly #request: ObserverRequest;
  readonly #evidence: EvidenceCheck;
  #report: Report | undefined;
  #lastAnswer: PiMessage | undefined;
  #calls = 0;
  #settled = false;
  /** Charged at the end of a turn, so that a report that is paid for is not cut off by the budget. */
  #owed = { costUsd: 0, toolCalls: 0, unpricedTokens: 0 };

  constructor(request: ObserverRequest) {
    this.#request = request;
    this.#evidence = new EvidenceCheck(request);
  }

  /** Whether nothing more can change the outcome. */
  get isOver(): boolean {
    return this.#report !== undefined || this.#evidence.fault !== undefined;
  }

  read(event: PiEvent): void {
    const { type, message } = event;
    const { costUsd, unpricedTokens } = costOf(event);
    this.#owed.costUsd += costUsd;
    this.#owed.unpricedTokens += unpricedTokens;
    if (type === "turn_end") this.charge();
    if (this.isOver) return;

    if (type === "message_end" && message?.role === "assistant") this.#answered(message);
    if (type === "message_end" && message?.role === "toolResult") {
      this.#evidence.add(textOf(message));
    }
    if (type === "compaction_end" && event.result) this.#evidence.fault = compacted();
    if (type === "agent_settled") this.#settled = true;
    if (type === "tool_execution_end" && event.toolName === REPORT_TOOL && !event.isError) {
      this.#report = event.result?.details as Report;
    }
  }

  charge(): void {
    this.#request.onUsage(this.#owed);
    this.#owed = { costUsd: 0, toolCalls: 0, unpricedTokens: 0 };
  }

  /** The report, once Pi has ended as `exit` says. Throws why there is none. */
  outcome(exit: string): Report {
    const { stopReason, errorMessage } = this.#lastAnswer ?? {};
    const { maxToolCalls } = this.#request;
    if (this.#evidence.fault) throw this.#evidence.fault;
    if (stopReason === "length") throw noReport("its answer was cut off at the output limit");
    if (this.#report) return this.#report;
    if (!this.#settled) throw observerFailed(exit);
    if (this.#calls > maxToolCalls) throw toolCallsSpent(maxToolCalls);
    if (stopReason === "error") throw observerFailed(`the provider failed: ${errorMessage}`);
    throw noReport();
  }

  #answered(answer: PiMessage): void {
    const calls = blocksOf(answer, "toolCall");
    this.#lastAnswer = answer;
    this.#calls += calls.length;
    this.#owed.toolCalls += calls.filter(({ name }) => name !== REPORT_TOOL).length;
    this.#evidence.serverRead(promptTokens(answer.usage));
  }
}

async function observe(pi: Pi, request: ObserverRequest, scratch: string): Promise<Report> {
  const file = join(scratch, "observer.mjs");
  await writeExtension(request, file);
  const observation = new Observation(request);
  // Pi renames folders in its cwd whatever its flags, so it starts outside the workspace.
  const place = { cwd: scratch, signal: request.signal };
  const child = startPi(pi, argumentsOf(request, file), place, (event) => {
    observation.read(event);
    if (observation.isOver) child.stop();
  });
  child.stdin?.end(request.prompt);
  return observation.outcome(await child.ended.finally(() => observation.charge()));
}

/** Runs each Observer as a fresh Pi process that can only read, and only its workspace. */
export function piObserver(pi: Pi): ObserverRunner {
  return (request) => withScratch("observer", (scratch) => observe(pi, request, scratch));
}
