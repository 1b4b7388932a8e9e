// Copies a work tree's ignored files, so that the copy leads back to the original nowhere.
import { Buffer } from "node:buffer";
import {
  lstat,
  mkdir,
  readdir,
  readFile,
  readlink,
  rm,
  symlink,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { pathInside } from "../../base/paths.ts";
import { runProcess } from "../../platform/child.ts";
import { oneLine } from "../../base/text/escape.ts";

/** What to copy, and where. */
export interface IgnoredCopy {
  from: string;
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
/** The files in which installers write a checkout's full path: launchers and editable installs. */
const NAMES_A_PATH = ["*/bin/*", "*/.bin/*", "*.pth", "*.egg-link", "*/__editable__*.py"];
/** A larger file is a compiled program. */
const LARGEST_LAUNCHER = "-200000c";

/** `text` with the folder `from` replaced by `to`, wherever it stands as a whole path or its start. */
export function replaceFolder(text: string, from: string, to: string): string {
  const literal = from.replace(/[^\w/]/g, "\\$&");
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`, "g"), () => to);
}

function batches<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, at) => items.slice(at * size, (at + 1) * size));
}

async function runTool(copy: IgnoredCopy, [program, ...args]: string[]): Promise<string> {
  const { from: cwd, env, signal } = copy;
  // The user's PATH need not hold the system's tools.
  const options = { cwd, env: { PATH: `/usr/bin:/bin:${env.PATH}`, LC_ALL: "C" }, signal };
  const { code, stdout, stderr } = await runProcess(program!, args, options);
  signal?.throwIfAborted();
  if (code === 0) return Buffer.from(stdout).toString();
  const cause = oneLine(stderr.split("\n")[0] ?? "") || `${program} was killed`;
  throw new CountersignError("failed", "copy_failed", cause);
}

/** The paths to copy, by the folder that they go into. Each folder is opened, to share out its work. */
async function sharesOf({ from, paths }: IgnoredCopy): Promise<Map<string, string[]>> {
  const shares = new Map<string, string[]>();
  for (const path of paths) {
    if ((await lstat(join(from, path))).isDirectory()) {
      const names = (await readdir(join(from, path))).filter((name) => name !== "__pycache__");
      shares.set(path, names);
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
    while (commands.length > 0) await runTool(copy, commands.pop()!);
  }));
}

/** Waits for all, so that nothing is still writing when a failure has the copy removed. */
async function settle(jobs: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(jobs);
  await Promise.all(jobs);
}

/** The links, and the files that may name the original folder. */
async function findPointers(copy: IgnoredCopy): Promise<string[]> {
  const named = NAMES_A_PATH.flatMap((pattern) => ["-o", "-path", pattern]).slice(1);
  const launchers = ["(", ...named, ")", "-type", "f", "-size", LARGEST_LAUNCHER];
  const found = [];
  for (const batch of batches(copy.paths, BATCH)) {
    const starts = batch.map((path) => `./${path}`);
    const words = ["find", ...starts, "(", "-type", "l", "-o", ...launchers, ")", "-print0"];
    found.push((await runTool(copy, words)).split("\0").slice(0, -1));
  }
  return found.flat();
}

/** Makes a link that led into the original lead into the copy, and any other lead where it did. */
async function mendLink({ from, to }: IgnoredCopy, path: string): Promise<void> {
  const link = join(to, path);
  const written = await readlink(link);
  const target = resolve(from, dirname(path), written);
  const inside = pathInside(from, target);
  const wanted = inside === undefined ? target : join(to, inside);
  if (resolve(dirname(link), written) === wanted) return;
  await rm(link);
  await symlink(wanted, link);
}

async function mendPointer(copy: IgnoredCopy, path: string): Promise<void> {
  const file = join(copy.to, path);
  const info = await lstat(file).catch(() => undefined);
  if (info?.isSymbolicLink()) return mendLink(copy, path);
  const bytes = info && await readFile(file);
  if (!bytes?.includes(copy.from) || bytes.includes(0)) return;
  // It may be read-only, so it is made anew.
  await rm(file);
  await writeFile(file, replaceFolder(bytes.toString(), copy.from, copy.to), { mode: info!.mode });
}

/** Copies the ignored files. Throws `copy_failed`, with the system's own words. */
export async function copyIgnored(copy: IgnoredCopy): Promise<void> {
  const pointers = findPointers(copy);
  await settle([copyFiles(copy), pointers]);
  for (const batch of batches(await pointers, 64)) {
    await settle(batch.map((path) => mendPointer(copy, path)));
  }
}
