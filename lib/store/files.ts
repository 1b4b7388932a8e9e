import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { newId } from "../core/ids.ts";
import { codeOf, messageOf } from "../core/errors.ts";
import { denoFiles } from "./deno_files.ts";
import type { FileSystem, OpenFile } from "./file_system.ts";
import { nodeFiles } from "./node_files.ts";
import { checkKey, isName, type Store, storeUnavailable } from "./store.ts";

const NEWLINE = 10;
const CHUNK_BYTES = 64 * 1024;

async function unlessMissing<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

async function withFile<T>(file: OpenFile, work: (file: OpenFile) => Promise<T>): Promise<T> {
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

async function writeAll(file: OpenFile, text: string): Promise<void> {
  for (let rest = Buffer.from(text); rest.length > 0;) rest = rest.subarray(await file.write(rest));
}

async function lastLines(file: OpenFile, count: number): Promise<string[]> {
  const size = await file.size();
  const chunks: Uint8Array[] = [];
  // One line more than asked for is read, because the first may be only the end of a line.
  for (let start = size, lines = 0; start > 0 && lines <= count;) {
    const length = Math.min(start, CHUNK_BYTES);
    start -= length;
    const chunk = await file.readAt(start, length);
    for (let at = chunk.indexOf(NEWLINE, 1); at > 0; at = chunk.indexOf(NEWLINE, at + 1)) {
      if (chunk[at - 1] !== NEWLINE) lines++;
    }
    chunks.unshift(chunk);
  }
  return Buffer.concat(chunks).toString().split("\n").filter(Boolean).slice(-count);
}

/** A Store over one runtime's file I/O. Each key is a file under `folder`. */
export function storeOn(fs: FileSystem, folder: string): Store {
  async function at<T>(key: string | undefined, work: (path: string) => Promise<T>): Promise<T> {
    const path = key === undefined ? folder : join(folder, checkKey(key));
    try {
      return await work(path);
    } catch (error) {
      throw storeUnavailable(folder, messageOf(error));
    }
  }
  // Begins with a dot, so that it is no key and is never listed.
  const beside = (path: string): string => join(dirname(path), `.${newId()}.tmp`);
  async function appendTo(path: string, work: (file: OpenFile) => Promise<void>): Promise<void> {
    await fs.makeFolder(dirname(path));
    await withFile(await fs.open(path, "append"), work);
  }

  return {
    read: (key) => at(key, (path) => unlessMissing(fs.readText(path))),
    replace: (key, text) =>
      at(key, async (path) => {
        const draft = beside(path);
        try {
          await appendTo(draft, (file) => writeAll(file, text).then(() => file.sync()));
          await fs.rename(draft, path);
        } catch (error) {
          await fs.remove(draft).catch(() => {});
          throw error;
        }
      }),
    take: (key) =>
      at(key, async (path) => {
        const mine = beside(path);
        if (!await unlessMissing(fs.rename(path, mine).then(() => true))) return undefined;
        return await fs.readText(mine).finally(() => fs.remove(mine));
      }),
    append: (key, line) =>
      at(key, (path) =>
        appendTo(path, async (file) => {
          // After a crash the last line may be torn; it must not swallow this one.
          const size = await file.size();
          const torn = size > 0 && (await file.readAt(size - 1, 1))[0] !== NEWLINE;
          await writeAll(file, `${torn ? "\n" : ""}${line}\n`);
        })),
    tail: (key, count) =>
      at(key, async (path) => {
        const file = await unlessMissing(fs.open(path, "read"));
        return file ? await withFile(file, () => lastLines(file, count)) : [];
      }),
    list: (key) =>
      at(key || undefined, async (path) => {
        const names = await unlessMissing(fs.names(path)) ?? [];
        return names.filter(isName).sort();
      }),
  };
}

/** A Store of files (mode 0600) under `folder`, which is created at the first write. */
export function fileStore(folder: string): Store {
  return storeOn("Deno" in globalThis ? denoFiles : nodeFiles, folder);
}
