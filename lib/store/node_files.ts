import { mkdir, open, readdir, readFile, rename, unlink } from "node:fs/promises";
import type { FileSystem } from "./file_system.ts";

/** File I/O through `node:fs`. */
export const nodeFiles: FileSystem = {
  async open(path, mode) {
    const file = await open(path, mode === "append" ? "a+" : "r", 0o600);
    return {
      size: async () => (await file.stat()).size,
      async readAt(position, length) {
        const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, position);
        return buffer.subarray(0, bytesRead);
      },
      write: async (bytes) => (await file.write(bytes)).bytesWritten,
      sync: () => file.datasync(),
      close: () => file.close(),
    };
  },
  readText: (path) => readFile(path, "utf8"),
  makeFolder: (path) => mkdir(path, { mode: 0o700 }),
  names: (folder) => readdir(folder),
  rename,
  remove: unlink,
};
