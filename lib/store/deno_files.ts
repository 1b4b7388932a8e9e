import type { FileSystem } from "./file_system.ts";

/** Deno's own file I/O. */
export const denoFiles: FileSystem = {
  async open(path, mode) {
    const append = mode === "append";
    const file = await Deno.open(path, { read: true, append, create: append, mode: 0o600 });
    return {
      size: async () => (await file.stat()).size,
      async readAt(position, length) {
        const bytes = new Uint8Array(length);
        await file.seek(position, Deno.SeekMode.Start);
        return bytes.subarray(0, await file.read(bytes) ?? 0);
      },
      write: (bytes) => file.write(bytes),
      sync: () => file.syncData(),
      close: () => file.close(),
    };
  },
  readText: (path) => Deno.readTextFile(path),
  makeFolder: (path) => Deno.mkdir(path, { mode: 0o700 }),
  names: (folder) => Array.fromAsync(Deno.readDir(folder), ({ name }) => name),
  rename: (from, to) => Deno.rename(from, to),
  remove: (path) => Deno.remove(path),
};
