import { withoutReasoning } from "../../../model/reasoning.ts";
import type { ToolUse } from "../../observers/trajectory.ts";
import type { WorkerOptions } from "../../tasks/worker.ts";
import { blocksOf, textOf } from "../content.ts";
import { type ClaudeBlock, type ClaudeEvent, isAnswer } from "./protocol.ts";

type Listener = Pick<WorkerOptions, "onTool" | "onTurn">;

/**
 * Makes Turns of Claude Code's events. It copies only the fields named here: nearly every other
 * can carry reasoning, a command or a file's contents.
 */
export class TurnReader {
  readonly #listener: Listener;
  #answerId: string | undefined;
  #texts: string[] = [];
  #tools: ToolUse[] = [];
  /** Calls that have no result yet, by id. A subagent's are among them. */
  readonly #running = new Map<string | undefined, ToolUse>();

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  read(event: ClaudeEvent): void {
    const { message } = event;
    if (isAnswer(event) && !event.parent_tool_use_id) {
      if (message?.id !== this.#answerId) this.endTurn();
      this.#answerId = message?.id;
      this.#texts.push(textOf(message));
    }
    for (const call of blocksOf(message, "tool_use")) this.#started(call);
    for (const result of blocksOf(message, "tool_result")) this.#ended(result);
    if (event.type === "result") this.endTurn();
  }

  endTurn(): void {
    const text = withoutReasoning(this.#texts.splice(0).join("\n"));
    const tools = this.#tools.splice(0);
    if (text || tools.length > 0) this.#listener.onTurn({ text, tools });
  }

  #started({ id, name = "", input = {} }: ClaudeBlock): void {
    const named = input.file_path ?? input.notebook_path ?? input.path;
    const path = typeof named === "string" ? named : undefined;
    this.#running.set(id, { name, path });
    this.#listener.onTool(name, String(input.command ?? input.pattern ?? path ?? ""));
  }

  #ended(result: ClaudeBlock): void {
    const tool = this.#running.get(result.tool_use_id);
    if (!tool) return;
    this.#running.delete(result.tool_use_id);
    const failed = result.is_error === true;
    const code = failed && tool.name === "Bash"
      ? /^Exit code (\d+)/.exec(textOf(result))?.[1]
      : undefined;
    this.#tools.push({ ...tool, failed, exit_code: code === undefined ? undefined : Number(code) });
    if (this.#running.size === 0) this.endTurn();
  }
}
