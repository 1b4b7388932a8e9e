// A lock that is kept in a Store, so that it also holds between machines that share a Redis.
import { setTimeout as sleep } from "node:timers/promises";
import { randomHex } from "../base/ids.ts";
import type { Store } from "./store.ts";

/** A lock is held for a read and a write. An older one was left by a process that was killed. */
const ABANDONED_MS = 20_000;

/** Runs `work` while no other caller holds the lock called `name`. Locks do not nest. */
export async function exclusively<Result>(
  store: Store,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const folder = `locks/${name}`;
  // Each caller writes its own record and then looks, so of two at once, one sees the other.
  for (let pauseMs = 10;; pauseMs = Math.min(pauseMs * 2, 300)) {
    const mine = `${Date.now()}-${randomHex(4)}`;
    await store.replace(`${folder}/${mine}`, "held");
    try {
      const others = (await store.list(folder)).filter((each) => each !== mine);
      const isHeld = (each: string): boolean =>
        Math.abs(Date.now() - Number.parseInt(each)) < ABANDONED_MS;
      if (!others.some(isHeld)) {
        for (const abandoned of others) await store.take(`${folder}/${abandoned}`);
        return await work();
      }
    } finally {
      await store.take(`${folder}/${mine}`).catch(() => {});
    }
    await sleep(Math.random() * pauseMs);
  }
}
