// Puts the chunks of a response together into one completion.
import { isObject, type JsonObject } from "../base/json.ts";
import type { ResponseChunks } from "./events.ts";
import { ModelError } from "./failure.ts";

/** Tokens that one request used, as its server counted them. */
export interface TokenUsage {
  /** The whole prompt, cached or not. */
  input: number;
  output: number;
  /** In the server's currency. Few servers report it. */
  cost: number | undefined;
}

/** A tool call as the server sent it. Its id may be empty or repeated. */
export interface SentCall {
  id: string;
  name: string;
  argumentText: string;
  /** What the server wants back with the call, such as Gemini's thought signature. */
  extraContent?: unknown;
}

/** All that a server said in one response. */
export interface Completion {
  content: string;
  reasoning: string;
  calls: SentCall[];
  finishReason: string | undefined;
  usage: TokenUsage | undefined;
}

function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

function stringOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

function numberOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}

/** Content is a string, or a list of parts of which only the text parts are the answer. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringOf(content);
  const textParts = content.map(objectOf).filter((part) => part.type === "text");
  return textParts.map((part) => stringOf(part.text)).join("");
}

function usageOf(reported: unknown): TokenUsage | undefined {
  const usage = objectOf(reported);
  const prompt = numberOf(usage.prompt_tokens);
  const cached = Math.max(
    numberOf(objectOf(usage.prompt_tokens_details).cached_tokens),
    numberOf(usage.cache_read_input_tokens) + numberOf(usage.cache_creation_input_tokens),
  );
  // Some gateways leave cached tokens out of the prompt's count.
  const input = cached > prompt ? cached + prompt : prompt;
  if (input === 0) return undefined;
  const cost = typeof usage.cost === "number" ? usage.cost : undefined;
  return { input, output: numberOf(usage.completion_tokens), cost };
}

/** The message of an error that a server sent as JSON, in any of the usual shapes. */
export function errorMessageIn(body: unknown): string {
  const { error, message, detail } = objectOf(Array.isArray(body) ? body[0] : body);
  return [objectOf(error).message, error, message, detail].map(stringOf).find(Boolean) ?? "";
}

/**
 * Joins the pieces of tool calls. A piece continues the last call that had its index, unless it
 * plainly begins another: some servers number every call 0, or give no number at all.
 */
function joinCalls(pieces: JsonObject[]): SentCall[] {
  const calls: SentCall[] = [];
  const lastAtIndex = new Map<unknown, SentCall>();
  for (const piece of pieces) {
    const called = objectOf(piece.function);
    const id = stringOf(piece.id);
    const name = stringOf(called.name);
    const argumentText = isObject(called.arguments)
      ? JSON.stringify(called.arguments)
      : stringOf(called.arguments);

    let call = lastAtIndex.get(piece.index);
    const hasOtherId = id !== "" && id !== call?.id;
    const restarts = argumentText.startsWith("{") && call?.argumentText.endsWith("}");
    if (!call || (name && call.name && (hasOtherId || restarts))) {
      call = { id, name, argumentText: "" };
      calls.push(call);
      lastAtIndex.set(piece.index, call);
    }
    call.id ||= id;
    call.name ||= name;
    call.argumentText += argumentText;
    call.extraContent ??= piece.extra_content;
  }
  return calls;
}

/** Joins a response's chunks. `shown` makes the server's own words safe to put in an error. */
export function joinChunks(
  { chunks, streamed }: ResponseChunks,
  shown: (said: string) => string,
): Completion {
  let content = "";
  let reasoning = "";
  let finishReason: string | undefined;
  let usage: TokenUsage | undefined;
  const callPieces: JsonObject[] = [];
  for (const chunk of chunks) {
    if (!isObject(chunk)) throw new ModelError({ kind: "unreadable" });
    if (chunk.error) {
      throw new ModelError({ kind: "unfinished", reason: shown(errorMessageIn(chunk) || "error") });
    }
    const choice = objectOf(Array.isArray(chunk.choices) ? chunk.choices[0] : undefined);
    const message = objectOf(choice.delta ?? choice.message);
    content += textOf(message.content);
    reasoning += stringOf(message.reasoning_content);
    for (const piece of Array.isArray(message.tool_calls) ? message.tool_calls : []) {
      callPieces.push(objectOf(piece));
    }
    usage = usageOf(chunk.usage ?? choice.usage) ?? usage;
    // The first reason stands, so that a later "stop" cannot cover up a "length".
    finishReason ??= stringOf(choice.finish_reason) || undefined;

    // A body that was not streamed is whole if it parses. The simplest servers give no reason.
    const isBareAnswer = !streamed && "message" in choice && !("finish_reason" in choice);
    if (isBareAnswer) finishReason = "stop";
  }
  return { content, reasoning, calls: joinCalls(callPieces), finishReason, usage };
}
