// The two ways to start a program in a Linux sandbox: bubblewrap, or util-linux's `unshare`.
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { pathInside } from "../../base/paths.ts";
import { hostMounts, type Mount } from "./mounts.ts";
import UNSHARE_SCRIPT from "./unshare.sh" with { type: "text" };

/** Gives the words that go before a program to run it in `cwd`, with these mounts and no network. */
export type Launcher = (
  mounts: readonly Mount[],
  cwd: string,
  scratch: string,
) => string[] | Promise<string[]>;

function bubblewrapMount({ kind, source, target }: Mount): string[] {
  if (kind === "overlay") return ["--overlay-src", source, "--tmp-overlay", target];
  if (kind === "empty") return ["--tmpfs", target];
  return [kind === "share" ? "--bind" : "--ro-bind", source, target];
}

/** Needs bubblewrap 0.10, the first with overlays. */
export function bubblewrap(mounts: readonly Mount[], cwd: string): string[] {
  // Root's tests expect to pass over file permissions. Root gets no power over the mounts.
  const asRoot = process.getuid?.() === 0 ? ["--cap-add", "CAP_DAC_OVERRIDE"] : [];
  return [
    ...["bwrap", "--unshare-user", "--unshare-net", "--unshare-pid", "--unshare-ipc"],
    ...["--die-with-parent", "--cap-drop", "ALL", ...asRoot],
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    ...mounts.flatMap(bubblewrapMount),
    ...["--chdir", cwd, "--"],
  ];
}

/** Needs util-linux 2.35 and `ip`. */
export async function unshare(
  mounts: readonly Mount[],
  cwd: string,
  scratch: string,
): Promise<string[]> {
  const host = await hostMounts();
  const isReplaced = (path: string) => /^\/(dev|proc)(\/|$)/.test(path);

  /** The steps that make a path read-only, with every mount under it. Their other options must stay. */
  function locks(top: string): string[] {
    const inside = host.filter(({ path }) => pathInside(top, path) !== undefined);
    const [own] = host.filter(({ path }) => pathInside(path, top) !== undefined)
      .sort((a, b) => b.path.length - a.path.length);
    return [{ ...own!, path: top }, ...inside.filter(({ path }) => path !== top)]
      .filter(({ path, options }) => options.includes("rw") && !isReplaced(path))
      .flatMap(({ path, options }) => ["lock", ["ro", ...options.slice(1)].join(), path]);
  }

  const steps = mounts.flatMap(({ kind, source, target }) => {
    return [kind, source, target, ...kind === "read" && source === target ? locks(target) : []];
  });
  return [
    ...["unshare", "--map-root-user", "--mount", "--net", "--ipc", "--pid", "--kill-child"],
    ...["--mount-proc", "/bin/sh", "-c", UNSHARE_SCRIPT, "sandbox"],
    await mkdtemp(join(scratch, "stage-")),
    ...[String(process.getuid?.()), String(process.getgid?.()), cwd],
    ...[...locks("/"), "devices", "", "", ...steps, "--"],
  ];
}
