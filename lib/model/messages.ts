// What goes to a model and what comes back, as callers see it.
import type { JsonObject } from "../base/json.ts";

/** Tokens that one request used, as its server counted them. */
export interface TokenUsage {
  /** The whole prompt, cached or not. */
  input: number;
  output: number;
  /** In the server's currency. Few servers report it. */
  cost: number | undefined;
}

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
