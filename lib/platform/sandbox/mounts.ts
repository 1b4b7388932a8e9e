// What the Linux sandbox mounts: which folders get a throw-away overlay, and which sockets are hidden.
import type { Dirent } from "node:fs";
import {
  access,
  constants,
  copyFile,
  mkdtemp,
  readdir,
  readFile,
  readlink,
  realpath,
  stat,
  symlink,
} from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Env } from "../../base/env.ts";
import { pathInside } from "../../base/paths.ts";

/** One mount over a root that is otherwise read-only. Later ones cover earlier ones. */
export interface Mount {
  /** `overlay`: writes are thrown away. `share`: they last. `empty` has no source. */
  kind: "overlay" | "read" | "share" | "empty";
  source: string;
  target: string;
}

/** A file system that is mounted on this machine. */
export interface HostMount {
  path: string;
  type: string;
  options: string[];
}

/** File systems that an overlay is known to accept. One that refuses would stop the whole sandbox. */
const TAKES_OVERLAY = /^(ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|tmpfs|overlay|nfs4?)$/;
/** Variables that name a tool's home, cache or build folder, such as `CARGO_HOME` and `GOCACHE`. */
const NAMES_A_FOLDER = /HOME$|CACHE|DIR$|PATH$|ROOT$|PREFIX$|_ENV(IRONMENT)?$|^TE?MP$/i;
/** `/run` is here for its sockets: a server cannot be reached through an overlay. */
const SYSTEM_FOLDERS = ["/tmp", "/var/tmp", "/run"];
const MOST_ENTRIES = 500;
const LARGEST_COPIED = 4 * 1024 * 1024;

/** The machine's mounts, each path once. */
export async function hostMounts(): Promise<HostMount[]> {
  const mounts = new Map<string, HostMount>();
  for (const line of (await readFile("/proc/self/mountinfo", "utf8")).trim().split("\n")) {
    const fields = line.split(" ");
    const path = fields[4]!.replace(/\\(\d{3})/g, (_, code) => {
      return String.fromCharCode(parseInt(code, 8));
    });
    const type = fields[fields.indexOf("-") + 1]!;
    mounts.set(path, { path, type, options: fields[5]!.split(",") });
  }
  return [...mounts.values()];
}

function isWithin(folder: string, path: string): boolean {
  return pathInside(folder, path) !== undefined;
}

function allows(path: string, mode: number): Promise<boolean> {
  return access(path, mode).then(() => true, () => false);
}

/** The writable folders that tests commonly use: the home, temporary folders and tools' caches. */
async function usualFolders(env: Env): Promise<string[]> {
  const named = Object.entries(env).filter(([name]) => NAMES_A_FOLDER.test(name));
  const candidates = [...SYSTEM_FOLDERS, tmpdir(), ...named.map(([, value]) => value ?? "")];
  const folders = await Promise.all(
    candidates.filter(isAbsolute).map(async (path) => {
      const folder = await realpath(path).catch(() => "/");
      const isFolder = (await stat(folder).catch(() => undefined))?.isDirectory();
      if (!isFolder || /^\/($|(dev|proc|sys)(\/|$))/.test(folder)) return [];
      return SYSTEM_FOLDERS.includes(path) || await allows(folder, constants.W_OK) ? [folder] : [];
    }),
  );
  return folders.flat();
}

/** Plans overlays. The kernel refuses one over a folder with mounts inside, so that is taken apart. */
class Overlays {
  readonly #host: readonly HostMount[];
  readonly #scratch: string;

  constructor(host: readonly HostMount[], scratch: string) {
    this.#host = host;
    this.#scratch = scratch;
  }

  /** A folder that is not `required` stays read-only where an overlay might be refused. */
  async over(folder: string, required: boolean): Promise<Mount[]> {
    const [own] = this.#host.filter(({ path }) => isWithin(path, folder))
      .sort((a, b) => b.path.length - a.path.length);
    const whole = { source: folder, target: folder };
    if (!required && !TAKES_OVERLAY.test(own?.type ?? "")) return [{ kind: "read", ...whole }];
    if (!await allows(folder, constants.R_OK | constants.X_OK)) return [];
    const holdsMounts = this.#host.some(({ path }) => path !== folder && isWithin(folder, path));
    if (!holdsMounts) return [{ kind: "overlay", ...whole }];

    const standIn = await mkdtemp(join(this.#scratch, "folder-"));
    const mounts: Mount[] = [{ kind: "overlay", source: standIn, target: folder }];
    const entries = await readdir(folder, { withFileTypes: true });
    for (const entry of required ? entries : entries.slice(0, MOST_ENTRIES)) {
      // An entry may vanish or be unreadable. The tests then do without it.
      mounts.push(...await this.#entry(folder, entry, standIn).catch(() => []));
    }
    return mounts;
  }

  async #entry(folder: string, entry: Dirent, standIn: string): Promise<Mount[]> {
    const [path, copy] = [join(folder, entry.name), join(standIn, entry.name)];
    if (entry.isSymbolicLink()) {
      await symlink(await readlink(path), copy);
      return [];
    }
    const info = await stat(path);
    if (info.isDirectory()) return this.over(path, false);
    if (!info.isFile()) return [];
    if (info.size > LARGEST_COPIED) return [{ kind: "read", source: path, target: path }];
    await copyFile(path, copy);
    return [];
  }
}

/** Mounts that make files and folders look empty. Paths that do not exist are passed over. */
export async function hiding(paths: readonly string[]): Promise<Mount[]> {
  const mounts = await Promise.all(paths.map(async (path): Promise<Mount[]> => {
    const target = await realpath(path).catch(() => undefined);
    const info = target && await stat(target).catch(() => undefined);
    if (!info) return [];
    return [{ kind: info.isDirectory() ? "empty" : "read", source: "/dev/null", target }];
  }));
  return mounts.flat();
}

/** A read-only mount still lets a client connect, so the sockets that no overlay covers are hidden. */
async function openSockets(
  host: readonly HostMount[],
  mounts: readonly Mount[],
): Promise<string[]> {
  const table = await readFile("/proc/net/unix", "utf8").catch(() => "");
  // A socket that a container was given is a mount of its own, and is not in the table.
  const paths = [
    ...table.match(/(?<= )\/.*/g) ?? [],
    ...host.filter(({ type }) => TAKES_OVERLAY.test(type)).map(({ path }) => path),
  ];
  const sockets = await Promise.all([...new Set(paths)].map(async (given) => {
    const path = await realpath(given).catch(() => "/");
    const cover = mounts.findLast(({ target }) => isWithin(target, path));
    if (cover?.kind === "overlay" || path.startsWith("/dev/")) return [];
    return (await stat(path).catch(() => undefined))?.isSocket() ? [path] : [];
  }));
  return sockets.flat();
}

/** The mounts for a project. `scratch` must outlive every run that uses them. */
export async function planMounts(project: string, env: Env, scratch: string): Promise<Mount[]> {
  const host = await hostMounts();
  const overlays = new Overlays(host, scratch);
  const usual = (await usualFolders(env)).filter((folder) => !isWithin(project, folder));
  const mounts = [];
  // Sorted, a folder comes before those inside it.
  for (const folder of [...new Set([...usual, project])].sort()) {
    mounts.push(...await overlays.over(folder, folder === project));
  }
  return [...mounts, ...await hiding(await openSockets(host, mounts))];
}
