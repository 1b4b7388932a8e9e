// deno-lint-ignore-file require-await -- `async` turns a bad key into a rejection, as in every Store.
import { checkKey, namesUnder, type Store } from "./store.ts";

/** A Store that lives and dies with the process: for tests and rehearsals. */
export function memoryStore(): Store {
  const texts = new Map<string, string>();
  const logs = new Map<string, string[]>();
  return {
    read: async (key) => texts.get(checkKey(key)),
    replace: async (key, text) => void texts.set(checkKey(key), text),
    async take(key) {
      const text = texts.get(checkKey(key));
      texts.delete(key);
      return text;
    },
    async append(key, line) {
      if (!logs.has(checkKey(key))) logs.set(key, []);
      logs.get(key)!.push(line);
    },
    tail: async (key, count) => logs.get(checkKey(key))?.slice(-count) ?? [],
    list: async (folder) => namesUnder(folder, [...texts.keys(), ...logs.keys()]),
  };
}
