import { linesBackwards, type Store } from "./store.ts";

type Reword = (error: unknown) => unknown;

const asItIs: Reword = (error) => error;

/**
 * A Store that is opened at its first use, so that a call that needs none pays and risks nothing.
 * Whatever it throws goes through `reword`.
 */
export function lazyStore(open: () => Store, reword: Reword = asItIs): Store {
  let store: Store | undefined;
  return viewOf(() => store ??= open(), "", reword);
}

/** The part of a Store under `folder`. */
export function within(store: Store, folder: string): Store {
  return viewOf(() => store, `${folder}/`, asItIs);
}

function viewOf(open: () => Store, prefix: string, reword: Reword): Store {
  async function on<T>(use: (store: Store) => Promise<T>): Promise<T> {
    try {
      return await use(open());
    } catch (error) {
      throw reword(error);
    }
  }
  return {
    read: (key) => on((store) => store.read(prefix + key)),
    replace: (key, text) => on((store) => store.replace(prefix + key, text)),
    take: (key) => on((store) => store.take(prefix + key)),
    append: (key, line) => on((store) => store.append(prefix + key, line)),
    tail: (key, count) => on((store) => store.tail(prefix + key, count)),
    async *backwards(key) {
      try {
        yield* linesBackwards(open(), prefix + key);
      } catch (error) {
        throw reword(error);
      }
    },
    list: (folder) => on((store) => store.list((prefix + folder).replace(/\/$/, ""))),
  };
}
