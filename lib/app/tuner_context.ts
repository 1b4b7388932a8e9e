import type { Env } from "../base/env.ts";
import { fetchFor } from "../platform/fetch.ts";
import { terminalCommand } from "../platform/windows.ts";
import { Approvals } from "../gate/approvals.ts";
import { Gate } from "../gate/gate.ts";
import type { Store } from "../store/store.ts";
import { within } from "../store/views.ts";
import type { TunerContext } from "../tuner/policy/context.ts";
import { baseUrlOf, tokenOf } from "../tuner/ras/address.ts";
import type { Connection, Fetch } from "../tuner/ras/transport.ts";
import type { PolicyReviewer } from "../tuner/policy/reviewer.ts";
import { readSettings } from "../tuner/policy/settings.ts";
import { catalogueFor } from "../tuner/locales/catalogue.ts";
import { localName, namesOfService } from "./served_addresses.ts";
import { tunerStores } from "./tuner_stores.ts";

/** How a tuner is set up. */
export interface TunerOptions {
  /** The variables that the MCP server takes, such as `REPLY_AUTHORITY_URL`. Nothing else is read. */
  env: Readonly<Record<string, string | undefined>>;
  /** Keeps everything, the embedded authority's policies too. By default `env` says where. */
  store?: Store;
  /** Makes every HTTP request. By default the global `fetch`, or the proxy that `env` names. */
  fetch?: typeof fetch;
  /** The time in milliseconds. By default `Date.now`. */
  now?: () => number;
}

/** The embedded authority as a service that the same client can call. It is loaded when it is. */
function embedded({ env, store, fetch, now }: TunerOptions): Connection {
  let handler: ((request: Request) => Promise<Response>) | undefined;
  const send: Fetch = async (url, init) => {
    const { embeddedAuthority } = await import("./authority.ts");
    handler ??= embeddedAuthority({ env, store: store && within(store, "authority"), fetch, now });
    const response = await handler(new Request(url, init));
    // An answer that was cut short by the time limit is not one.
    init.signal?.throwIfAborted();
    return response;
  };
  return { baseUrl: "http://local/", token: undefined, fetch: send };
}

/** A Profile's Roles as the reviewer. The overseer is loaded only when one is asked something. */
function reviewerFor(profile: string, env: Env): PolicyReviewer {
  const load = async (): Promise<PolicyReviewer> =>
    (await import("./policy_reviewer.ts")).policyReviewer(profile, env);
  return {
    timeoutMs: async () => (await load()).timeoutMs(),
    review: async (evidence, signal) => (await load()).review(evidence, signal),
  };
}

/**
 * Wires the tools to the world. `self` gives the words that start `countersign`.
 * Throws `configuration_error` for a bad policy JSON; other variables are checked when needed.
 */
export function tunerContext(
  options: TunerOptions,
  self: () => readonly string[] = () => ["countersign"],
): TunerContext {
  const env: Env = { ...options.env };
  const { now = Date.now } = options;
  const settings = readSettings(env);
  const { overseeProfile } = settings.rules;
  const text = catalogueFor(env);
  const stores = tunerStores(env, text, options.store);
  const local = settings.local ? embedded({ ...options, env }) : undefined;
  const send: Fetch = (url, init) => (options.fetch ?? fetchFor(env))(url, init);
  const language = text.locale === "zh" ? [] : ["--locale", text.locale];
  function service(): string {
    if (!local) return baseUrlOf(env, text);
    return options.store ? "local" : localName(env);
  }
  return {
    env,
    settings,
    text,
    now,
    service,
    serviceNames: () => options.store ? [service()] : namesOfService(env, service()),
    connection: () =>
      local ?? { baseUrl: baseUrlOf(env, text), token: tokenOf(env, text), fetch: send },
    gate: new Gate(stores.gates, { ttlMs: settings.rules.evaluateGateTtlMs, now }),
    approvals: new Approvals(stores.approvals, { now }),
    records: stores.records,
    bindings: new Map(),
    reviewer: overseeProfile === undefined ? undefined : reviewerFor(overseeProfile, env),
    consoleCommand: () =>
      terminalCommand([
        ...self(),
        "console",
        ...local ? ["--local"] : [],
        ...stores.approveFlags(),
        ...language,
      ]),
    approveCommand: (id) =>
      terminalCommand([...self(), "approve", id, ...stores.approveFlags(), ...language]),
  };
}
