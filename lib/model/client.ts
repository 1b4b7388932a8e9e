// The client of an OpenAI-compatible chat endpoint. It always streams, as some servers demand.
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import { LEAST_SECRET, type Redact, redactor } from "../base/redact.ts";
import { type FetchInit, ProxyError } from "../platform/fetch.ts";
import { clip, oneLine } from "../base/text/escape.ts";
import { answerOf } from "./answer.ts";
import { CHAT_API } from "./chat_api.ts";
import { type Completion, errorMessageIn } from "./completion.ts";
import {
  type Dialect,
  firstDialect,
  isAboutThinking,
  nextDialect,
  thinkingNotice,
} from "./dialect.ts";
import { readChunks } from "./events.ts";
import { ModelError } from "./failure.ts";
import type { ChatAnswer, ChatRequest, Effort } from "./messages.ts";
import { checkPromptWasRead } from "./prompt_size.ts";
import { RequestQueue } from "./queue.ts";
import { RESPONSES_API } from "./responses_api.ts";
import { askedPause, isTransient, pauseBeforeRetry } from "./retry.ts";
import type { ModelSettings } from "./settings.ts";

/** How servers say that the model stopped by its own choice. Any other reason is a failure. */
const NORMAL_END =
  /^(stop|tool_calls|function_call|end_turn|tool_use|stop_sequence|eos|eos_token)$/i;
const BUSY_STATUSES = [429, 503];
const BAD_REQUEST_STATUSES = [400, 422];
const TOO_LONG = /context.(size|length|window)|prompt is too long/i;
const MAX_SHOWN_LENGTH = 300;

type Pause = (ms: number, signal: AbortSignal) => Promise<unknown>;

/** A response with an error status. */
interface Refusal {
  status: number;
  said: string;
  askedPauseMs: number | undefined;
}

/** Asks one model. Share an instance between requests, so that they take turns at a busy server. */
export class ModelClient {
  /** Masks the key. An answer's `text` is masked already; anything decoded from JSON is not. */
  readonly redact: Redact;
  readonly #settings: ModelSettings;
  readonly #fetch: typeof fetch;
  readonly #pause: Pause;
  readonly #queue = new RequestQueue();
  /** What worked last, for each effort that was asked for. */
  readonly #dialects = new Map<Effort | undefined, Dialect>();
  readonly #toldOf = new Set<Effort | undefined>();

  constructor(
    settings: ModelSettings,
    send: typeof fetch,
    pause: Pause = (ms, signal) => sleep(ms, undefined, { signal }),
  ) {
    const key = settings.key ?? "";
    // A key as short as "x" is a placeholder for a local server. Masking it would mangle answers.
    this.redact = redactor(key.length >= LEAST_SECRET ? [key] : []);
    this.#settings = settings;
    this.#fetch = send;
    this.#pause = pause;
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
    // Servers may leave the reasoning out of the model's earlier turns, so those are not counted.
    const given = request.messages.filter(({ role }) => role !== "assistant");
    const prompt = given.map(({ content }) => content).join("\n");
    if (usage) checkPromptWasRead(prompt, usage.input);
    const answer = answerOf({ ...completion, finishReason }, request.messages);
    return { ...answer, text: this.redact(answer.text) };
  }

  /** Sends the request, and rewords it for as long as the server objects to an optional part. */
  async #complete(request: ChatRequest, signal: AbortSignal): Promise<Completion> {
    const { reasoningEffort: effort } = request;
    let dialect = this.#dialects.get(effort) ?? firstDialect(effort);
    const refusals: Refusal[] = [];
    while (true) {
      const result = await this.#sendWithRetries(request, dialect, signal);
      if (!("status" in result)) {
        this.#dialects.set(effort, dialect);
        const refusedWith = refusals.map(({ said }) => said).join("\n");
        this.#tell(request, thinkingNotice(effort, dialect.ways[0]!, { ...result, refusedWith }));
        return result;
      }
      refusals.push(result);
      const isBadRequest = BAD_REQUEST_STATUSES.includes(result.status);
      if (isBadRequest && TOO_LONG.test(result.said)) {
        throw new ModelError({ kind: "too_long", said: this.#shown(result.said) });
      }
      const next = isBadRequest ? nextDialect(dialect, request, result.said) : undefined;
      if (!next) {
        // When every rewording was refused, the first refusal is the one about what was asked.
        const { status, said } = isAboutThinking(result.said) ? refusals[0]! : result;
        throw new ModelError({ kind: "refused", status, said: this.#shown(said) });
      }
      dialect = next;
    }
  }

  #tell({ reasoningEffort, onNotice }: ChatRequest, notice: string | undefined): void {
    if (!notice || this.#toldOf.has(reasoningEffort)) return;
    this.#toldOf.add(reasoningEffort);
    onNotice?.(`The model ${this.#settings.model} ${notice}`);
  }

  async #sendWithRetries(
    request: ChatRequest,
    dialect: Dialect,
    signal: AbortSignal,
  ): Promise<Completion | Refusal> {
    let retries = 0;
    while (true) {
      let hadCompany = false;
      const result = await this.#queue.run(async () => {
        const result = await this.#send(request, dialect, signal);
        const isBusy = "status" in result && BUSY_STATUSES.includes(result.status);
        if (isBusy) hadCompany = this.#queue.slowDown();
        return result;
      });
      if (!("status" in result) || !isTransient(result.status)) return result;
      const pause = pauseBeforeRetry(retries, result.askedPauseMs);
      if (pause === undefined) return result;
      // Being turned away while our own requests keep the server busy uses up no retry.
      if (!hadCompany) retries++;
      await this.#pause(pause, signal);
    }
  }

  async #send(
    request: ChatRequest,
    dialect: Dialect,
    signal: AbortSignal,
  ): Promise<Completion | Refusal> {
    signal.throwIfAborted();
    const { endpoint, model, key } = this.#settings;
    const wire = endpoint.pathname.endsWith("/responses") ? RESPONSES_API : CHAT_API;
    const headers = new Headers({ "content-type": "application/json" });
    if (key) headers.set("authorization", `Bearer ${key}`);
    const init: FetchInit = {
      method: "POST",
      headers,
      body: JSON.stringify({ model, ...wire.body(request, dialect), stream: true }),
      // A redirect would carry the prompt to an address nobody chose.
      redirect: "manual",
      signal,
      mayBeSilent: true,
    };
    const send = this.#fetch;
    const response = await send(endpoint, init);
    if (response.ok) return wire.read(await readChunks(response), (said) => this.#shown(said));

    const text = await response.text();
    return {
      status: response.status,
      said: errorMessageIn(parseJson(text)) || text || response.statusText,
      askedPauseMs: askedPause(response.headers),
    };
  }

  #shown(said: string): string {
    return clip(oneLine(this.redact(said)), MAX_SHOWN_LENGTH);
  }
}
