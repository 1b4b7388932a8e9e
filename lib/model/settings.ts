// Which model to ask. This module loads no library, so a command can check the settings cheaply.
import { type Env, setting } from "../base/env.ts";
import { ModelError } from "./failure.ts";

/** An OpenAI-compatible endpoint, and the model to ask there. */
export interface ModelSettings {
  /** The full address, ending in `/chat/completions` or `/responses`. */
  endpoint: URL;
  model: string;
  key: string | undefined;
}

function endpointOf(address: string): URL {
  if (!URL.canParse(address)) throw new ModelError({ kind: "bad_url" });
  const url = new URL(address);
  const isHttp = url.protocol === "http:" || url.protocol === "https:";
  if (!isHttp || url.username || url.password) throw new ModelError({ kind: "bad_url" });
  const path = url.pathname.replace(/\/+$/, "");
  url.pathname = /\/(chat\/completions|responses)$/.test(path) ? path : `${path}/chat/completions`;
  return url;
}

/**
 * The model that `env` names, or undefined when it names none.
 * `preferredModel`, when given, wins over `COUNTERSIGN_MODEL`.
 * Throws a {@link ModelError} when the settings are incomplete or malformed.
 */
export function modelSettings(env: Env, preferredModel?: string): ModelSettings | undefined {
  const address = setting(env, "COUNTERSIGN_MODEL_URL");
  const model = preferredModel ?? setting(env, "COUNTERSIGN_MODEL");
  const key = setting(env, "COUNTERSIGN_MODEL_KEY");
  if (!address && !model && !key) return undefined;
  if (!address) throw new ModelError({ kind: "unset", variable: "COUNTERSIGN_MODEL_URL" });
  if (!model) throw new ModelError({ kind: "unset", variable: "COUNTERSIGN_MODEL" });
  if (key && /[^!-~]/.test(key)) throw new ModelError({ kind: "bad_key" });
  return { endpoint: endpointOf(address), model, key };
}
