// Which packages of a repository a command reaches.
import { posix } from "node:path";
import { globMatcher } from "../../base/user_files/globs.ts";
import { parse as parseYaml } from "../../base/user_files/yaml.ts";
import { type Excerpt, looseJson, valueAt } from "../../base/formats/excerpts.ts";
import { type Command, onlyAddsSteps, valuesOf } from "../../platform/shell.ts";
import { RUNNERS } from "../runners/list.ts";
import { runnersOf, staysInPackage } from "./tool_settings.ts";

/** A file's text in the tree that the change starts from, if it is there. */
export type ReadFile = (path: string) => Promise<string | undefined>;

/** The tree that the change starts from. */
export interface BaseFiles {
  read: ReadFile;
  /** Every path in it. */
  list(): Promise<readonly string[]>;
}

/** Folders of samples and copies, whose settings no test run of the project reads. */
export const ASIDE =
  /(^|\/)(examples?|(__)?fixtures(__)?|testdata|templates?|docs?|vendor|node_modules)\//;

const FILTER_FLAG = /^(-w|-F|--workspace|--filter|--scope|workspace)$/;

function isWithin(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

function pnpmGlobs(text: string): string[] {
  try {
    const { attrs } = parseYaml(text, "pnpm-workspace.yaml", { generated: true });
    return [valueAt(attrs, ["packages"]) ?? []].flat().map(String);
  } catch {
    // With no globs, every package counts as a member.
    return [];
  }
}

/** Whether package scripts or Deno tasks only gained steps. */
export function scriptsOnlyAdd(old: Excerpt[], now: Excerpt[]): boolean {
  const scriptAt = (parts: Excerpt[], key: string | undefined): unknown =>
    parts.find((part) => part.key === key)?.value ?? "";
  return [...old, ...now].every(({ key }) => {
    const [before, after] = [scriptAt(old, key), scriptAt(now, key)];
    return typeof before === "string" && typeof after === "string" && onlyAddsSteps(before, after);
  });
}

/** The globs by which a folder's manifests name its packages, if they do. */
async function memberGlobs(folder: string, { read }: BaseFiles): Promise<string[]> {
  const declared = valueAt(looseJson(await read(posix.join(folder, "package.json")) ?? ""), [
    "workspaces",
  ]);
  const inManifest = [valueAt(declared, ["packages"]) ?? declared ?? []].flat().map(String);
  const inPnpm = pnpmGlobs(await read(posix.join(folder, "pnpm-workspace.yaml")) ?? "");
  return [...inManifest, ...inPnpm].filter((glob) => glob && !glob.startsWith("!"));
}

/** The folders of the packages in which a command such as `npm test --workspaces` runs. */
export async function membersReached({ inner, args }: Command, base: BaseFiles): Promise<string[]> {
  const globs = await memberGlobs(inner, base);
  const manifests = globs.map((glob) => `/${posix.join(inner, glob, "package.json")}`);
  const isMember = globs.length > 0 ? globMatcher(manifests) : (path: string) => !ASIDE.test(path);
  const members = (await base.list()).filter((path) =>
    path.endsWith("/package.json") && isMember(path)
  )
    .map((path) => posix.dirname(path));
  const filters = valuesOf(args, FILTER_FLAG).map((filter) => filter.replace(/^\.\/|\/$/g, ""));
  if (filters.length === 0) return members;
  const chosen = [];
  const unmatched = new Set(filters);
  for (const folder of members) {
    const name = valueAt(looseJson(await base.read(`${folder}/package.json`) ?? ""), ["name"]);
    const fitting = filters.filter((filter) =>
      filter === name || isWithin(posix.join(inner, filter), folder)
    );
    if (fitting.length > 0) chosen.push(folder);
    fitting.forEach((filter) => unmatched.delete(filter));
  }
  // A filter that is a pattern, or follows dependencies, may reach any of them.
  return unmatched.size > 0 ? members : chosen;
}

async function namesProjects(folder: string, base: BaseFiles): Promise<boolean> {
  for (const path of await base.list()) {
    const name = posix.basename(path);
    const mayList = RUNNERS.some(({ projectLists }) => projectLists?.test(name));
    if (!mayList || !isWithin(posix.dirname(path), folder)) continue;
    if (
      name.includes("workspace") || /\b(projects|workspace)"?\s*:/.test(await base.read(path) ?? "")
    ) return true;
  }
  return false;
}

/** The operands of a command that are files or folders, from the root. */
function targetsOf({ inner, operands }: Command, paths: readonly string[]): string[] {
  const named = operands.slice(0, 20).map((word) =>
    posix.join(inner, word.split("::")[0]!).replace(/\/$/, "")
  );
  return named.filter((target) => paths.some((path) => isWithin(target, path)));
}

/** Whether `tool`, as `command` starts it, may read the settings file at `path`. */
export async function readsSettings(
  tool: string,
  command: Command,
  path: string,
  base: BaseFiles,
): Promise<boolean> {
  const { inner } = command;
  const home = posix.dirname(path);
  // Tools look for their settings in the folders above them too.
  if (isWithin(home, inner)) return true;
  const paths = await base.list();
  const targets = targetsOf(command, paths).filter((target) => target !== inner);
  if (targets.some((target) => isWithin(home, target) || isWithin(target, home))) return true;
  const isBelow = isWithin(inner, home);
  const aside = { path, program: tool, isInReach: isBelow && targets.length === 0 };
  const answers = runnersOf(tool).flatMap((runner) => runner.readsAside?.(aside) ?? []);
  if (answers.length > 0) return answers.includes(true);
  if (!isBelow || ASIDE.test(posix.relative(inner, path))) return false;
  if (!staysInPackage(tool)) return true;
  const isInOtherPackage = paths.some((manifest) => {
    const folder = manifest.endsWith("/package.json") && posix.dirname(manifest);
    return folder && isWithin(folder, home) && !isWithin(folder, inner);
  });
  return !isInOtherPackage || await namesProjects(inner, base);
}
