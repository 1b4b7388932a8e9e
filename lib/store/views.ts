import type { Store } from "./store.ts";

/** A Store that is opened at its first use, so that a call that needs none pays and risks nothing. */
export function lazyStore(open: () => Store | Promise<Store>): Store {
  let store: Store | undefined;
  const opened = async (): Promise<Store> => store ??= await open();
  return storeAt(opened, "");
}

/** The part of a Store under `folder`. */
export function within(store: Store, folder: string): Store {
  return storeAt(() => Promise.resolve(store), `${folder}/`);
}

function storeAt(store: () => Promise<Store>, prefix: string): Store {
  return {
    read: async (key) => (await store()).read(prefix + key),
    replace: async (key, text) => (await store()).replace(prefix + key, text),
    take: async (key) => (await store()).take(prefix + key),
    append: async (key, line) => (await store()).append(prefix + key, line),
    tail: async (key, count) => (await store()).tail(prefix + key, count),
    list: async (folder) => (await store()).list((prefix + folder).replace(/\/$/, "")),
  };
}
