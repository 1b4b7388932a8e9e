import { withoutReasoning } from "../../../model/reasoning.ts";
import type { Turn } from "../../observers/trajectory.ts";
import { blocksOf } from "../content.ts";
import type { PiEvent } from "./protocol.ts";

/**
 * Returns a listener that makes Turns of Pi's `tool_execution_end` and `turn_end` events, whether
 * they come over RPC or from an extension's hooks. It copies only the fields named here: nearly
 * every other can carry reasoning, a command or a file's contents.
 */
export function turnReader(onTurn: (turn: Turn) => void): (event: PiEvent) => void {
  const outcomes = new Map<string | undefined, { failed: boolean; exit_code?: number }>();
  return (event) => {
    if (event.type === "tool_execution_end") {
      const code = event.result?.structuredContent?.exit_code;
      const exit_code = typeof code === "number" ? code : undefined;
      outcomes.set(event.toolCallId, { failed: event.isError === true, exit_code });
    }
    if (event.type !== "turn_end") return;
    const tools = blocksOf(event.message, "toolCall")
      .filter(({ id }) => outcomes.has(id))
      .map(({ id, name = "", arguments: given }) => {
        const path = typeof given?.path === "string" ? given.path : undefined;
        return { name, path, ...outcomes.get(id) };
      });
    outcomes.clear();
    const text = withoutReasoning(
      blocksOf(event.message, "text").map((block) => block.text).join("\n"),
    );
    if (text || tools.length > 0) onTurn({ text, tools });
  };
}
