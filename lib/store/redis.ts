import { codeOf, messageOf } from "../core/errors.ts";
import { redactor } from "../core/redact.ts";
import { checkKey, type Store, storeUnavailable } from "./store.ts";

/** For connecting and answering together. A server that hangs must not hang the gate. */
const TIMEOUT_MS = 5000;

async function newClient(url: string) {
  const { createClient } = await import("npm:redis@^6.4.0").catch((error: unknown) => {
    if (!/MODULE_NOT_FOUND/.test(codeOf(error) ?? "")) throw error;
    throw new Error('the Redis client is missing: run "npm install redis" beside this package');
  });
  // No reconnecting and no queue: a command that may have run must never be sent again.
  const client = createClient({
    url,
    socket: { reconnectStrategy: false },
    disableOfflineQueue: true,
  });
  client.on("error", () => {});
  // An idle connection does not keep the process alive; a command's timer does.
  client.unref();
  return client;
}

type Client = Awaited<ReturnType<typeof newClient>>;

function split(key: string): [folder: string, name: string] {
  const at = checkKey(key).lastIndexOf("/");
  return [key.slice(0, Math.max(at, 0)), key.slice(at + 1)];
}

// A folder's texts are the fields of one hash, and its other names a set: nothing needs a SCAN.
const texts = (folder: string): string => `countersign:texts:${folder}`;
const names = (folder: string): string => `countersign:names:${folder}`;
const log = (key: string): string => `countersign:log:${key}`;

/** A transaction that begins by making `path` and each folder above it listable. */
function listing(client: Client, path: string): ReturnType<Client["multi"]> {
  const transaction = client.multi();
  for (let rest = path; rest !== ""; [rest] = split(rest)) {
    const [folder, name] = split(rest);
    transaction.sAdd(names(folder), name);
  }
  return transaction;
}

/** A `redis://` or `rediss://` URL without its password. */
export function withoutPassword(url: string): string {
  return Object.assign(new URL(url), { password: "", search: "", hash: "" }).href;
}

/** A Store in Redis or Valkey. It connects at first use, and again after a failure. */
export function redisStore(url: string): Store {
  const place = withoutPassword(url);
  const redact = redactor([new URL(url).password]);
  let current: Promise<{ client: Client; ready: Promise<unknown> }> | undefined;

  async function connection(): Promise<{ client: Client; ready: Promise<unknown> }> {
    const known = current;
    const existing = await known?.catch(() => undefined);
    if (existing?.client.isOpen) return existing;
    if (current === known) {
      current = newClient(url).then((client) => ({ client, ready: client.connect() }));
    }
    return await current!;
  }

  async function send<T>(command: (client: Client) => Promise<T>): Promise<T> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      const { client, ready } = await connection();
      const late = new Promise<never>((_, reject) => {
        timer = setTimeout(() => {
          reject(new Error(`no answer within ${TIMEOUT_MS / 1000} s`));
          if (client.isOpen) client.destroy();
        }, TIMEOUT_MS);
      });
      return await Promise.race([ready.then(() => command(client)), late]);
    } catch (error) {
      throw storeUnavailable(place, redact(messageOf(error) || codeOf(error) || "no connection"));
    } finally {
      clearTimeout(timer);
    }
  }

  return {
    async read(key) {
      const [folder, name] = split(key);
      return await send((client) => client.hGet(texts(folder), name)) ?? undefined;
    },
    async replace(key, text) {
      const [folder, name] = split(key);
      await send((client) => listing(client, folder).hSet(texts(folder), name, text).exec());
    },
    async take(key) {
      const [folder, name] = split(key);
      const [text] = await send((client) =>
        client.multi().hGet(texts(folder), name).hDel(texts(folder), name).execTyped()
      );
      return text ?? undefined;
    },
    async append(key, line) {
      checkKey(key);
      await send((client) => listing(client, key).rPush(log(key), line).exec());
    },
    async tail(key, count) {
      checkKey(key);
      return await send((client) => client.lRange(log(key), -count, -1));
    },
    async list(folder) {
      if (folder) checkKey(folder);
      const both = await send((client) =>
        client.multi().hKeys(texts(folder)).sMembers(names(folder)).execTyped()
      );
      return [...new Set(both.flat())].sort();
    },
  };
}
