// Keeps a second process away from a file or a job.
import { lstat, mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../base/digest.ts";
import { CountersignError } from "../base/errors.ts";
import { randomHex } from "../base/ids.ts";
import { isAlive } from "./owner.ts";
import { pidSpace } from "./pid_space.ts";

/** The maker of an older file counts as dead: it ran on another machine, or its pid was reused. */
const ABANDONED_MS = 10 * 60_000;
const WAIT_MS = 30_000;

/** A lock is a file that holds nothing. A draft is a file or a folder that is to be renamed. */
type Ending = "lock" | "tmp";

/** Begins with a dot, so that no reader of the folder takes it for a user's file. */
const prefixOf = (path: string): string => `.countersign-${sha256(basename(path)).slice(0, 8)}-`;

/** A new name beside `path` that says which process made it. */
export async function nameBeside(path: string, ending: Ending): Promise<string> {
  const maker = `${await pidSpace()}-${process.pid}`;
  return join(dirname(path), `${prefixOf(path)}${maker}-${randomHex(4)}.${ending}`);
}

/** Removes what killed processes left beside `path`, and returns what running ones have there. */
export async function sweepBeside(path: string, ending: Ending): Promise<string[]> {
  const prefix = prefixOf(path);
  const inUse = [];
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(prefix) || !name.endsWith(`.${ending}`)) continue;
    const file = join(dirname(path), name);
    const [space, pid] = name.slice(prefix.length).split("-");
    const isDead = space === await pidSpace() &&
      !await isAlive({ pid: Number(pid), started: null });
    const madeAt = (await lstat(file).catch(() => undefined))?.mtimeMs ?? Date.now();
    if (!isDead && Date.now() - madeAt < ABANDONED_MS) inUse.push(file);
    else await rm(file, { recursive: true, force: true }).catch(() => {});
  }
  return inUse;
}

/**
 * Runs `work` while no other caller, in any process, holds the lock of `path`. The path need not
 * exist; its folder is made. A killed holder's lock is free at once. Locks do not nest.
 * Throws `busy` after `waitMs`. Hold it for a read and a write, never while a person is asked.
 */
export async function withLock<Result>(
  path: string,
  work: () => Promise<Result>,
  { waitMs = WAIT_MS }: { waitMs?: number } = {},
): Promise<Result> {
  await mkdir(dirname(path), { recursive: true });
  const mine = await nameBeside(path, "lock");
  const deadline = Date.now() + waitMs;
  // Each caller puts down its own file and then looks, so of two at once, at least one sees the other.
  for (let pauseMs = 10;; pauseMs = Math.min(pauseMs * 2, 300)) {
    await writeFile(mine, "", { mode: 0o600 });
    let other: string | undefined;
    try {
      other = (await sweepBeside(path, "lock")).find((file) => file !== mine);
      if (!other) return await work();
    } finally {
      await rm(mine, { force: true, maxRetries: 5 }).catch(() => {});
    }
    if (Date.now() >= deadline) {
      const message = `another process is changing ${path}: try again when it has ended`;
      throw new CountersignError("failed", "busy", message, { path, lock: other });
    }
    await sleep(Math.random() * pauseMs);
  }
}
