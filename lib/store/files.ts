import { Buffer } from "node:buffer";
import fs, { type FileHandle } from "node:fs/promises";
import { dirname, join } from "node:path";
import { newId } from "../base/ids.ts";
import { codeOf, messageOf } from "../base/errors.ts";
import { renameFile, unlessMissing } from "../platform/whole_file.ts";
import { checkKey, isName, type Store, type StoreTrouble, storeUnavailable } from "./store.ts";

const NEWLINE = 10;
const CHUNK_BYTES = 64 * 1024;

const TROUBLE_BY_CODE: Record<string, StoreTrouble> = {
  EROFS: "read_only",
  EACCES: "no_permission",
  EPERM: "no_permission",
  ENOSPC: "disk_full",
  EDQUOT: "disk_full",
  ENOTDIR: "not_a_folder",
};

async function readAt(file: FileHandle, position: number, length: number): Promise<Uint8Array> {
  const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

async function withFile<T>(file: FileHandle, work: (file: FileHandle) => Promise<T>): Promise<T> {
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

/** One system call unless the disk fills, so that racing appends do not mix. */
async function writeAll(file: FileHandle, text: string): Promise<void> {
  let rest = Buffer.from(text);
  while (rest.length > 0) {
    const { bytesWritten } = await file.write(rest);
    rest = rest.subarray(bytesWritten);
  }
}

/**
 * Makes a folder and those above it, one at a time.
 * Node's recursive `mkdir` reports a read-only or full disk as "no such file".
 */
async function makeFolders(folder: string): Promise<void> {
  async function make(): Promise<void> {
    try {
      await fs.mkdir(folder, { mode: 0o700 });
    } catch (error) {
      if (codeOf(error) !== "EEXIST") throw error;
    }
  }
  try {
    await make();
  } catch (error) {
    const parent = dirname(folder);
    if (codeOf(error) !== "ENOENT" || parent === folder) throw error;
    await makeFolders(parent);
    await make();
  }
}

/** The lines of a file that are not empty, from the last to the first. */
async function* linesFromEnd(file: FileHandle): AsyncGenerator<string> {
  // The parts of a line whose beginning is in a chunk that is not read yet.
  let parts: Uint8Array[] = [];
  let start = (await file.stat()).size;
  while (start > 0) {
    const length = Math.min(start, CHUNK_BYTES);
    start -= length;
    let chunk = await readAt(file, start, length);
    for (let at = chunk.lastIndexOf(NEWLINE); at >= 0; at = chunk.lastIndexOf(NEWLINE)) {
      const line = Buffer.concat([chunk.subarray(at + 1), ...parts]).toString();
      if (line) yield line;
      parts = [];
      chunk = chunk.subarray(0, at);
    }
    parts.unshift(chunk);
  }
  const first = Buffer.concat(parts).toString();
  if (first) yield first;
}

/** A Store of files (mode 0600) under `folder`, which is created at the first write. */
export function fileStore(folder: string): Store {
  function unavailable(error: unknown): Error {
    return storeUnavailable(folder, messageOf(error), TROUBLE_BY_CODE[codeOf(error) ?? ""]);
  }
  async function at<T>(key: string | undefined, work: (path: string) => Promise<T>): Promise<T> {
    const path = key === undefined ? folder : join(folder, checkKey(key));
    try {
      return await work(path);
    } catch (error) {
      throw unavailable(error);
    }
  }
  // The name begins with a dot, so that it is no key and is never listed.
  const beside = (path: string): string => join(dirname(path), `.${newId()}.tmp`);
  async function appendTo(path: string, work: (file: FileHandle) => Promise<void>): Promise<void> {
    let file = await unlessMissing(fs.open(path, "a+", 0o600));
    if (!file) {
      await makeFolders(dirname(path));
      file = await fs.open(path, "a+", 0o600);
    }
    await withFile(file, work);
  }
  async function* backwards(key: string): AsyncGenerator<string> {
    const file = await at(key, (path) => unlessMissing(fs.open(path, "r")));
    if (!file) return;
    try {
      yield* linesFromEnd(file);
    } catch (error) {
      throw unavailable(error);
    } finally {
      await file.close();
    }
  }

  return {
    read: (key) => at(key, (path) => unlessMissing(fs.readFile(path, "utf8"))),
    replace: (key, text) =>
      at(key, async (path) => {
        const draft = beside(path);
        try {
          await appendTo(draft, (file) => writeAll(file, text).then(() => file.datasync()));
          await renameFile(draft, path);
        } catch (error) {
          await fs.unlink(draft).catch(() => {});
          throw error;
        }
      }),
    take: (key) =>
      at(key, async (path) => {
        const mine = beside(path);
        // Of all who rename the file at once, only one finds it there.
        const won = await unlessMissing(renameFile(path, mine).then(() => true));
        if (!won) return undefined;
        return await fs.readFile(mine, "utf8").finally(() => fs.unlink(mine));
      }),
    append: (key, line) =>
      at(key, (path) =>
        appendTo(path, async (file) => {
          // After a crash the last line may be torn; it must not swallow this one.
          const { size } = await file.stat();
          const torn = size > 0 && (await readAt(file, size - 1, 1))[0] !== NEWLINE;
          await writeAll(file, `${torn ? "\n" : ""}${line}\n`);
        })),
    async tail(key, count) {
      const lines: string[] = [];
      for await (const line of backwards(key)) {
        if (lines.push(line) >= count) break;
      }
      return lines.reverse();
    },
    backwards,
    list: (key) =>
      at(key || undefined, async (path) => {
        const names = await unlessMissing(fs.readdir(path)) ?? [];
        return names.filter(isName).sort();
      }),
  };
}
