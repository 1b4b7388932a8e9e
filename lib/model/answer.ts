// Turns a completion into the answer that callers see.
import { isObject, type JsonObject } from "../base/json.ts";
import type { Completion } from "./completion.ts";
import { readLooseJson } from "./loose_json.ts";
import type { AssistantMessage, ChatAnswer, ChatMessage, ChatToolCall } from "./messages.ts";
import { withoutReasoning } from "./reasoning.ts";

function argumentsIn(text: string): JsonObject | undefined {
  const value = text.trim() ? readLooseJson(text) : {};
  return isObject(value) ? value : undefined;
}

function callsOf({ calls }: Completion, earlier: readonly ChatMessage[]): ChatToolCall[] {
  const earlierCalls = earlier.flatMap((each) => "tool_calls" in each ? each.tool_calls ?? [] : []);
  const taken = new Set(["", ...earlierCalls.map((call) => call.id)]);
  return calls.map((call) => {
    let id = call.id;
    for (let serial = taken.size; taken.has(id); serial++) id = `call_${serial}`;
    taken.add(id);
    return { id, name: call.name, arguments: argumentsIn(call.argumentText) };
  });
}

/** The answer in a completion that followed the `earlier` messages. */
export function answerOf(
  completion: Completion & { finishReason: string },
  earlier: readonly ChatMessage[],
): ChatAnswer {
  const text = withoutReasoning(completion.text);
  const toolCalls = callsOf(completion, earlier);
  const message: AssistantMessage = { ...completion.echo, role: "assistant" };
  if (toolCalls.length > 0) {
    message.tool_calls = toolCalls.map((call, index) => ({
      ...completion.calls[index]?.extras,
      id: call.id,
      type: "function",
      // Servers parse the arguments again, so they go back as strict JSON.
      function: { name: call.name, arguments: JSON.stringify(call.arguments ?? {}) },
    }));
  }
  const { finishReason, usage } = completion;
  return { text, toolCalls, message, finishReason, usage };
}
