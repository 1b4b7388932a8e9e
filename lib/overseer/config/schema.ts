// The keys of a Role file and of a Profile file, with their defaults.
import { basename, extname } from "node:path";
import { clip } from "../../base/text/escape.ts";
import {
  choice,
  fields,
  flag,
  names,
  number,
  readFields,
  text,
} from "../../base/user_files/fields.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { extract, parse, type YamlFile } from "../../base/user_files/yaml.ts";
import type * as z from "../../base/zod.ts";
import {
  type Profile,
  type Role,
  ROLE_TOOLS,
  type Source,
  THINKING_LEVELS,
  type ThinkingLevel,
} from "./snapshot.ts";

/** A Role as its file has it. Null stands for "as the Profile says". */
export type RoleDefinition = Omit<Role, "source" | "thinking_level" | "timeout_seconds"> & {
  thinking_level: ThinkingLevel | null;
  timeout_seconds: number | null;
};

/** A Profile as its file has it, and where in the file each key stands. */
export interface ProfileDefinition extends Omit<Profile, "source"> {
  lineOf: YamlFile["lineOf"];
}

type Defaults = Pick<
  Profile,
  "default_model" | "default_thinking_level" | "default_timeout_seconds"
>;

const DEFAULTS: Defaults = {
  default_model: null,
  default_thinking_level: "low",
  default_timeout_seconds: 90,
};

/** Whether a text may be the id of a Role or a Profile. */
export function isId(text: string): boolean {
  // As a key of the snapshot's `roles`, "__proto__" would be lost by many readers.
  return /^[a-z0-9_-]{1,100}$/.test(text) && text !== "__proto__";
}

/** Whether a text has the form `provider/model`. */
export function isModel(text: string): boolean {
  return /^\w[^\s/\p{C}]*\/[^\s\p{C}]+$/u.test(text);
}

/** A file's name without its folder and extension. */
export function stemOf(path: string): string {
  return basename(path, extname(path));
}

function matching(test: (text: string) => boolean, wanted: string): z.ZodType<string> {
  return text().refine((value) => value === "" || test(value), {
    error: ({ input }) => `must be ${wanted}, not "${clip(String(input), 60)}"`,
  });
}

/** What {@link isId} accepts, in words. */
export const ID_FORM = 'lower-case letters, digits, "_" and "-" (at most 100)';

/** The `id` key, which may be left out where the file's name will do. */
function ownId(stem: string): z.ZodType<string> {
  const id = matching(isId, ID_FORM);
  if (isId(stem)) return id.default(stem);
  const error = `is missing, and the file's name will not do: give an id of ${ID_FORM}`;
  return id.optional().refine((value) => value !== undefined, error).transform(String);
}

const roleIds = (): z.ZodType<string[]> => names(matching(isId, `an id of ${ID_FORM}`)).default([]);
const model = (): z.ZodType<string | null> =>
  matching(isModel, '"provider/model", as "pi --list-models" shows them').nullable().default(null);
const seconds = (): z.ZodType<number> => number({ min: 0.01, max: 86_400 });
const chance = (): z.ZodType<number> => number({ min: 0, max: 1 });
const count = (min = 0): z.ZodType<number> => number({ min, max: 1_000_000, whole: true });
const prose = (): z.ZodType<string> => text({ blank: true }).default("");

/**
 * Reads the text of one Role file, which errors name as `path`. With no `id` key, its id is `stem`.
 * Throws `invalid_file`.
 */
export function parseRole(source: string, path: string, stem = stemOf(path)): RoleDefinition {
  const file = extract(source, path);
  const instructions = file.body.trim();
  const line = source.trimEnd().split("\n").length;
  const message = "the Role has no instructions: write its duty below the front matter";
  const { may_clear, may_test, ...keys } = readFields(
    file,
    fields({
      id: ownId(stem),
      name: prose(),
      description: prose(),
      enabled: flag().default(true),
      activation_probability: chance().default(0.3),
      run_with_model: model(),
      thinking_level: choice(THINKING_LEVELS).nullable().default(null),
      timeout_seconds: seconds().nullable().default(null),
      cooldown_checkpoints: count().default(3),
      max_runs_per_attempt: count().default(2),
      max_tool_calls: count().default(30),
      tools: names(choice(ROLE_TOOLS)).default([...ROLE_TOOLS]),
      may_clear: flag().default(false),
      may_test: flag().default(false),
    }),
    instructions ? [] : [{ path, line, message }],
  );
  const tools = ROLE_TOOLS.filter((tool) => keys.tools.includes(tool));
  const powers = { ...may_clear && { may_clear }, ...may_test && { may_test } };
  return { ...keys, name: keys.name || keys.id, tools, ...powers, instructions };
}

/** Reads the text of one Profile file, without looking up its Roles. Throws `invalid_file`. */
export function parseProfile(source: string, path: string): ProfileDefinition {
  const file = parse(source, path);
  if (file.attrs === null) {
    const message = 'the Profile is empty: give it "roles" or a "terminal_review"';
    throw invalidFile({ path, line: 1, message });
  }
  const keys = readFields(
    file,
    fields({
      id: ownId(stemOf(path)),
      description: prose(),
      default_model: model(),
      default_thinking_level: choice(THINKING_LEVELS).default(DEFAULTS.default_thinking_level),
      default_timeout_seconds: seconds().default(DEFAULTS.default_timeout_seconds),
      max_cost_usd: number({ min: 0 }).nullable().default(null),
      roles: roleIds(),
      scheduling: fields({
        checkpoint_probability: chance().default(0.5),
        max_parallel: count(1).default(1),
        max_total_runs_per_attempt: count().default(5),
        random_seed: number({ min: 0, max: 2 ** 32 - 1, whole: true }).nullable().default(null),
        wake_on_signals: flag().default(false),
      }),
      terminal_review: fields({
        enabled: flag().default(false),
        roles: roleIds(),
        timeout_seconds: seconds().nullable().default(null),
        max_revision_cycles: count().default(1),
      }).refine(({ enabled, roles }) => !enabled || roles.length > 0, {
        path: ["roles"],
        error: "must name at least one Role when the review is enabled",
      }),
    }),
  );
  const review = keys.terminal_review;
  return {
    ...keys,
    terminal_review: {
      ...review,
      timeout_seconds: review.timeout_seconds ?? keys.default_timeout_seconds,
    },
    lineOf: file.lineOf,
  };
}

/** A Role ready to run: under a Profile's defaults, or under those of a Profile that sets none. */
export function completeRole(
  { id, ...role }: RoleDefinition,
  source: Source,
  profile: Defaults = DEFAULTS,
): Role {
  return {
    id,
    source,
    ...role,
    run_with_model: role.run_with_model ?? profile.default_model,
    thinking_level: role.thinking_level ?? profile.default_thinking_level,
    timeout_seconds: role.timeout_seconds ?? profile.default_timeout_seconds,
  };
}

/** A Profile as a snapshot holds it. A Role that is listed twice counts once. */
export function completeProfile(
  { id, lineOf: _, ...profile }: ProfileDefinition,
  source: Source,
): Profile {
  const review = profile.terminal_review;
  return {
    id,
    source,
    ...profile,
    roles: [...new Set(profile.roles)],
    terminal_review: { ...review, roles: [...new Set(review.roles)] },
  };
}
