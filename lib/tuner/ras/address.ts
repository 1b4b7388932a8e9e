import { type Env, setting } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import type { Catalogue } from "../locales/catalogue.ts";

function required(env: Env, variable: string, text: Catalogue): string {
  const value = setting(env, variable);
  if (value) return value;
  const message = text.errors.missingVariable(variable);
  throw new CountersignError("failed", "configuration_error", message, { variable });
}

/** The value is never repeated: it may hold a secret. */
function unusable(variable: string, cause: string, text: Catalogue): CountersignError {
  const message = text.errors.badVariable(variable, cause);
  return new CountersignError("failed", "configuration_error", message, { variable });
}

/** The service's base URL, in one spelling, with a final slash. Throws `configuration_error`. */
export function baseUrlOf(env: Env, text: Catalogue): string {
  const variable = "REPLY_AUTHORITY_URL";
  const given = required(env, variable, text);
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw unusable(variable, text.errors.notUrl, text);
  if (url.username || url.password) throw unusable(variable, text.errors.urlPassword, text);
  return `${url.origin}${url.pathname.replace(/\/+$/, "")}/`;
}

/** The bearer token. Throws `configuration_error`. */
export function tokenOf(env: Env, text: Catalogue): string {
  const variable = "REPLY_AUTHORITY_BEARER_TOKEN";
  const token = required(env, variable, text);
  if (!/^[ -~]+$/.test(token)) throw unusable(variable, text.errors.badToken, text);
  return token;
}
