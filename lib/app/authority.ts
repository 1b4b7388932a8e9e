import { join } from "node:path";
import { handle } from "../tuner/authority/handler.ts";
import { type Model, modelFrom } from "../tuner/authority/model.ts";
import { Rejection } from "../tuner/authority/rejection.ts";
import { listTenants } from "../tuner/authority/tenants/folder.ts";
import { TENANT_WORDS } from "../tuner/locales/tenant_words.ts";
import { textFor } from "../tuner/locales/authority_words.ts";
import { countersignHome, type Env, setting } from "../base/env.ts";
import { CountersignError } from "../base/errors.ts";
import { fetchFor } from "../platform/fetch.ts";
import { fileStore } from "../store/files.ts";
import type { Store } from "../store/store.ts";

/** How to build an embedded authority. */
export interface EmbeddedAuthorityOptions {
  /** The variables that name the home folder, the model and the operator's language. */
  env: Env;
  /** Where policies are kept. The default is files under `COUNTERSIGN_HOME/authority`. */
  store?: Store;
  /** How the model is reached. The default honours the proxy variables in `env`. */
  fetch?: typeof fetch;
  /** The clock, in milliseconds since 1970. The default is `Date.now`. */
  now?: () => number;
  /** The one bearer token to accept. Without it any is accepted, which suits only in-process use. */
  token?: string;
}

/** The folder of tenant files, or undefined when `env` names no home. */
export function tenantFolder(env: Env): string | undefined {
  const housed = ["COUNTERSIGN_HOME", "HOME", "USERPROFILE"].some((name) => setting(env, name));
  return housed ? join(countersignHome(env), "tenants") : undefined;
}

/** The model that `env` names, if any. Throws `configuration_error` when it names one wrongly. */
export function authorityModel(env: Env): Model | undefined {
  try {
    return modelFrom(env, fetchFor(env));
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new CountersignError("failed", "configuration_error", error.wording(textFor(env)));
  }
}

/** Whether `env` names a model. Throws as {@link authorityModel} does. */
export function hasModel(env: Env): boolean {
  return authorityModel(env) !== undefined;
}

/** A Reply Authority Service in this process, with its routes at the root of any origin. */
export function embeddedAuthority(
  options: EmbeddedAuthorityOptions,
): (request: Request) => Promise<Response> {
  const { env, token, now = Date.now } = options;
  const text = textFor(env);
  const store = options.store ?? fileStore(join(countersignHome(env), "authority"));
  return (request) =>
    handle(request, {
      store,
      token,
      text,
      now: () => new Date(now()),
      tenants: (only) => listTenants(tenantFolder(env), only, TENANT_WORDS[text.locale]),
      modelId: ["COUNTERSIGN_MODEL_URL", "COUNTERSIGN_MODEL"].map((name) => setting(env, name))
        .join(" "),
      model: () => modelFrom(env, options.fetch ?? fetchFor(env)),
    });
}
