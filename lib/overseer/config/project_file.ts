// The keys of a project's `config.yaml`, and where that file is read from.
import type { Env } from "../../base/env.ts";
import type * as z from "../../base/zod.ts";
import {
  choice,
  fields,
  flag,
  list,
  number,
  plainWord,
  readFields,
  text,
} from "../../base/user_files/fields.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { parse } from "../../base/user_files/yaml.ts";
import { signalKinds } from "../checks/list.ts";
import { findProjectFolder, folderScope, type Scope } from "./folders.ts";
import { ID_FORM, isId } from "./schema.ts";
import { command, patterns } from "./project_fields.ts";

/** The named sets of rules. */
export const RULE_NAMES = ["balanced", "strict"] as const;
/** What a kind of signal may do. */
const SIGNAL_ACTIONS = ["block", "note", "off"] as const;

/** The word that turns `verify`, `setup` or `profile` off. */
export const NONE = "none";

/** What to run for the changed files that fit `match`. A key that is left out is the project's. */
export interface PathEntry {
  match: string[];
  verify?: string;
  profile?: string;
}

/** The keys of a project file, as it has them. `none` is still that word. */
export interface ProjectKeys {
  verify?: string;
  setup?: string;
  profile?: string;
  rules?: typeof RULE_NAMES[number];
  signals?: Partial<Record<string, typeof SIGNAL_ACTIONS[number]>>;
  tests?: string[];
  test_report?: string;
  sandbox?: boolean;
  no_copy?: string[];
  require_tests?: boolean;
  mutate?: boolean;
  mutation_seconds?: number;
  worker?: string;
  observer?: string;
  model?: string;
  paths?: PathEntry[];
}

/** Every verify command or Profile that the keys name, for any path. */
export function allNamed(keys: ProjectKeys, key: "verify" | "profile"): string[] {
  const values = [keys, ...keys.paths ?? []].flatMap((entry) => entry[key] ?? []);
  return [...new Set(values)].filter((value) => value !== NONE);
}

/** A project file that was read. It is plain JSON, so a task can freeze it. */
export interface ProjectFile {
  /** How messages name it. */
  path: string;
  /**
   * The folder that holds `.agents`, from the git root, and "" for the root itself.
   * The file's commands run there, and its patterns start there.
   */
  folder: string;
  keys: ProjectKeys;
}

/** Where to look for the project file. */
export interface ProjectPlace {
  cwd: string;
  env: Env;
  /** Read it from this commit, and not from the work tree. */
  commit?: string;
}

/** The list of agents refuses a name that it does not know, when that agent is first needed. */
function agentName(): z.ZodType<string> {
  return text().transform(plainWord);
}

function profileId(): z.ZodType<string> {
  return text().transform(plainWord)
    .refine(isId, `must be "${NONE}" or a Profile's id, of ${ID_FORM}`);
}

/** Reads the text of a project file, which errors name as `path`. Throws `invalid_file`. */
export function parseProjectFile(
  source: string,
  path: string,
): ProjectKeys {
  const actions = signalKinds().map((kind) => [kind, choice(SIGNAL_ACTIONS).optional()] as const);
  const pathEntry = fields({
    match: patterns().refine((all) => all.length > 0, "must name at least one pattern"),
    verify: command().optional(),
    profile: profileId().optional(),
  });
  const schema = fields({
    verify: command().optional(),
    setup: command().optional(),
    profile: profileId().optional(),
    rules: choice(RULE_NAMES).optional(),
    signals: fields(Object.fromEntries(actions)).optional(),
    tests: patterns().optional(),
    test_report: text().optional(),
    sandbox: flag().optional(),
    no_copy: patterns().optional(),
    require_tests: flag().optional(),
    mutate: flag().optional(),
    mutation_seconds: number({ min: 1, max: 86_400, whole: true }).optional(),
    worker: agentName().optional(),
    observer: agentName().optional(),
    model: text().optional(),
    paths: list(pathEntry).optional(),
  });
  return readFields(parse(source, path), schema);
}

async function scopeAt({ cwd, env, commit }: ProjectPlace): Promise<Scope | undefined> {
  if (commit !== undefined) {
    const { commitScope } = await import("./committed.ts");
    return commitScope(commit, { cwd, env });
  }
  const folder = await findProjectFolder(cwd);
  return folder === undefined ? undefined : folderScope("project", folder);
}

/** The project file in force, found as Roles are. Throws `invalid_file`. */
export async function readProjectFile(place: ProjectPlace): Promise<ProjectFile | undefined> {
  const scope = await scopeAt(place);
  const [file, twin] = await scope?.projectFiles() ?? [];
  if (!scope || !file) return undefined;
  if (twin) {
    throw invalidFile({ path: twin.path, message: `${file.path} is there too: keep one of them` });
  }
  const keys = parseProjectFile(await file.read(), file.path);
  return { path: file.path, folder: await scope.owner(), keys };
}

/** Whether there is a project file, sound or not. */
export async function hasProjectFile(place: ProjectPlace): Promise<boolean> {
  const files = await (await scopeAt(place))?.projectFiles() ?? [];
  return files.length > 0;
}
