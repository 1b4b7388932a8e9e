// HTTP requests that honour the proxy variables, which Node's own `fetch` ignores.
import { type Env, setting } from "../base/env.ts";
import { messageOf } from "../base/errors.ts";

/** A proxy, and the variable that names it. */
export interface ProxySetting {
  variable: string;
  /** Undefined when the value is not the address of an HTTP or HTTPS proxy. */
  url: URL | undefined;
}

/** The options of a request. */
export interface FetchInit extends RequestInit {
  /** Set when the server may say nothing for over five minutes, after which Node's `fetch` gives up. */
  mayBeSilent?: boolean;
}

/** Each caller sets its own time limit, with a signal. */
const NO_TIME_LIMITS = { headersTimeout: 0, bodyTimeout: 0 };

const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

/** The proxy for a scheme. As in curl, the variable in lower case comes first. */
function proxySetting(env: Env, protocol: string): ProxySetting | undefined {
  const name = protocol === "https:" ? "https_proxy" : "http_proxy";
  const variable = [name, name.toUpperCase()].find((each) => setting(env, each));
  if (!variable) return undefined;
  const value = setting(env, variable)!;
  const address = value.includes("://") ? value : `http://${value}`;
  const isUsable = /^https?:/i.test(address) && URL.canParse(address);
  return { variable, url: isUsable ? new URL(address) : undefined };
}

/** Whether any proxy is set. */
export function namesProxy(env: Env): boolean {
  return ["http:", "https:"].some((protocol) => proxySetting(env, protocol));
}

/** Whether an address lies in a range such as `10.0.0.0/8`. */
async function isInRange(address: string, range: string): Promise<boolean> {
  const { BlockList, isIP } = await import("node:net");
  const [start = "", bits] = range.split("/");
  const version = isIP(start);
  const fits = Number(bits) <= (version === 4 ? 32 : 128);
  if (version === 0 || version !== isIP(address) || !fits) return false;
  const family = version === 4 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(start, Number(bits), family);
  return list.check(address, family);
}

/** Whether the host is this machine, or is listed in `NO_PROXY`. */
async function goesDirect(env: Env, url: URL): Promise<boolean> {
  if (LOOPBACK.test(url.hostname)) return true;
  const bareHost = url.hostname.replace(/^\[|\]$/g, "");
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  const spellings = [bareHost, url.hostname, `${url.hostname}:${port}`];
  const listed = setting(env, "no_proxy") ?? setting(env, "NO_PROXY") ?? "";
  for (const entry of listed.toLowerCase().split(/[\s,;，]+/).filter(Boolean)) {
    if (entry === "*") return true;
    if (/\/\d+$/.test(entry) && await isInRange(bareHost, entry)) return true;
    const domain = entry.replace(/^\*?\./, "");
    if (spellings.some((host) => host === domain || host.endsWith(`.${domain}`))) return true;
  }
  return false;
}

/** The proxy that a request to `url` is meant to take, if any. */
export async function proxyFor(env: Env, url: URL): Promise<ProxySetting | undefined> {
  const proxy = proxySetting(env, url.protocol);
  return proxy && !await goesDirect(env, url) ? proxy : undefined;
}

/** Sends one request through `proxy`, or straight to the host whatever the runtime would do. */
async function send(url: URL, init: RequestInit, proxy: URL | undefined): Promise<Response> {
  // It is CommonJS, and once bundled it has only a default export.
  const { default: undici } = await import("npm:undici@^6.29.2");
  // Many proxies open a tunnel only to port 443, so plain HTTP is forwarded instead.
  const dispatcher = proxy
    ? new undici.ProxyAgent({ uri: proxy.href, proxyTunnel: false, ...NO_TIME_LIMITS })
    : new undici.Agent(NO_TIME_LIMITS);
  try {
    return await undici.fetch(url, { ...init as object, dispatcher }) as unknown as Response;
  } finally {
    // Closing waits for the body, which the caller has yet to read.
    dispatcher.close().catch(() => {});
  }
}

/** A request failed that was meant to take a proxy. `cause` is the network's own error. */
export class ProxyError extends TypeError {
  /** Names the proxy, without its password, and says what to do. */
  readonly advice: string;

  constructor(proxy: ProxySetting, url: URL, error: unknown) {
    const advice = proxy.url
      ? `${proxy.variable} names the proxy ${proxy.url.origin}; ` +
        `to go without it, add ${url.hostname} to NO_PROXY`
      : `${proxy.variable} is not the address of an HTTP proxy; set it to http://HOST:PORT`;
    super(`${messageOf(error)} (${advice})`, { cause: (error as Error).cause });
    this.advice = advice;
  }
}

/**
 * A `fetch` that follows `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` in `env`.
 * This machine is always reached directly. With no proxy set, it is as the global `fetch`.
 */
export function fetchFor(env: Env): typeof fetch {
  return async (target, init: FetchInit = {}) => {
    if (typeof target !== "string" && !(target instanceof URL)) throw new TypeError("give a URL");
    const url = new URL(target);
    const wouldGiveUp = init.mayBeSilent && !("Deno" in globalThis);
    if (!proxySetting(env, url.protocol) && !wouldGiveUp) return await fetch(target, init);
    const proxy = await proxyFor(env, url);
    if (!proxy) return await send(url, init, undefined);
    try {
      // Deno's own fetch knows more kinds of proxy, such as SOCKS.
      return await (proxy.url ? send(url, init, proxy.url) : fetch(target, init));
    } catch (error) {
      throw init.signal?.aborted ? error : new ProxyError(proxy, url, error);
    }
  };
}
