import type { Store } from "./store.ts";

/**
 * A Store that is opened at its first use, so that a call that needs none pays and risks nothing.
 * Whatever it throws goes through `reword`.
 */
export function lazyStore(open: () => Store, reword = (error: unknown): unknown => error): Store {
  let store: Store | undefined;
  return viewOf("", async (use) => {
    try {
      return await use(store ??= open());
    } catch (error) {
      throw reword(error);
    }
  });
}

/** The part of a Store under `folder`. */
export function within(store: Store, folder: string): Store {
  return viewOf(`${folder}/`, (use) => use(store));
}

function viewOf(prefix: string, on: <T>(use: (store: Store) => Promise<T>) => Promise<T>): Store {
  return {
    read: (key) => on((store) => store.read(prefix + key)),
    replace: (key, text) => on((store) => store.replace(prefix + key, text)),
    take: (key) => on((store) => store.take(prefix + key)),
    append: (key, line) => on((store) => store.append(prefix + key, line)),
    tail: (key, count) => on((store) => store.tail(prefix + key, count)),
    list: (folder) => on((store) => store.list((prefix + folder).replace(/\/$/, ""))),
  };
}
