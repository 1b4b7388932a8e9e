import { Buffer } from "node:buffer";
import { newId } from "../../core/ids.ts";
import { codeOf, CountersignError, messageOf } from "../../core/errors.ts";
import { clip, oneLine } from "../../text/escape.ts";
import { deeperThan, isObject, parseJson } from "../../core/json.ts";
import { redactJson, redactor } from "../../core/redact.ts";
import type * as z from "../../core/zod.ts";
import type { Catalogue } from "../text/catalogue.ts";
import { type Operation, statusError } from "./status_errors.ts";

const MAX_ANSWER_BYTES = 8 * 1024 * 1024;
const MAX_ANSWER_LEVELS = 64;
/** A shorter token is likely to be an ordinary word too, and is masked only in errors. */
const DISTINCT_TOKEN_LENGTH = 12;

/** Sends one HTTP request. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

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

async function readBody(response: Response): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_ANSWER_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** Whether the connection was never made, so that the service cannot have seen the request. */
function neverConnected(error: unknown, cause: string): boolean {
  const code = codeOf((error as Error).cause) ?? "";
  return /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/.test(code) || cause.includes("error (Connect)");
}

/** The wait that a 429 asks for, in seconds. */
function waitOf(headers: Headers, message: string): number | undefined {
  const header = ["retry-after", "x-ratelimit-reset"].map((name) => headers.get(name) ?? "")
    .find((value) => /^\d{1,5}$/.test(value));
  if (header) return Number(header);
  const [, amount, unit = ""] = /(\d{1,5})\s*(min|分|s|秒)/i.exec(message) ?? [];
  return amount ? Number(amount) * (/^(m|分)/i.test(unit) ? 60 : 1) : undefined;
}

/** Sends a request once, follows no redirect, and throws a {@link CountersignError} on any failure. */
export async function exchange<T>(
  { baseUrl, token, fetch }: Connection,
  text: Catalogue,
  request: Exchange<T>,
): Promise<T> {
  const { operation, method, body, timeoutMs } = request;
  const details = { url: baseUrl + request.route, requestId: newId(), timeoutMs };
  const redact = redactor([token]);
  const quote = (words: string): string => clip(oneLine(redact(words)), 500);
  const failure = (code: string, message: string, more: object): CountersignError =>
    new CountersignError("failed", code, message, { ...details, ...more });

  // Deno's fetch sends a request again, a write too, when a reused connection drops.
  const headers: Record<string, string> = {
    connection: "close",
    "x-request-id": details.requestId,
  };
  if (operation !== "health") {
    headers.authorization = `Bearer ${token ?? "local"}`;
    headers["content-type"] = "application/json; charset=utf-8";
  }
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), timeoutMs);
  const signal = AbortSignal.any([limit.signal, ...request.signal ? [request.signal] : []]);
  let response: Response | undefined;
  let raw: string | undefined;
  try {
    const init = {
      method,
      headers,
      body: JSON.stringify(body),
      redirect: "manual",
      signal,
    } as const;
    response = await fetch(details.url, init);
    raw = await readBody(response);
  } catch (error) {
    if (request.signal?.aborted) {
      throw new CountersignError("cancelled", "cancelled", text.errors.cancelled);
    }
    if (error instanceof CountersignError) throw error;
    // A refusal's status stands even when its body never comes.
    if (!response || response.ok) {
      if (signal.aborted) throw failure("ras_timeout", text.errors.timeout(timeoutMs / 1000), {});
      const cause = [error, (error as Error).cause].filter(Boolean).map(messageOf).join(": ");
      const sent = !neverConnected(error, cause);
      throw failure("ras_unreachable", text.errors.unreachable, { cause: quote(cause), sent });
    }
  } finally {
    clearTimeout(timer);
  }

  const { status } = response;
  const [remaining, resetSeconds] = ["remaining", "reset"]
    .map((name) => parseInt(response.headers.get(`x-ratelimit-${name}`) ?? "")) as [number, number];
  if (remaining >= 0 && resetSeconds >= 0) request.onRateLimit?.({ remaining, resetSeconds });
  const json = parseJson(raw ?? "");
  if (!response.ok) {
    const said = isObject(json) && typeof json.message === "string" ? quote(json.message) : "";
    const retryAfterSeconds = status === 429 ? waitOf(response.headers, said) : undefined;
    const facts = { ...details, status, serviceMessage: said, retryAfterSeconds };
    throw statusError(operation, facts, text);
  }

  const garbled = (cause: string): CountersignError =>
    failure("ras_bad_answer", text.errors.garbled, { status, cause: quote(cause) });
  if (raw === undefined) {
    throw failure("ras_bad_answer", text.errors.hugeAnswer, { status, cause: "over 8 MiB" });
  }
  if (json === undefined) throw garbled("the answer is not JSON");
  if (deeperThan(json, MAX_ANSWER_LEVELS)) throw garbled("the answer is nested too deeply");
  const echoed = token && token.length >= DISTINCT_TOKEN_LENGTH && raw.includes(token);
  const { data, error } = request.schema.safeParse(echoed ? redactJson(json, redact) : json);
  if (error) throw garbled(error.issues.map((i) => `${i.path.join(".")}: ${i.message}`).join("; "));
  const mismatch = request.mismatch?.(data);
  if (mismatch) throw garbled(`the answer does not match the request's ${mismatch}`);
  return data;
}
