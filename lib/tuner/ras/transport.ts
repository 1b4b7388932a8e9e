import { newId } from "../../base/ids.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { bytesUpTo } from "../../base/streams.ts";
import { clip, oneLine, printable } from "../../base/text/escape.ts";
import { deeperThan, isObject, parseJson } from "../../base/json.ts";
import { type Redact, redactJson, redactor } from "../../base/redact.ts";
import { ProxyError } from "../../platform/fetch.ts";
import type * as z from "../../base/zod.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { type Operation, statusError } from "./status_errors.ts";

const MAX_ANSWER_BYTES = 8 * 1024 * 1024;
const MAX_MISTAKES_LENGTH = 20_000;
const MAX_ANSWER_LEVELS = 64;
/** A shorter token is likely to be an ordinary word too, and is masked only in errors. */
const DISTINCT_TOKEN_LENGTH = 12;

/** As much of a `Response` as is used here. */
interface HttpAnswer {
  status: number;
  ok: boolean;
  /** Names are asked for in lower case. */
  headers: { get(name: string): string | null };
  body: AsyncIterable<Uint8Array> | null;
}

/** Sends one HTTP request. */
export type Fetch = (url: string, init: RequestInit) => Promise<HttpAnswer>;

/** How the service is reached. */
export interface Connection {
  /** Ends in a slash. */
  baseUrl: string;
  /** The embedded authority needs none. */
  token: string | undefined;
  fetch: Fetch;
}

/** One request, and what its answer must be. */
export interface Exchange<T> {
  operation: Operation;
  method: string;
  route: string;
  body?: unknown;
  timeoutMs: number;
  signal?: AbortSignal;
  schema: z.ZodType<T>;
  /** Names the part of the request that a well-formed answer does not match, if there is one. */
  mismatch?(answer: T): string | undefined;
  /** Is told how many requests the service will still take, and when that count starts anew. */
  onRateLimit?(limit: { remaining: number; resetSeconds: number }): void;
}

async function readBody(response: HttpAnswer): Promise<string | undefined> {
  const bytes = await bytesUpTo(response.body, MAX_ANSWER_BYTES);
  return bytes && new TextDecoder().decode(bytes);
}

/** An error's message, followed by those of its causes. */
function causeOf(error: unknown): string {
  const messages: string[] = [];
  for (let each = error; each && messages.length < 4; each = (each as Error).cause) {
    messages.push(messageOf(each) || String(codeOf(each)));
  }
  return messages.join(": ");
}

/** Whether the connection was never made, so that the service cannot have seen the request. */
function neverConnected(error: unknown): boolean {
  const code = codeOf((error as Error).cause) ?? "";
  const onNode = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/.test(code);
  const onDeno = causeOf(error).includes("error (Connect)");
  const atProxy = error instanceof ProxyError && causeOf(error).includes("when HTTP Tunneling");
  return onNode || onDeno || atProxy;
}

/** The wait that a 429 asks for, in seconds. */
function waitOf(headers: HttpAnswer["headers"], message: string): number | undefined {
  for (const name of ["retry-after", "x-ratelimit-reset"]) {
    const value = headers.get(name) ?? "";
    if (/^\d{1,5}$/.test(value)) return Number(value);
  }
  const [, amount, unit = ""] = /(\d{1,5})\s*(min|分|s|秒)/i.exec(message) ?? [];
  if (!amount) return undefined;
  const isMinutes = /^(m|分)/i.test(unit);
  return Number(amount) * (isMinutes ? 60 : 1);
}

/** What the service sent. `body` is undefined when it was too large, or never came. */
interface Received {
  response: HttpAnswer;
  body: string | undefined;
}

/** One request on its way, in the steps of {@link exchange}. */
class Trip<T> {
  readonly #connection: Connection;
  readonly #text: Catalogue;
  readonly #request: Exchange<T>;
  /** In every error. */
  readonly #details: { url: string; requestId: string; timeoutMs: number };
  readonly #redact: Redact;

  constructor(connection: Connection, text: Catalogue, request: Exchange<T>) {
    this.#connection = connection;
    this.#text = text;
    this.#request = request;
    const url = connection.baseUrl + request.route;
    this.#details = { url, requestId: newId(), timeoutMs: request.timeoutMs };
    this.#redact = redactor([connection.token]);
  }

  async send(): Promise<Received> {
    const { method, body, timeoutMs, signal: cancel } = this.#request;
    const { errors } = this.#text;
    const limit = new AbortController();
    const timer = setTimeout(() => limit.abort(), timeoutMs);
    const signal = cancel ? AbortSignal.any([limit.signal, cancel]) : limit.signal;
    let response: HttpAnswer | undefined;
    try {
      response = await this.#connection.fetch(this.#details.url, {
        method,
        headers: this.#headers(),
        body: JSON.stringify(body),
        redirect: "manual",
        signal,
      });
      return { response, body: await readBody(response) };
    } catch (error) {
      if (cancel?.aborted) throw new CountersignError("cancelled", "cancelled", errors.cancelled);
      if (error instanceof CountersignError) throw error;
      // A refusal's status stands even when its body never comes.
      if (response && !response.ok) return { response, body: undefined };
      if (signal.aborted) throw this.#failure("ras_timeout", errors.timeout(timeoutMs / 1000));
      throw this.#unreachable(error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** The error for an answer whose status is no success. */
  refusal({ response, body }: Received): CountersignError {
    const { status, headers } = response;
    const json = parseJson(body ?? "");
    const said = isObject(json) && typeof json.message === "string" ? json.message : "";
    const serviceMessage = this.#quote(said);
    const retryAfterSeconds = status === 429 ? waitOf(headers, serviceMessage) : undefined;
    const facts = { ...this.#details, status, serviceMessage, retryAfterSeconds };
    if (status === 404 && isObject(json) && json.code === "broken_tenant_file") {
      // The embedded authority lists a file's mistakes line by line, in the operator's language.
      const mistakes = clip(printable(this.#redact(said)), MAX_MISTAKES_LENGTH);
      return new CountersignError("failed", "not_found", mistakes, facts);
    }
    return statusError(this.#request.operation, facts, this.#text);
  }

  /** The answer, if it is what was asked for. */
  check({ response: { status }, body }: Received): T {
    const { errors } = this.#text;
    const garbled = (cause: string): CountersignError =>
      this.#failure("ras_bad_answer", errors.garbled, { status, cause: this.#quote(cause) });
    if (body === undefined) {
      throw this.#failure("ras_bad_answer", errors.hugeAnswer, { status, cause: "over 8 MiB" });
    }
    const json = parseJson(body);
    if (json === undefined) throw garbled("the answer is not JSON");
    if (deeperThan(json, MAX_ANSWER_LEVELS)) throw garbled("the answer is nested too deeply");

    const { token = "" } = this.#connection;
    const echoesToken = token.length >= DISTINCT_TOKEN_LENGTH && body.includes(token);
    const safe = echoesToken ? redactJson(json, this.#redact) : json;
    const { data, error } = this.#request.schema.safeParse(safe);
    if (error) {
      const issues = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
      throw garbled(issues.join("; "));
    }
    const mismatch = this.#request.mismatch?.(data);
    if (mismatch) throw garbled(`the answer does not match the request's ${mismatch}`);
    return data;
  }

  #headers(): Record<string, string> {
    const headers: Record<string, string> = {
      // Deno's fetch sends a request again, a write too, when a reused connection drops.
      connection: "close",
      "x-request-id": this.#details.requestId,
    };
    if (this.#request.operation !== "health") {
      headers.authorization = `Bearer ${this.#connection.token ?? "local"}`;
      headers["content-type"] = "application/json; charset=utf-8";
    }
    return headers;
  }

  #unreachable(error: unknown): CountersignError {
    const { unreachable } = this.#text.errors;
    const message = error instanceof ProxyError
      ? this.#text.aside(unreachable, error.advice)
      : unreachable;
    const cause = this.#quote(causeOf(error));
    return this.#failure("ras_unreachable", message, { cause, sent: !neverConnected(error) });
  }

  #quote(words: string): string {
    return clip(oneLine(this.#redact(words)), 500);
  }

  #failure(code: string, message: string, more: object = {}): CountersignError {
    return new CountersignError("failed", code, message, { ...this.#details, ...more });
  }
}

/** Sends a request once, follows no redirect, and throws a {@link CountersignError} on any failure. */
export async function exchange<T>(
  connection: Connection,
  text: Catalogue,
  request: Exchange<T>,
): Promise<T> {
  const trip = new Trip(connection, text, request);
  const received = await trip.send();
  const { headers, ok } = received.response;
  const remaining = parseInt(headers.get("x-ratelimit-remaining") ?? "");
  const resetSeconds = parseInt(headers.get("x-ratelimit-reset") ?? "");
  if (remaining >= 0 && resetSeconds >= 0) request.onRateLimit?.({ remaining, resetSeconds });
  if (!ok) throw trip.refusal(received);
  return trip.check(received);
}
