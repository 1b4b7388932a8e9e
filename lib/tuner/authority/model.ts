// The authority's use of a model: one prompt, one short answer, and faults in the operator's language.
import type { Env } from "../../base/env.ts";
import type { Redact } from "../../base/redact.ts";
import { ModelClient } from "../../model/client.ts";
import { ModelError, type ModelFault } from "../../model/failure.ts";
import { modelSettings } from "../../model/settings.ts";
import { Rejection } from "./rejection.ts";
import type { Text } from "../locales/authority_words.ts";

/** No chat message or verdict is longer. A model that goes past it is stuck in a loop. */
const MAX_ANSWER_LENGTH = 16_000;

/** A model that can be asked. */
export interface Model {
  /**
   * Answers one prompt, and waits as long as `signal` allows.
   * Throws a 500 {@link Rejection} that quotes nothing the endpoint sent.
   */
  ask(prompt: { system: string; user: string }, signal: AbortSignal): Promise<string>;
  /** Masks the key. Answers are masked already, but text decoded from one must be masked again. */
  redact: Redact;
}

function wordingOf(fault: ModelFault, text: Text): string {
  switch (fault.kind) {
    case "unset":
      return text.modelUnset(fault.variable);
    case "bad_url":
      return text.modelBadUrl;
    case "bad_key":
      return text.modelBadKey;
    case "unreachable":
      return fault.proxy ? text.modelBehindProxy(fault.proxy) : text.modelUnreachable;
    case "refused":
      return text.modelStatus(fault.status);
    case "unfinished":
      return text.modelUnfinished;
    case "too_long":
    case "prompt_cut":
      return text.modelPromptCut;
    case "unreadable":
      return text.modelGarbled;
  }
}

function asRejection(error: unknown): unknown {
  if (!(error instanceof ModelError)) return error;
  return new Rejection(500, (text) => wordingOf(error.fault, text));
}

/** The rejection for an answer that came whole and cannot be used. */
export function garbled(): Rejection {
  return new Rejection(500, (text) => text.modelGarbled);
}

function modelOn(client: ModelClient): Model {
  return {
    redact: client.redact,
    async ask({ system, user }, signal): Promise<string> {
      const messages = [
        { role: "system", content: system },
        { role: "user", content: user },
      ] as const;
      const { text } = await client.chat({ messages }, signal).catch((error) => {
        throw asRejection(error);
      });
      if (text === "" || text.length > MAX_ANSWER_LENGTH) throw garbled();
      return text;
    },
  };
}

/** The model that `env` names, or undefined when it names none. Throws if it names half of one. */
export function modelFrom(env: Env, send: typeof fetch): Model | undefined {
  try {
    const settings = modelSettings(env);
    return settings && modelOn(new ModelClient(settings, send));
  } catch (error) {
    throw asRejection(error);
  }
}
