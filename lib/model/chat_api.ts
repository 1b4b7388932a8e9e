// The chat completions API, as OpenAI and the many servers that copy it speak it.
import { isObject, type JsonObject, objectOf, stringOf } from "../base/json.ts";
import {
  type Completion,
  errorMessageIn,
  type SentCall,
  usageOf,
  type Wire,
} from "./completion.ts";
import { addDelta } from "./deltas.ts";
import type { ResponseChunks } from "./events.ts";
import { ModelError } from "./failure.ts";
import type { TokenUsage } from "./messages.ts";

/** Content is a string, or a list of parts of which only the text parts are the answer. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return stringOf(content);
  const textParts = content.map(objectOf).filter((part) => part.type === "text");
  return textParts.map((part) => stringOf(part.text)).join("");
}

/**
 * Joins the pieces of tool calls. A piece continues the last call that had its index, unless it
 * plainly begins another: some servers number every call 0, or give no number at all.
 */
function joinCalls(pieces: JsonObject[]): SentCall[] {
  const calls: SentCall[] = [];
  const lastAtIndex = new Map<unknown, SentCall>();
  for (const piece of pieces) {
    const { index, id: sentId, type: _, function: sentFunction, ...extras } = piece;
    const called = objectOf(sentFunction);
    const id = stringOf(sentId);
    const name = stringOf(called.name);
    const argumentText = isObject(called.arguments)
      ? JSON.stringify(called.arguments)
      : stringOf(called.arguments);

    let call = lastAtIndex.get(index);
    const hasOtherId = id !== "" && id !== call?.id;
    const restarts = argumentText.startsWith("{") && call?.argumentText.endsWith("}");
    if (!call || (name && call.name && (hasOtherId || restarts))) {
      call = { id, name, argumentText: "", extras: {} };
      calls.push(call);
      lastAtIndex.set(index, call);
    }
    call.id ||= id;
    call.name ||= name;
    call.argumentText += argumentText;
    addDelta(call.extras, extras);
  }
  return calls;
}

function joinChunks(
  { chunks, streamed }: ResponseChunks,
  shown: (said: string) => string,
): Completion {
  const echo: JsonObject = { content: "" };
  let finishReason: string | undefined;
  let usage: TokenUsage | undefined;
  const callPieces: JsonObject[] = [];
  for (const chunk of chunks) {
    if (!isObject(chunk)) throw new ModelError({ kind: "unreadable" });
    if (chunk.error) {
      throw new ModelError({ kind: "unfinished", reason: shown(errorMessageIn(chunk) || "error") });
    }
    const choice = objectOf(Array.isArray(chunk.choices) ? chunk.choices[0] : undefined);
    const { tool_calls, ...delta } = objectOf(choice.delta ?? choice.message);
    addDelta(echo, delta);
    if (Array.isArray(tool_calls)) callPieces.push(...tool_calls.map(objectOf));
    usage = usageOf(chunk.usage ?? choice.usage) ?? usage;
    // The first reason stands, so that a later "stop" cannot cover up a "length".
    finishReason ??= stringOf(choice.finish_reason) || undefined;

    // A body that was not streamed is whole if it parses. The simplest servers give no reason.
    const isBareAnswer = !streamed && "message" in choice && !("finish_reason" in choice);
    if (isBareAnswer) finishReason = "stop";
  }
  const text = textOf(echo.content);
  const thought = Boolean(echo.reasoning_content || echo.reasoning);
  return { text, thought, echo, calls: joinCalls(callPieces), finishReason, usage };
}

/** `/chat/completions`. */
export const CHAT_API: Wire = {
  body({ messages, tools = [] }, { ways: [thinking], omitted }) {
    const taken = (fields: object): object =>
      Object.fromEntries(Object.entries(fields).filter(([name]) => !omitted.includes(name)));
    const offered = tools.map((tool) => ({ type: "function", function: tool }));
    return {
      messages: messages.map(taken),
      tools: offered.length > 0 ? offered : undefined,
      reasoning_effort: thinking?.effort,
      thinking: thinking?.disabled && { type: "disabled" },
      ...taken({ stream_options: { include_usage: true } }),
    };
  },
  read: joinChunks,
};
