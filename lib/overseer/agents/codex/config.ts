// The user's Codex settings, as far as they say which provider to use. The one place that reads TOML.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseToml } from "../../../base/formats/toml.ts";
import { type Env, folderFrom } from "../../../base/env.ts";
import { codeOf, CountersignError } from "../../../base/errors.ts";
import { isObject, type JsonObject, objectOf } from "../../../base/json.ts";
import { decodeText } from "../../../base/text/decode.ts";

/** A confined Codex reads none of the user's settings, yet these are their login and model. */
const LOGIN_KEYS = [
  "model",
  "model_provider",
  "model_context_window",
  "openai_base_url",
  "chatgpt_base_url",
  "cli_auth_credentials_store",
  "forced_login_method",
  "forced_chatgpt_workspace_id",
];

/** The user's `config.toml`; empty if they have none. */
export async function readConfig(env: Env): Promise<JsonObject> {
  const path = join(folderFrom(env, "CODEX_HOME", ".codex"), "config.toml");
  try {
    return parseToml(decodeText(await readFile(path)));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return {};
    // The parser's own message quotes the file, which may hold a key.
    const { line } = error as { line?: number };
    const message = line ? `${path}:${line}: this is not valid TOML` : `${path} cannot be read`;
    throw new CountersignError("failed", "configuration_error", message, { path });
  }
}

/** The provider that the user has defined and chosen, if it is not one of Codex's own. */
export function ownProvider(
  { model_provider, model_providers }: JsonObject,
): JsonObject | undefined {
  const provider = isObject(model_providers) ? model_providers[String(model_provider)] : undefined;
  return isObject(provider) ? provider : undefined;
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([key, inner]) =>
    `${JSON.stringify(key)}=${inlineToml(inner)}`
  );
  return `{${pairs.join(",")}}`;
}

/** The flags that set these keys for one run. */
export function configFlags(settings: JsonObject): string[] {
  return Object.entries(settings).map(([key, value]) => `--config=${key}=${inlineToml(value)}`);
}

/** Moves a provider's secrets into variables, because other users can read a program's arguments. */
function withSecretsInEnv(provider: JsonObject, env: Record<string, string>): JsonObject {
  const { experimental_bearer_token: token, http_headers: headers, ...rest } = provider;
  function variableFor(secret: unknown): string {
    const name = `COUNTERSIGN_PROVIDER_SECRET_${Object.keys(env).length}`;
    env[name] = String(secret);
    return name;
  }
  if (token !== undefined) rest.env_key ??= variableFor(token);
  if (isObject(headers)) {
    const moved = Object.entries(headers).map(([name, value]) => [name, variableFor(value)]);
    const fromEnv = objectOf(rest.env_http_headers);
    rest.env_http_headers = { ...Object.fromEntries(moved), ...fromEnv };
  }
  return rest;
}

/** The settings and variables with which a confined Codex reaches the user's provider. */
export function loginOf(config: JsonObject): { settings: JsonObject; env: Env } {
  const settings = Object.fromEntries(
    Object.entries(config).filter(([key]) => LOGIN_KEYS.includes(key)),
  );
  const env = {};
  const provider = ownProvider(config);
  if (provider) {
    settings.model_providers = { [String(config.model_provider)]: withSecretsInEnv(provider, env) };
  }
  return { settings, env };
}
