// The ignored files that a checkout needs in order to run: installed packages, builds and settings.
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { digestOf } from "../../base/digest.ts";
import type { Env } from "../../base/env.ts";
import { pathInside } from "../../base/paths.ts";
import { gitRecords, type Shadow, shown } from "./private_git.ts";
import { isSecretPath } from "./secrets.ts";

/** Caches and reports, which no run needs. Compiled Python would even stand in for other code. */
const LEFT_BEHIND =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.nyc_output|htmlcov|\.worktrees|\.DS_Store)$|\.pyc$/;

/** The variables that choose a toolchain, or commonly decide which tests run. */
const TOOLCHAIN =
  /^(PATH|CI|TZ|LANG|LC_ALL|VIRTUAL_ENV|CONDA_PREFIX|(NODE|PYTHON|PYTEST|GO|RUST|CARGO|JAVA)\w*)$/;

/** The ignored files and folders of the work tree, as paths from its root. */
export async function listIgnored(shadow: Shadow): Promise<string[]> {
  const args = ["ls-files", "-z", "-oi", "--exclude-standard", "--directory"];
  const listed = (await gitRecords(args, shadow.user)).map(shown).sort();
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

/** Each package in a `node_modules`, with the time at which its manifest was written. */
async function nodePackages(folder: string): Promise<unknown[]> {
  const names = (await namesIn(folder)).filter((name) => !name.startsWith("."));
  return Promise.all(names.map(async (name) => {
    if (name.startsWith("@")) return [name, await nodePackages(join(folder, name))];
    const manifest = await stat(join(folder, name, "package.json")).catch(() => undefined);
    return [name, manifest?.mtimeMs ?? null, manifest?.size ?? null];
  }));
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

/** The `site-packages` folders of a Python environment. Any other folder has none. */
export async function sitePackages(environment: string): Promise<string[]> {
  const versions = await namesIn(join(environment, "lib"));
  return versions.filter((name) => /^(python|pypy)/.test(name))
    .map((name) => join(environment, "lib", name, "site-packages"));
}

/** What is installed in a Python environment. The names of its records carry the versions. */
async function pythonPackages(environment: string): Promise<string[]> {
  const names = await Promise.all((await sitePackages(environment)).map(namesIn));
  return names.flat().filter((name) => name !== "__pycache__");
}

async function installedIn(root: string, path: string): Promise<unknown[]> {
  const place = join(root, path);
  if (basename(path) === "node_modules") return nodePackages(place);
  if (isSecretPath(path)) return [await readFile(place, "utf8").catch(() => "")];
  return pythonPackages(place);
}

/** A digest that changes when packages are installed or removed, but not when a build is made. */
export async function installedDigest(
  root: string,
  ignored: readonly string[],
  env: Env,
): Promise<string> {
  const installed = [];
  for (const path of ignored) {
    const found = await installedIn(root, path);
    if (found.length > 0) installed.push([path, found]);
  }
  const active = env.VIRTUAL_ENV ?? env.CONDA_PREFIX;
  const variables = Object.entries(env).filter(([name, value]) => value && TOOLCHAIN.test(name));
  return digestOf(installed, active ? await pythonPackages(active) : [], variables.sort());
}
