// Connections to Redis: to one server, or to those nodes of a cluster that it names.
import { codeOf, messageOf } from "../base/errors.ts";

/** For connecting and answering together. A server that hangs must not hang the gate. */
const TIMEOUT_MS = 5000;
const MOST_REDIRECTS = 5;
/** A cluster node's answer for a key that another node holds. The command was not run. */
const REDIRECT = /^(MOVED|ASK) \d+ (.*):(\d+)$/;

async function newClient(url: string) {
  const { createClient } = await import("npm:redis@^6.4.0").catch((error: unknown) => {
    if (!/MODULE_NOT_FOUND/.test(codeOf(error) ?? "")) throw error;
    throw new Error('the Redis client is missing: run "npm install redis" beside this package');
  });
  const client = createClient({
    url,
    // Proxies and older servers know neither HELLO nor CLIENT SETINFO.
    RESP: 2,
    disableClientInfo: true,
    // There is no reconnecting and no queue: a command that may have run must never be sent again.
    socket: { reconnectStrategy: false },
    disableOfflineQueue: true,
  });
  client.on("error", () => {});
  // An idle connection does not keep the process alive; a command's timer does.
  client.unref();
  return client;
}

/** A client of one server. */
export type RedisClient = Awaited<ReturnType<typeof newClient>>;

/** What to send. It may touch only one key, because a cluster keeps keys on different nodes. */
export type RedisCommand<Answer> = (client: RedisClient, key: string) => Promise<Answer>;

interface Link {
  client: RedisClient;
  ready: Promise<unknown>;
}

/** The URL of the node that a redirect names, with the same scheme and credentials. */
function nodeUrl(from: string, host: string, port: string): string {
  const url = new URL(from);
  // A node that does not know its own name leaves the host out.
  if (host) url.hostname = host.includes(":") ? `[${host}]` : host;
  url.port = port;
  return url.href;
}

/** Reaches a server or a cluster. It connects at first use, and again after a failure. */
export class RedisConnection {
  readonly #url: string;
  readonly #links = new Map<string, Promise<Link>>();
  /** The node that last held each key, where that is not the first one. */
  readonly #holders = new Map<string, string>();

  constructor(url: string) {
    this.#url = url;
  }

  /** Runs a command on the server that holds `key`. */
  async send<Answer>(key: string, command: RedisCommand<Answer>): Promise<Answer> {
    let url = this.#holders.get(key) ?? this.#url;
    let isMoving = false;
    for (let redirects = 0;; redirects++) {
      try {
        return await this.#sendTo(url, (client) => {
          // While a key is being moved, its new node serves only those who say so first.
          if (isMoving) client.sendCommand(["ASKING"]).catch(() => {});
          return command(client, key);
        });
      } catch (error) {
        this.#holders.delete(key);
        const redirect = REDIRECT.exec(messageOf(error));
        if (!redirect || redirects === MOST_REDIRECTS) throw error;
        url = nodeUrl(url, redirect[2]!, redirect[3]!);
        isMoving = redirect[1] === "ASK";
        if (!isMoving) this.#holders.set(key, url);
      }
    }
  }

  async #sendTo<Answer>(
    url: string,
    command: (client: RedisClient) => Promise<Answer>,
  ): Promise<Answer> {
    const { client, ready } = await this.#linkTo(url);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        reject(new Error(`no answer within ${TIMEOUT_MS / 1000} s`));
        if (client.isOpen) client.destroy();
      }, TIMEOUT_MS);
    });
    try {
      return await Promise.race([ready.then(() => command(client)), late]);
    } finally {
      clearTimeout(timer);
    }
  }

  async #linkTo(url: string): Promise<Link> {
    const known = this.#links.get(url);
    const link = await known?.catch(() => undefined);
    if (link?.client.isOpen) return link;
    // Another command may have begun to reconnect while this one waited.
    if (this.#links.get(url) === known) {
      this.#links.set(url, newClient(url).then((client) => ({ client, ready: client.connect() })));
    }
    return await this.#links.get(url)!;
  }
}
