// Copies a work tree's ignored files, so that the copy leads back to the original nowhere.
import { Buffer } from "node:buffer";
import {
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rm,
  statfs,
  symlink,
  utimes,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { globMatcher } from "../../base/user_files/globs.ts";
import { runProcess } from "../../platform/child.ts";
import { oneLine } from "../../base/text/escape.ts";

/** What to copy, and where. */
export interface IgnoredCopy {
  from: string;
  /** Every name of `from`: its own, and that of a link by which the user entered it. */
  names: readonly string[];
  to: string;
  /** Ignored files and folders, as paths from `from`. */
  paths: readonly string[];
  env: Env;
  signal?: AbortSignal;
}

/** How many `cp` run at once. */
const COPIERS = 4;
/** How many paths one command line takes. */
const BATCH = 400;
/** A larger file is data, and not a setting, a launcher or a build script. */
const LARGEST_REWRITTEN = 16 * 1024 * 1024;
/** A dev server's files come and go, and verify cannot have read a file that we cannot. */
const HARMLESS = /No such file or directory$|Permission denied$|is a socket|^$/;

/** `text` with any of the folders `names` replaced by `to`, as a whole path or the start of one. */
export function replaceFolder(text: string, names: readonly string[], to: string): string {
  const literals = names.map((name) => name.replace(/[^\w/]/g, "\\$&")).join("|");
  return text.replace(new RegExp(`(?<![\\w.-])(?:${literals})(?![\\w.-])`, "g"), () => to);
}

/** `paths` less those that fit `patterns`. A folder is opened if a pattern names something in it. */
export async function leaveOut(
  root: string,
  paths: readonly string[],
  patterns: readonly string[],
): Promise<string[]> {
  if (patterns.length === 0) return [...paths];
  const fits = globMatcher(patterns);
  const kept = [];
  for (const path of paths) {
    const inside = await readdir(join(root, path)).catch(() => undefined);
    if (fits(inside ? `${path}/` : path)) continue;
    const isOpened = inside && patterns.some((pattern) => pattern.includes(`${path}/`));
    const below = isOpened && inside.map((name) => `${path}/${name}`);
    kept.push(below ? await leaveOut(root, below, patterns) : [path]);
  }
  return kept.flat();
}

function batches<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, at) => items.slice(at * size, (at + 1) * size));
}

function copyFailed(cause: string): CountersignError {
  return new CountersignError("failed", "copy_failed", cause);
}

async function runTool(
  { env, signal }: IgnoredCopy,
  cwd: string,
  [program, ...args]: string[],
): Promise<string> {
  // The user's PATH need not hold the system's tools.
  const options = { cwd, env: { PATH: `/usr/bin:/bin:${env.PATH}`, LC_ALL: "C" }, signal };
  const { code, stdout, stderr } = await runProcess(program!, args, options);
  signal?.throwIfAborted();
  if (code === null) throw copyFailed(`${program} was killed`);
  const complaint = code !== 0 && stderr.split("\n").find((line) => !HARMLESS.test(line));
  if (complaint) throw copyFailed(oneLine(complaint));
  return Buffer.from(stdout).toString();
}

function operands(paths: readonly string[]): string[][] {
  return batches(paths.map((path) => `./${path}`), BATCH);
}

/** Refuses a copy that would fill the disk, and names its largest part. */
async function checkRoom(copy: IgnoredCopy): Promise<void> {
  const sizes = [];
  for (const batch of operands(copy.paths)) {
    const listing = await runTool(copy, copy.from, ["du", "-sk", ...batch]);
    for (const [, kib, path] of listing.matchAll(/^(\d+)\s+\.\/(.*)/gm)) {
      sizes.push({ path, bytes: Number(kib) * 1024 });
    }
  }
  const { bavail, bsize } = await statfs(copy.to);
  if (sizes.reduce((sum, { bytes }) => sum + bytes, 0) <= bavail * bsize * 0.9) return;
  const { path, bytes } = sizes.reduce((a, b) => b.bytes > a.bytes ? b : a);
  const size = `${Math.ceil(bytes / 2 ** 20)} MiB`;
  throw copyFailed(`the ignored files do not fit in TMPDIR, and the largest is ${path} (${size})`);
}

/** The paths to copy, by the folder that they go into. Each folder is opened, to share out its work. */
async function sharesOf({ from, paths }: IgnoredCopy): Promise<Map<string, string[]>> {
  const shares = new Map<string, string[]>();
  for (const path of paths) {
    const isFolder = (await lstat(join(from, path)).catch(() => undefined))?.isDirectory();
    const inside = isFolder ? await readdir(join(from, path)).catch(() => []) : undefined;
    // A name that is not UTF-8 cannot be passed to `cp`, which then gets the whole folder.
    if (inside && !inside.some((name) => name.includes("\uFFFD"))) {
      shares.set(path, inside.filter((name) => name !== "__pycache__"));
    } else {
      const names = shares.get(dirname(path)) ?? [];
      shares.set(dirname(path), names);
      names.push(basename(path));
    }
  }
  return shares;
}

/**
 * These are real copies. A hard link would be faster, but a tool that writes into one of its own
 * files would then write into the user's. GNU `cp` shares blocks where the file system can.
 */
async function copyFiles(copy: IgnoredCopy): Promise<void> {
  const commands: string[][] = [];
  for (const [folder, names] of await sharesOf(copy)) {
    const target = join(copy.to, folder);
    await mkdir(target, { recursive: true });
    const size = Math.min(BATCH, Math.max(Math.ceil(names.length / COPIERS / 2), 8));
    for (const batch of batches(names, size)) {
      commands.push(["cp", "-RPp", ...batch.map((name) => `./${join(folder, name)}`), target]);
    }
  }
  await settle(Array.from({ length: COPIERS }, async () => {
    while (commands.length > 0) await runTool(copy, copy.from, commands.pop()!);
  }));
}

/** Waits for all, so that nothing is still writing when a failure has the copy removed. */
async function settle(jobs: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
}

/** The links, and the text files that name the original folder, such as launchers and build caches. */
async function findPointers(copy: IgnoredCopy): Promise<string[]> {
  const names = copy.names.flatMap((name) => ["-e", name]);
  const grep = ["-exec", "grep", "-lIF", "--null", ...names, "{}", "+"];
  const found = [];
  for (const batch of operands(copy.paths)) {
    for (const wanted of [["-type", "l", "-print0"], ["-type", "f", ...grep]]) {
      const listing = await runTool(copy, copy.from, ["find", ...batch, ...wanted]);
      found.push(listing.split("\0").slice(0, -1));
    }
  }
  return found.flat();
}

/** Makes a link that led into the original lead into the copy, and any other lead where it did. */
async function redirectLink({ from, names, to }: IgnoredCopy, path: string): Promise<void> {
  const link = join(to, path);
  const written = await readlink(link);
  const target = resolve(from, dirname(path), written);
  const inside = names.map((name) => pathInside(name, target)).find((each) => each !== undefined);
  const wanted = inside === undefined ? target : join(to, inside);
  if (resolve(dirname(link), written) === wanted) return;
  await rm(link);
  await symlink(wanted, link);
}

async function redirect(copy: IgnoredCopy, path: string): Promise<void> {
  const file = join(copy.to, path);
  const info = await lstat(file).catch(() => undefined);
  if (info?.isSymbolicLink()) return redirectLink(copy, path);
  if (!info || info.size > LARGEST_REWRITTEN) return;
  const raw = (text: string) => Buffer.from(text).toString("latin1");
  const text = replaceFolder(await readFile(file, "latin1"), copy.names.map(raw), raw(copy.to));
  // It may be read-only, so it is made anew. Build tools go by its time.
  await rm(file);
  await writeFile(file, Buffer.from(text, "latin1"), { mode: info.mode });
  await utimes(file, info.atime, info.mtime);
}

/** Copies the ignored files. Throws `copy_failed`, with the system's own words. */
export async function copyIgnored(copy: IgnoredCopy): Promise<void> {
  await checkRoom(copy);
  const pointers = findPointers(copy);
  await settle([copyFiles(copy), pointers]);
  for (const batch of batches(await pointers, 64)) {
    await settle(batch.map((path) => redirect(copy, path)));
  }
}
