// The client of an OpenAI-compatible chat endpoint.
import { type Env, setting } from "../core/env.ts";
import { parseJson } from "../core/json.ts";
import { type Redact, redactor } from "../core/redact.ts";
import { Rejection } from "./rejection.ts";
import { bytesUpTo } from "./requests.ts";
import type { Text } from "./text.ts";

const TIMEOUT_MS = 60_000;
const MAX_ANSWER_BYTES = 1024 * 1024;
/** No chat message or verdict is longer; a model that goes past it is stuck in a loop. */
const MAX_ANSWER_LENGTH = 8000;

/** A model that can be asked. */
export interface Model {
  /** Answers one prompt. Throws a 500 {@link Rejection} that quotes nothing the endpoint sent. */
  ask(prompt: { system: string; user: string }, signal: AbortSignal): Promise<string>;
  /** Masks the key. Answers are masked already; text decoded from one must be masked again. */
  redact: Redact;
}

interface Completion {
  choices?: { finish_reason?: string; message?: { content?: unknown } }[];
}

function failure(wording: (text: Text) => string): Rejection {
  return new Rejection(500, wording);
}

function endpointOf(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw failure((t) => t.modelBadUrl);
  }
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  return url;
}

async function contentOf(response: Response): Promise<string> {
  if (!response.ok) {
    await response.body?.cancel();
    throw failure((t) => t.modelStatus(response.status));
  }
  const bytes = await bytesUpTo(response.body, MAX_ANSWER_BYTES);
  const choice = (parseJson(new TextDecoder().decode(bytes)) as Completion | null)?.choices?.[0];
  const content = choice?.message?.content;
  const whole = !["length", "content_filter"].includes(choice?.finish_reason ?? "");
  // Some open models put their reasoning before the answer.
  const answer = typeof content === "string" &&
    content.replace(/^\s*<think>[^]*?(<\/think>|$)/, "").trim();
  if (answer && whole && answer.length <= MAX_ANSWER_LENGTH) return answer;
  throw failure((t) => t.modelGarbled);
}

/** The model that `env` names, or undefined when it names none. Throws if it names half of one. */
export function modelFrom(env: Env, send: typeof fetch): Model | undefined {
  const [address, model, key] = ["_URL", "", "_KEY"].map((end) =>
    setting(env, `COUNTERSIGN_MODEL${end}`)
  );
  if (!address && !model && !key) return undefined;
  if (!address) throw failure((t) => t.modelUnset("COUNTERSIGN_MODEL_URL"));
  if (!model) throw failure((t) => t.modelUnset("COUNTERSIGN_MODEL"));
  if (key && /[^!-~]/.test(key)) throw failure((t) => t.modelBadKey);
  const endpoint = endpointOf(address);
  // A key as short as "x" is a placeholder for a local server; masking it would mangle replies.
  const redact = redactor(key && key.length >= 8 ? [key] : []);

  const ask: Model["ask"] = async ({ system, user }, signal) => {
    signal.throwIfAborted();
    const call = new AbortController();
    const stop = (): void => call.abort();
    const timer = setTimeout(stop, TIMEOUT_MS);
    signal.addEventListener("abort", stop);
    try {
      const messages = [{ role: "system", content: system }, { role: "user", content: user }];
      const response = await send(endpoint, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          ...key && { authorization: `Bearer ${key}` },
        },
        body: JSON.stringify({ model, messages }),
        redirect: "manual",
        signal: call.signal,
      });
      return redact(await contentOf(response));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Rejection) throw error;
      throw failure((t) => call.signal.aborted ? t.modelSlow : t.modelUnreachable);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", stop);
    }
  };
  return { ask, redact };
}
