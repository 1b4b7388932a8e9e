// The client of an OpenAI-compatible chat endpoint. It always streams, as some servers demand.
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { LEAST_SECRET, type Redact, redactor } from "../base/redact.ts";
import { ProxyError } from "../platform/fetch.ts";
import { clip, oneLine } from "../base/text/escape.ts";
import { type Completion, errorMessageIn, joinChunks } from "./completion.ts";
import { readChunks } from "./events.ts";
import { ModelError } from "./failure.ts";
import { answerOf, type ChatAnswer, type ChatMessage, type ChatTool } from "./messages.ts";
import { checkPromptWasRead } from "./prompt_size.ts";
import { RequestQueue } from "./queue.ts";
import type { ModelSettings } from "./settings.ts";

/** How servers say that the model stopped by its own choice. Any other reason is a failure. */
const NORMAL_END =
  /^(stop|tool_calls|function_call|end_turn|tool_use|stop_sequence|eos|eos_token)$/i;
const BUSY_STATUSES = [429, 503];
/** How often a request waits as `Retry-After` asks, and the longest such wait. */
const MAX_WAITS = 3;
const MAX_WAIT_SECONDS = 60;
const MAX_SHOWN_LENGTH = 300;

/** One request to a model. */
export interface ChatRequest {
  messages: readonly ChatMessage[];
  tools?: readonly ChatTool[];
  /** Sent as `reasoning_effort`, and left out if the server does not know it. */
  reasoningEffort?: string;
}

/** A response with an error status. */
interface Refusal {
  status: number;
  said: string;
  retryAfterSeconds: number | undefined;
}

/** Asks one model. Share an instance between requests, so that they take turns at a busy server. */
export class ModelClient {
  /** Masks the key. An answer's `text` is masked already; anything decoded from JSON is not. */
  readonly redact: Redact;
  readonly #settings: ModelSettings;
  readonly #fetch: typeof fetch;
  readonly #queue = new RequestQueue();

  constructor(settings: ModelSettings, send: typeof fetch) {
    const key = settings.key ?? "";
    // A key as short as "x" is a placeholder for a local server. Masking it would mangle answers.
    this.redact = redactor(key.length >= LEAST_SECRET ? [key] : []);
    this.#settings = settings;
    this.#fetch = send;
  }

  /**
   * Asks, and waits for as long as `signal` allows: the client has no time limit of its own.
   * Rejects with the signal's reason, or with a {@link ModelError}. An answer that did not end
   * normally, or whose prompt the server cut, is an error.
   */
  async chat(request: ChatRequest, signal: AbortSignal): Promise<ChatAnswer> {
    const completion = await this.#complete(request, signal).catch((error: unknown) => {
      signal.throwIfAborted();
      if (error instanceof ModelError) throw error;
      const proxy = error instanceof ProxyError ? this.#shown(error.advice) : undefined;
      const code = proxy ? undefined : codeOf((error as Error).cause);
      const cause = this.#shown(code ?? messageOf(error));
      throw new ModelError({ kind: "unreachable", cause, proxy });
    });
    const { finishReason = "no finish reason", usage } = completion;
    if (!NORMAL_END.test(finishReason)) {
      throw new ModelError({ kind: "unfinished", reason: this.#shown(finishReason) });
    }
    const prompt = request.messages.map((message) => message.content).join("\n");
    if (usage) checkPromptWasRead(prompt, usage.input);
    const answer = answerOf({ ...completion, finishReason }, request.messages);
    return { ...answer, text: this.redact(answer.text) };
  }

  /** Sends the request, and sends it again after a refusal that can be mended. */
  async #complete(request: ChatRequest, signal: AbortSignal): Promise<Completion> {
    const optional: Record<string, unknown> = {
      stream_options: { include_usage: true },
      reasoning_effort: request.reasoningEffort,
    };
    let waits = 0;
    while (true) {
      const { result, alone } = await this.#queue.run(async (alone) => {
        const result = await this.#send(request, optional, signal);
        if ("status" in result && BUSY_STATUSES.includes(result.status)) this.#queue.slowDown();
        return { result, alone };
      });
      if (!("status" in result)) return result;

      const { status, said, retryAfterSeconds = Infinity } = result;
      const isBusy = BUSY_STATUSES.includes(status);
      const unknownOption = Object.keys(optional).find((name) => said.includes(name));
      if (unknownOption) {
        delete optional[unknownOption];
      } else if (isBusy && retryAfterSeconds <= MAX_WAIT_SECONDS && waits < MAX_WAITS) {
        waits++;
        await sleep(retryAfterSeconds * 1000, undefined, { signal });
      } else if (!isBusy || alone) {
        throw new ModelError({ kind: "refused", status, said: this.#shown(said) });
      }
    }
  }

  async #send(
    { messages, tools = [] }: ChatRequest,
    optional: object,
    signal: AbortSignal,
  ): Promise<Completion | Refusal> {
    signal.throwIfAborted();
    const { endpoint, model, key } = this.#settings;
    const headers = new Headers({ "content-type": "application/json" });
    if (key) headers.set("authorization", `Bearer ${key}`);
    const offered = tools.map((tool) => ({ type: "function", function: tool }));
    const body = JSON.stringify({
      model,
      messages,
      tools: offered.length > 0 ? offered : undefined,
      stream: true,
      ...optional,
    });
    const send = this.#fetch;
    // A redirect is not followed, because it would carry the prompt to an address nobody chose.
    const response = await send(endpoint, {
      method: "POST",
      headers,
      body,
      redirect: "manual",
      signal,
    });
    if (response.ok) return joinChunks(await readChunks(response), (said) => this.#shown(said));

    const text = await response.text();
    const retryAfter = response.headers.get("retry-after") ?? "";
    return {
      status: response.status,
      said: errorMessageIn(parseJson(text)) || text || response.statusText,
      retryAfterSeconds: /^\d+$/.test(retryAfter) ? Number(retryAfter) : undefined,
    };
  }

  #shown(said: string): string {
    return clip(oneLine(this.redact(said)), MAX_SHOWN_LENGTH);
  }
}
