// The ignored files that a checkout needs in order to run: installed packages, builds and settings.
import { readdir, realpath } from "node:fs/promises";
import { basename, join } from "node:path";
import { pathInside } from "../../base/paths.ts";
import { gitRecords, type PrivateGit, shown } from "./private_git.ts";

/** Caches and reports, which no run needs. Compiled Python would even stand in for other code. */
const LEFT_BEHIND =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.nyc_output|htmlcov|\.worktrees|\.DS_Store)$|\.pyc$/;

/** The ignored files and folders of the work tree, as paths from its root. */
export async function listIgnored(privateGit: PrivateGit): Promise<string[]> {
  const args = ["ls-files", "-z", "-oi", "--exclude-standard", "--directory"];
  const listed = (await gitRecords(args, privateGit.user)).map(shown).sort();
  const entries: string[] = [];
  // Git lists a folder that holds only ignored files, and then those files again.
  for (const path of listed) {
    const last = entries.at(-1);
    if (!last?.endsWith("/") || !path.startsWith(last)) entries.push(path);
  }
  return entries.map((path) => path.replace(/\/$/, "")).filter((path) => !LEFT_BEHIND.test(path));
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).then((names) => names.sort(), () => []);
}

/** The packages in a `node_modules` that are links to a folder of source, with that folder. */
async function linksIn(folder: string, scope = ""): Promise<[name: string, target: string][]> {
  const names = (await namesIn(folder)).filter((name) => !name.startsWith("."));
  const links = await Promise.all(names.map(async (name): Promise<[string, string][]> => {
    if (name.startsWith("@")) return linksIn(join(folder, name), `${name}/`);
    const target = await realpath(join(folder, name)).catch(() => undefined);
    return target && !target.includes("/node_modules/") ? [[scope + name, target]] : [];
  }));
  return links.flat();
}

/**
 * The installed Node packages that are links, such as a workspace's, with where each leads.
 * Node also looks in the folders above, so a worktree inside the checkout `main` gets its packages.
 */
export async function linkedPackages(
  root: string,
  ignored: readonly string[],
  main: string,
): Promise<[name: string, target: string][]> {
  const folders = new Set(ignored.filter((path) => basename(path) === "node_modules"));
  // A rule for folders does not ignore a `node_modules` that is itself a link.
  folders.add("node_modules");
  const own = (await Promise.all([...folders].map((path) => linksIn(join(root, path))))).flat();
  const above = pathInside(main, root) ? await linksIn(join(main, "node_modules")) : [];
  const names = new Set(own.map(([name]) => name));
  return [...own, ...above.filter(([name]) => !names.has(name))];
}
