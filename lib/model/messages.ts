// What goes to a model and what comes back, as callers see it.
import { isObject, type JsonObject } from "../base/json.ts";
import type { Completion, TokenUsage } from "./completion.ts";
import { readLooseJson } from "./loose_json.ts";
import { withoutReasoning } from "./reasoning.ts";

/** A model's own turn, in the form that its server wants back. */
export interface AssistantMessage {
  role: "assistant";
  tool_calls?: {
    id: string;
    type: "function";
    function: { name: string; arguments: string };
  }[];
  /** All else that came with the turn: its content, reasoning, signatures. */
  [field: string]: unknown;
}

/** One message of a conversation. */
export type ChatMessage =
  | { role: "system" | "user"; content: string }
  | { role: "tool"; tool_call_id: string; content: string }
  | AssistantMessage;

/** A tool that the model may call. `parameters` is a JSON Schema. */
export interface ChatTool {
  name: string;
  description: string;
  parameters: object;
}

/** How much a model is asked to think. */
export type Effort = "none" | "low" | "medium" | "high";

/** One request to a model. */
export interface ChatRequest {
  messages: readonly ChatMessage[];
  tools?: readonly ChatTool[];
  /** With none, the server's default is used. */
  reasoningEffort?: Effort;
  /** Told, once for each client, of a setting that the server did not follow. */
  onNotice?(text: string): void;
}

/** A call that the model made. */
export interface ChatToolCall {
  /** Unique in the conversation, even where the server repeats its ids. */
  id: string;
  name: string;
  /** Undefined when the model sent something that is not a JSON object. */
  arguments: JsonObject | undefined;
}

/** An answer that came to a normal end. */
export interface ChatAnswer {
  /** The text, without reasoning and with the key masked. It may be empty. */
  text: string;
  toolCalls: ChatToolCall[];
  /** Add this to the conversation to go on with it. Never show it: it may hold reasoning. */
  message: AssistantMessage;
  finishReason: string;
  /** Undefined when the server reports none. */
  usage: TokenUsage | undefined;
}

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
