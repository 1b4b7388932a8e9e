// What a server answered, in one form for both of the APIs that the client speaks.
import { type JsonObject, objectOf, stringOf } from "../base/json.ts";
import type { Dialect } from "./dialect.ts";
import type { ResponseChunks } from "./events.ts";
import type { ChatRequest, TokenUsage } from "./messages.ts";

/** A tool call as the server sent it. Its id may be empty or repeated. */
export interface SentCall {
  id: string;
  name: string;
  argumentText: string;
  /** What the server wants back with the call, such as Gemini's thought signature. */
  extras: JsonObject;
}

/** All that a server said in one response. */
export interface Completion {
  /** It may still hold reasoning between tags. */
  text: string;
  /** Whether reasoning came beside the text. */
  thought: boolean;
  /** The turn as it came, to be sent back with the next request. */
  echo: JsonObject;
  calls: SentCall[];
  finishReason: string | undefined;
  usage: TokenUsage | undefined;
}

/** One API: how a request is written, and how its response is read. */
export interface Wire {
  body(request: ChatRequest, dialect: Dialect): object;
  /** `shown` makes the server's own words safe to put in an error. */
  read(response: ResponseChunks, shown: (said: string) => string): Completion;
}

function numberOf(value: unknown): number {
  return typeof value === "number" && value > 0 ? value : 0;
}

/** The tokens in the `usage` of a chat completion. */
export function usageOf(reported: unknown): TokenUsage | undefined {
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
  const said = [objectOf(error).message, error, message, detail].map(stringOf).find(Boolean);
  // OpenRouter says only "Provider returned error", and keeps the provider's words here.
  const cause = stringOf(objectOf(objectOf(error).metadata).raw);
  return [said, cause].filter(Boolean).join(": ");
}
