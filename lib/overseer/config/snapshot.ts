// The frozen form of a Profile and its Roles. Reading one back loads no YAML.
import { digestOf } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import { isObject, parseJson } from "../../base/json.ts";
import * as z from "../../base/zod.ts";

/** Where a definition was found: in the project's `.agents/overseers`, or in the user's home. */
export type Source = "project" | "global";

/** A tool that an Observer may be given. None of them changes anything. */
export type RoleTool = "read" | "grep" | "find" | "ls";

/** How much a model reasons before it answers. */
export type ThinkingLevel = "off" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";

/** Every {@link RoleTool}, in the order in which a snapshot lists them. */
export const ROLE_TOOLS: readonly RoleTool[] = ["read", "grep", "find", "ls"];

/** Every {@link ThinkingLevel}, from least to most. */
export const THINKING_LEVELS: readonly ThinkingLevel[] = [
  "off",
  "minimal",
  "low",
  "medium",
  "high",
  "xhigh",
  "max",
];

/** A lasting duty of review, with its Profile's defaults filled in. */
export interface Role {
  /** Lower-case letters, digits, `_` and `-`. */
  id: string;
  /** Where its file was found. */
  source: Source;
  /** The name shown to people. */
  name: string;
  /** What it is for; may be empty. */
  description: string;
  /** Whether a Profile may refer to it; so always true in a snapshot. */
  enabled: boolean;
  /** Its own chance at an ordinary checkpoint, from 0 to 1. */
  activation_probability: number;
  /** `provider/model`: its own, else the Profile's. Null stands for the Worker's model. */
  run_with_model: string | null;
  /** Its own level, else the Profile's. */
  thinking_level: ThinkingLevel;
  /** The time for one ordinary review: its own, else the Profile's. */
  timeout_seconds: number;
  /** How many checkpoints go by after an ordinary activation before its next. */
  cooldown_checkpoints: number;
  /** The most ordinary activations that it gets in one attempt. */
  max_runs_per_attempt: number;
  /** The most tool calls that one of its Observers may make. */
  max_tool_calls: number;
  /** The tools that its Observers have; may be empty. */
  tools: RoleTool[];
  /** Set if it may clear a signal by quoting the task. Absent otherwise, so digests stay stable. */
  may_clear?: true;
  /** Set if a finding of its may come with a test, which is run in the sandbox. */
  may_test?: true;
  /** The Markdown body of its file. */
  instructions: string;
}

/** Roles combined with a budget. */
export interface Profile {
  /** The value of `--oversee` and `--profile`. */
  id: string;
  /** Where its file was found. */
  source: Source;
  /** What it is for; may be empty. */
  description: string;
  /** `provider/model` for Roles that name none. Null stands for the Worker's model. */
  default_model: string | null;
  /** The level for Roles that name none. */
  default_thinking_level: ThinkingLevel;
  /** The time-out for Roles, and for a terminal review, that name none. */
  default_timeout_seconds: number;
  /** The most that Observers may cost in one attempt, in US dollars. Null sets no cap. */
  max_cost_usd: number | null;
  /** The ids of the ordinary Roles; may be empty. */
  roles: string[];
  /** When the ordinary Roles wake. */
  scheduling: {
    /** The chance that a checkpoint leads to scheduling, from 0 to 1. */
    checkpoint_probability: number;
    /** The most ordinary Observers at once. */
    max_parallel: number;
    /** The most ordinary activations in one attempt. */
    max_total_runs_per_attempt: number;
    /** A 32-bit unsigned integer that repeats the schedule. With null one is chosen at random. */
    random_seed: number | null;
    /** Whether a new signal wakes the ordinary Roles without a draw, within the budgets. */
    wake_on_signals: boolean;
  };
  /** The review before a task may complete. */
  terminal_review: {
    /** Whether there is one. When false the other members have no effect. */
    enabled: boolean;
    /** The ids of the Roles that must each report in every cycle; not empty when enabled. */
    roles: string[];
    /** The time for one whole cycle. */
    timeout_seconds: number;
    /** How many rounds of revision the Worker is allowed. */
    max_revision_cycles: number;
  };
}

/** A Profile and its Roles, frozen. It holds no path or time, so it is the same on every machine. */
export interface Snapshot {
  /** The version of this format. */
  schema_version: 1;
  /** SHA-256, in hex, of all the other members. */
  digest: string;
  /** The Profile. */
  profile: Profile;
  /** Every Role that the Profile refers to, by id. */
  roles: Record<string, Role>;
}

/** The ids of a Profile's ordinary Roles and then its terminal ones, each once. */
export function roleIdsOf(profile: Pick<Profile, "roles" | "terminal_review">): string[] {
  return [...new Set([...profile.roles, ...profile.terminal_review.roles])];
}

/** Freezes a Profile with the Roles that it refers to. */
export function freezeSnapshot(profile: Profile, roles: readonly Role[]): Snapshot {
  const content = { profile, roles: Object.fromEntries(roles.map((role) => [role.id, role])) };
  return { schema_version: 1, digest: digestOf({ schema_version: 1, ...content }), ...content };
}

function snapshotShape(): z.ZodType<Snapshot> {
  const common = { id: z.string(), source: z.enum(["project", "global"]), description: z.string() };
  const [count, chance] = [z.int().min(0), z.number().min(0).max(1)];
  const [seconds, level] = [z.number().positive(), z.enum(THINKING_LEVELS)];
  const role = z.object({
    ...common,
    name: z.string(),
    enabled: z.boolean(),
    activation_probability: chance,
    run_with_model: z.string().nullable(),
    thinking_level: level,
    timeout_seconds: seconds,
    cooldown_checkpoints: count,
    max_runs_per_attempt: count,
    max_tool_calls: count,
    tools: z.array(z.enum(ROLE_TOOLS)),
    may_clear: z.literal(true).optional(),
    may_test: z.literal(true).optional(),
    instructions: z.string(),
  });
  const profile = z.object({
    ...common,
    default_model: z.string().nullable(),
    default_thinking_level: level,
    default_timeout_seconds: seconds,
    max_cost_usd: z.number().min(0).nullable(),
    roles: z.array(z.string()),
    scheduling: z.object({
      checkpoint_probability: chance,
      max_parallel: count,
      max_total_runs_per_attempt: count,
      random_seed: count.nullable(),
      wake_on_signals: z.boolean(),
    }),
    terminal_review: z.object({
      enabled: z.boolean(),
      roles: z.array(z.string()),
      timeout_seconds: seconds,
      max_revision_cycles: count,
    }),
  });
  const roles = z.record(z.string(), role);
  return z.object({ schema_version: z.literal(1), digest: z.string(), profile, roles });
}

function faultOf(value: unknown): string | undefined {
  if (!isObject(value)) return "it is not a JSON object";
  if (typeof value.schema_version === "number" && value.schema_version > 1) {
    return `its format is version ${value.schema_version}, which needs a newer Countersign`;
  }
  const shape = snapshotShape().safeParse(value);
  if (!shape.success) return `"${shape.error.issues[0]?.path.join(".")}" is missing or wrong`;
  const { digest, ...content } = value;
  if (digest !== digestOf(content)) return "it was changed after it was frozen";
  const { profile, roles } = shape.data;
  const absent = roleIdsOf(profile).find((id) => roles[id]?.id !== id);
  if (absent !== undefined) return `it lacks the Role "${absent}"`;
  const { enabled, roles: terminal } = profile.terminal_review;
  return enabled && terminal.length === 0 ? "its terminal review has no Role" : undefined;
}

/** Reads a stored snapshot back, checking its shape and its digest. Throws `invalid_snapshot`. */
export function parseSnapshot(text: string): Snapshot {
  const value = parseJson(text);
  const fault = faultOf(value);
  if (fault === undefined) return value as Snapshot;
  throw new CountersignError("invalid", "invalid_snapshot", `the snapshot is unusable: ${fault}`);
}
