// Runs a program so that it can change nothing and reach no network, where this machine allows that.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import type { Env } from "../../base/env.ts";
import { runProcess } from "../child.ts";
import { withScratch } from "../scratch.ts";
import { bubblewrap, type Launcher, unshare } from "./linux.ts";
import { seatbelt } from "./macos.ts";
import { hiding, type Mount, planMounts } from "./mounts.ts";

/** One run in a sandbox. */
export interface Confined {
  cwd: string;
  /** Folders in which writes last, such as the one for results. */
  shared: readonly string[];
  /** Files and folders that must not be read. */
  hidden?: readonly string[];
}

/** Gives the words that go before a program and its arguments. */
export type Confine = (run: Confined) => Promise<string[]>;

/** A way to confine programs that works on this machine. */
export interface Sandbox {
  name: "bubblewrap" | "unshare" | "sandbox-exec";
  /** Whether writes to the project are thrown away. If not they last, so give it a copy. */
  hasOverlay: boolean;
  /** Prepares runs in the folder `project`. `scratch` must outlive them. */
  prepare(project: string, env: Env, scratch: string): Promise<Confine>;
}

function overlaid(name: Sandbox["name"], launch: Launcher): Sandbox {
  function prepare(project: string, env: Env, scratch: string): Promise<Confine> {
    return Promise.resolve(async ({ cwd, shared, hidden = [] }) => {
      // Other programs' sockets and folders come and go, so each run is planned afresh.
      const mounts = await planMounts(project, env, scratch);
      const shares = shared.map((path): Mount => ({ kind: "share", source: path, target: path }));
      return launch([...mounts, ...await hiding(hidden), ...shares], cwd, scratch);
    });
  }
  return { name, hasOverlay: true, prepare };
}

function prepareSeatbelt(project: string, _: Env, scratch: string): Promise<Confine> {
  return Promise.resolve(async ({ shared, hidden = [] }) => {
    const own = join(scratch, "tmp");
    await mkdir(own, { recursive: true });
    // The home cannot be written to, so tools are sent elsewhere for their caches.
    const caches = ["XDG_CACHE_HOME", "GOCACHE", "npm_config_cache"]
      .map((name) => `${name}=${join(own, name)}`);
    const confined = seatbelt([project, own, ...shared], hidden);
    return [...confined, "/usr/bin/env", `TMPDIR=${own}`, ...caches];
  });
}

const BY_SYSTEM: Partial<Record<string, readonly Sandbox[]>> = {
  linux: [overlaid("bubblewrap", bubblewrap), overlaid("unshare", unshare)],
  darwin: [{ name: "sandbox-exec", hasOverlay: false, prepare: prepareSeatbelt }],
};

/** What a user can do where no sandbox works. */
export const HOW_TO_GET_A_SANDBOX =
  "install bubblewrap 0.10 or later and allow user namespaces for it";

/** A program may be missing or too old, or the kernel may forbid it, so each is tried for real. */
function works(sandbox: Sandbox, env: Env): Promise<boolean> {
  return withScratch("sandbox", async (scratch) => {
    const project = join(scratch, "project");
    await mkdir(project);
    const confine = await sandbox.prepare(project, env, scratch);
    const [program, ...args] = await confine({ cwd: project, shared: [] });
    const { code } = await runProcess(program!, [...args, "/bin/sh", "-c", ": >written"], {
      cwd: project,
      env,
    });
    return code === 0;
  }).catch(() => false);
}

/** The sandbox that worked, for each PATH. */
const found = new Map<string | undefined, Sandbox>();

/** The first sandbox that works here, with the programs on the PATH of `env`. */
export async function findSandbox(env: Env): Promise<Sandbox | undefined> {
  for (const sandbox of BY_SYSTEM[process.platform] ?? []) {
    if (!found.has(env.PATH) && await works(sandbox, env)) found.set(env.PATH, sandbox);
  }
  return found.get(env.PATH);
}
