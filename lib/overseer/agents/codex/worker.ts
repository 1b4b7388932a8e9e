// Codex as a Worker: one process for each prompt. It takes a correction only when it has stopped,
// because each of its other ways in changes the user's settings or needs their trust.
import { withoutReasoning } from "../../../model/reasoning.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { Worker, WorkerOptions } from "../../tasks/worker.ts";
import { ANSWERS_CUT, workerFailed } from "../endings.ts";
import { bareModel } from "../model_names.ts";
import type { Program } from "../program.ts";
import { readSession, type SavedSession, saveSession, sessionLost } from "../saved_session.ts";
import { warnOfUncommitted } from "../uncommitted.ts";
import { readConfig } from "./config.ts";
import { type CodexEvent, type CodexItem, runCodex } from "./protocol.ts";

const PROJECT_FILES = ["AGENTS.md", "AGENTS.override.md", ".codex/config.toml", ".agents/skills"];

/** The tool calls in an item. Only these fields are copied: others hold commands and their output. */
function toolsOf({ type, status, exit_code, tool, changes = [] }: CodexItem): ToolUse[] {
  const failed = status === "failed" || status === "declined";
  if (type === "command_execution") {
    return [{ name: "shell", exit_code: exit_code ?? undefined, failed }];
  }
  if (type === "file_change") return changes.map(({ path }) => ({ name: "edit", path, failed }));
  if (type === "mcp_tool_call" || type === "web_search") return [{ name: tool ?? type, failed }];
  return [];
}

/** Returns a listener that makes Turns. Codex marks none, so each ends with a tool or with the run. */
function turnReader({ onTool, onTurn }: WorkerOptions): (event: CodexEvent) => void {
  let text = "";
  function endTurn(tools: ToolUse[]): void {
    if (text || tools.length > 0) onTurn({ text, tools });
    text = "";
  }
  return ({ type, item }) => {
    if (type === "turn.completed") endTurn([]);
    if (type === "item.started" && item?.command) onTool("shell", item.command);
    if (type !== "item.completed" || !item) return;
    if (item.type === "agent_message") {
      endTurn([]);
      text = withoutReasoning(item.text ?? "");
    }
    const tools = toolsOf(item);
    if (!item.command) tools.forEach(({ name, path = "" }) => onTool(name, path));
    if (tools.length > 0) endTurn(tools);
  };
}

/** Starts a Worker with the user's own settings and tools, in Codex's sandbox. */
export async function startWorker(codex: Program, options: WorkerOptions): Promise<Worker> {
  const { cwd, model, stateDir, signal } = options;
  warnOfUncommitted(PROJECT_FILES, options);
  let session = await readSession(stateDir);
  // The flag would silently replace a permission profile, and with it the user's own denials.
  const hasProfile = (await readConfig(codex.env)).default_permissions !== undefined;
  function save(next: SavedSession): void {
    session = next;
    saveSession(stateDir, next);
  }

  async function prompt(text: string): Promise<void> {
    const args = hasProfile ? [] : ["--sandbox=workspace-write"];
    if (model) args.push(`--model=${bareModel(model, ["openai", "codex"])}`);
    if (session) args.push("resume", session.id);
    const readTurn = turnReader(options);
    let threadId = "";
    function onEvent(event: CodexEvent): void {
      threadId = event.thread_id ?? threadId;
      // Only a Session that has had an answer is sure to hold the task.
      const isAnswer = event.item !== undefined && event.item.type !== "error";
      if (isAnswer && !session) save({ id: threadId, cost_usd: 0, unpriced_tokens: 0 });
      readTurn(event);
    }

    const { failure, usage } = await runCodex(codex, args, text, { cwd, signal, onEvent });
    if (session && failure?.includes("no rollout found")) throw sessionLost(stateDir, codex.title);
    if (failure?.includes("max_output_tokens")) throw workerFailed(ANSWERS_CUT);
    if (failure) throw workerFailed(`the Worker's run failed: ${failure}`);
    const tokens = (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
    options.onUsage({
      costUsd: 0,
      unpricedTokens: Math.max(tokens - (session?.unpriced_tokens ?? 0), 0),
    });
    save({ id: threadId, cost_usd: 0, unpriced_tokens: tokens });
  }
  return { resumed: session !== undefined, prompt, close: () => Promise.resolve() };
}
