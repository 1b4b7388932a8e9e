import { codeOf, messageOf } from "../base/errors.ts";
import { redactor } from "../base/redact.ts";
import { type RedisCommand, RedisConnection } from "./redis_connection.ts";
import { checkKey, type Store, type StoreTrouble, storeUnavailable } from "./store.ts";

const PAGE_LINES = 200;

/** By the first word of the server's error. */
const TROUBLE_BY_WORD: Record<string, StoreTrouble> = {
  READONLY: "read_only",
  NOPERM: "no_permission",
  OOM: "disk_full",
};

function split(key: string): { folder: string; name: string } {
  const slash = checkKey(key).lastIndexOf("/");
  return { folder: key.slice(0, Math.max(slash, 0)), name: key.slice(slash + 1) };
}

// A folder's texts are the fields of one hash, and its other names a set, so nothing needs a SCAN.
const textsOf = (folder: string): string => `countersign:texts:${folder}`;
const namesOf = (folder: string): string => `countersign:names:${folder}`;
const logOf = (key: string): string => `countersign:log:${key}`;

/** A `redis://` or `rediss://` URL without its password. */
export function withoutPassword(url: string): string {
  return Object.assign(new URL(url), { password: "", search: "", hash: "" }).href;
}

/** A Store in Redis or Valkey. `url` names one server, a proxy, or any node of a cluster. */
export function redisStore(url: string): Store {
  const place = withoutPassword(url);
  const redact = redactor([new URL(url).password]);
  const connection = new RedisConnection(url);

  async function send<Answer>(key: string, command: RedisCommand<Answer>): Promise<Answer> {
    try {
      return await connection.send(key, command);
    } catch (error) {
      const cause = redact(messageOf(error) || codeOf(error) || "no connection");
      throw storeUnavailable(place, cause, TROUBLE_BY_WORD[/^[A-Z]+/.exec(cause)?.[0] ?? ""]);
    }
  }

  /** Lists `path` and each folder above it. It comes before a write, so no record goes unlisted. */
  async function makeListable(path: string): Promise<void> {
    const additions: Promise<unknown>[] = [];
    for (let rest = path; rest !== ""; rest = split(rest).folder) {
      const { folder, name } = split(rest);
      additions.push(send(namesOf(folder), (client, set) => client.sAdd(set, name)));
    }
    await Promise.all(additions);
  }

  return {
    async read(key) {
      const { folder, name } = split(key);
      const text = await send(textsOf(folder), (client, hash) => client.hGet(hash, name));
      return text ?? undefined;
    },
    async replace(key, text) {
      const { folder, name } = split(key);
      await makeListable(folder);
      await send(textsOf(folder), (client, hash) => client.hSet(hash, name, text));
    },
    async take(key) {
      const { folder, name } = split(key);
      const [text] = await send(
        textsOf(folder),
        (client, hash) => client.multi().hGet(hash, name).hDel(hash, name).execTyped(),
      );
      return text ?? undefined;
    },
    async append(key, line) {
      await makeListable(checkKey(key));
      await send(logOf(key), (client, list) => client.rPush(list, line));
    },
    async tail(key, count) {
      return await send(logOf(checkKey(key)), (client, list) => client.lRange(list, -count, -1));
    },
    async *backwards(key) {
      const log = logOf(checkKey(key));
      // Places are counted from the start, so lines that are added meanwhile shift nothing.
      let end = await send(log, (client, list) => client.lLen(list));
      for (; end > 0; end -= PAGE_LINES) {
        const start = Math.max(0, end - PAGE_LINES);
        const page = await send(log, (client, list) => client.lRange(list, start, end - 1));
        yield* page.reverse();
      }
    },
    async list(folder) {
      if (folder) checkKey(folder);
      const [texts, others] = await Promise.all([
        send(textsOf(folder), (client, hash) => client.hKeys(hash)),
        send(namesOf(folder), (client, set) => client.sMembers(set)),
      ]);
      return [...new Set([...texts, ...others])].sort();
    },
  };
}
