// Flags over the project file: the one place where the two meet.
import { CountersignError } from "../../base/errors.ts";
import { globMatcher } from "../../base/user_files/globs.ts";
import {
  hasProjectFile,
  NONE,
  type PathEntry,
  type ProjectFile,
  type ProjectKeys,
  type ProjectPlace,
  readProjectFile,
} from "./project_file.ts";

/** The flags that stand for keys of the project file. Undefined means that a flag was not given. */
export type SettingFlags = Omit<ProjectKeys, "paths" | "signals" | "no_copy" | "mutation_seconds">;

/** What is in force. Null means none, or the command's own default. It is plain JSON. */
export interface Settings {
  /** The folder that holds `.agents`, from the git root. Null when there is no project file. */
  folder: string | null;
  verify: string | null;
  /** Where `verify` runs, from the git root. Null for a flag's command, which runs where it is typed. */
  verify_folder: string | null;
  setup: string | null;
  profile: string | null;
  rules: NonNullable<ProjectKeys["rules"]> | null;
  signals: NonNullable<ProjectKeys["signals"]>;
  /** Patterns, from `folder`. */
  tests: string[];
  test_report: string | null;
  /** False to run old code in an unconfined copy. */
  sandbox: boolean;
  /** Patterns, from `folder`, for the ignored paths that a copy leaves out. */
  no_copy: string[];
  require_tests: boolean;
  mutate: boolean;
  mutation_seconds: number;
  worker: NonNullable<ProjectKeys["worker"]> | null;
  observer: NonNullable<ProjectKeys["observer"]> | null;
  model: string | null;
  /** Each entry is complete: flags and the project's own keys are already applied. */
  paths: { match: string[]; verify: string | null; profile: string | null }[];
}

/** What one change must go through. Either list may be empty. */
export interface Duties {
  verify: string[];
  profiles: string[];
}

/** Lays the flags over the project file. A flag wins, also over the entries of `paths`. */
export function resolveSettings(file: ProjectFile | undefined, flags: SettingFlags): Settings {
  const keys = file?.keys ?? {};
  function named(key: "verify" | "setup" | "profile", entry?: PathEntry): string | null {
    const ofEntry = key === "setup" ? undefined : entry?.[key];
    const value = flags[key] ?? ofEntry ?? keys[key];
    // With no project file there is nothing to turn off, so "none" is an ordinary name.
    const isOff = !value?.trim() || (file !== undefined && value === NONE);
    return isOff ? null : value!;
  }
  return {
    folder: file?.folder ?? null,
    verify: named("verify"),
    verify_folder: flags.verify === undefined ? file?.folder ?? null : null,
    setup: named("setup"),
    profile: named("profile"),
    rules: flags.rules ?? keys.rules ?? null,
    signals: keys.signals ?? {},
    tests: flags.tests ?? keys.tests ?? [],
    test_report: flags.test_report ?? keys.test_report ?? null,
    sandbox: flags.sandbox ?? keys.sandbox ?? true,
    no_copy: keys.no_copy ?? [],
    require_tests: flags.require_tests ?? keys.require_tests ?? false,
    mutate: flags.mutate ?? keys.mutate ?? false,
    mutation_seconds: keys.mutation_seconds ?? 60,
    worker: flags.worker ?? keys.worker ?? null,
    observer: flags.observer ?? keys.observer ?? null,
    model: flags.model ?? keys.model ?? null,
    paths: (keys.paths ?? []).map((entry) => ({
      match: entry.match,
      verify: named("verify", entry),
      profile: named("profile", entry),
    })),
  };
}

type AgentKeys = Partial<Pick<Settings, "worker" | "observer" | "model">>;

/** The agent that runs a project's Roles when no flag or host names one. */
export function usualObserver({ observer, worker }: AgentKeys): string | undefined {
  return observer ?? worker ?? undefined;
}

/** The project's `model`, unless it is spelled for another agent than `observer`. */
export function modelFor(observer: string | undefined, keys: AgentKeys): string | undefined {
  const spelledFor = usualObserver(keys);
  const fits = spelledFor === undefined || spelledFor === observer?.trim().toLowerCase();
  return fits ? keys.model ?? undefined : undefined;
}

/** Tells whether a path from the git root fits patterns of the project file. */
function projectMatcher(
  { folder }: Pick<Settings, "folder">,
  patterns: readonly string[],
): (path: string) => boolean {
  const prefix = folder ? `${folder}/` : "";
  const fits = globMatcher(patterns);
  return (path) => path.startsWith(prefix) && fits(path.slice(prefix.length));
}

/**
 * The verify commands and Profiles for a change: each file takes the first entry that fits it.
 * Give both names of a renamed file. With no file at all, the project's own keys apply.
 */
export function dutiesFor(settings: Settings, changedPaths: readonly string[]): Duties {
  const matchers = settings.paths.map(({ match }) => projectMatcher(settings, match));
  const entryFor = (path: string) =>
    settings.paths[matchers.findIndex((fits) => fits(path))] ?? settings;
  const touched = new Set(changedPaths.length > 0 ? changedPaths.map(entryFor) : [settings]);
  const inFileOrder = [settings, ...settings.paths].filter((entry) => touched.has(entry));
  return {
    verify: [...new Set(inFileOrder.flatMap(({ verify }) => verify ?? []))],
    profiles: [...new Set(inFileOrder.flatMap(({ profile }) => profile ?? []))],
  };
}

/** Whether the settings would run a command or a Role that `without` does not. */
function checksMore(settings: Settings, without: Settings): boolean {
  return [settings, ...settings.paths].some(({ verify, profile }) =>
    (verify !== null && verify !== without.verify) ||
    (profile !== null && profile !== without.profile)
  );
}

/**
 * The settings of a review, from its base commit, so that a change cannot relax its own review.
 * A file that the base lacks is not in force, and `notice` says so.
 * If it is uncommitted and names checks that no flag does, this throws `uncommitted_definition`:
 * going on would look like the review that the user set up, and be a weaker one.
 */
export async function reviewSettings(
  place: ProjectPlace & { commit: string },
  flags: SettingFlags,
): Promise<{ settings: Settings; notice?: string }> {
  const committed = await readProjectFile(place);
  const settings = resolveSettings(committed, flags);
  const workTree = { ...place, commit: undefined };
  if (committed || !await hasProjectFile(workTree)) return { settings };

  const file = (await readProjectFile(workTree))!;
  const notInForce = `${file.path} is not in force, because a review reads it from its base`;
  if (await hasProjectFile({ ...place, commit: "HEAD" })) {
    return { settings, notice: `${notInForce}: it applies once this change is merged` };
  }
  const message = `${notInForce}: commit it first`;
  if (!checksMore(resolveSettings(file, flags), settings)) return { settings, notice: message };
  throw new CountersignError("invalid", "uncommitted_definition", message, { path: file.path });
}
