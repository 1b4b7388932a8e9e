import { type Env, setting } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { clip } from "../../base/text/escape.ts";
import { isObject, parseJson } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import { MAX_TTL_MS } from "../../gate/approvals.ts";
import { catalogueFor } from "../locales/catalogue.ts";

/** Every variable that the tuner reads. `references/env.yaml` declares the same ones. */
export const VARIABLES = [
  "REPLY_AUTHORITY_URL",
  "REPLY_AUTHORITY_BEARER_TOKEN",
  "REPLY_AUTHORITY_TIMEOUT_MS",
  "REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS",
  "REPLY_POLICY_TUNER_POLICY_JSON",
  "REPLY_POLICY_TUNER_EVALUATE_GATE_DIR",
  "REPLY_POLICY_TUNER_APPROVAL_DIR",
  "REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME",
  "REPLY_POLICY_TUNER_BINDING_CACHE_TTL_MS",
  "REPLY_POLICY_TUNER_LOCALE",
  "COUNTERSIGN_HOME",
  "COUNTERSIGN_STORE",
  "COUNTERSIGN_MODEL_URL",
  "COUNTERSIGN_MODEL",
  "COUNTERSIGN_MODEL_KEY",
  "COUNTERSIGN_OBSERVER",
  "COUNTERSIGN_PI",
  "AGENT_OVERSEERS_HOME",
] as const;

/** A timer set beyond this fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

const ttl = z.int().min(1).max(MAX_TTL_MS);
const rulesSchema = z.object({
  approvalTtlMs: ttl.default(300_000),
  evaluateGateTtlMs: ttl.default(900_000),
  tools: z.record(z.string(), z.object({ policy: z.enum(["log", "confirm", "deny"]) })).default({}),
  gateMode: z.enum(["strict", "incremental"]).default("strict"),
  approval: z.enum(["token", "operator"]).default("token"),
  replaySavedCases: z.boolean().default(false),
  overseeProfile: z.string().trim().min(1).optional(),
});

/** The keys of the policy JSON. */
export const RULE_KEYS: readonly string[] = Object.keys(rulesSchema.shape);

/** The policy JSON, with its defaults. */
export type Rules = z.output<typeof rulesSchema>;

/** What the environment says, read once. */
export interface Settings {
  rules: Rules;
  /** Keys of the policy JSON that mean nothing. They are ignored, and diagnostics name them. */
  unknownRules: string[];
  /** Whether the authority is the embedded one. */
  local: boolean;
  timeoutMs: number;
  evaluateTimeoutMs: number;
  bindingCacheTtlMs: number;
  recruiter: string | undefined;
}

function milliseconds(env: Env, name: string, least: number, otherwise: number): number {
  const text = setting(env, name) ?? "";
  return /^\d+$/.test(text) && +text >= least ? Math.min(+text, MAX_TIMER_MS) : otherwise;
}

/** Throws `configuration_error` for a bad policy JSON: a rule that is misread must stop everything. */
export function readSettings(env: Env): Settings {
  const variable = "REPLY_POLICY_TUNER_POLICY_JSON";
  const given = parseJson(env[variable] ?? "{}");
  const rules = rulesSchema.safeParse(given);
  if (!rules.success || !isObject(given)) {
    const cause = given === undefined
      ? "not JSON"
      : rules.error?.issues.map(({ path, message }) => [...path, message].join(": ")).join("; ");
    const message = catalogueFor(env).errors.badVariable(variable, clip(cause ?? "", 500));
    throw new CountersignError("failed", "configuration_error", message, { variable });
  }
  return {
    rules: rules.data,
    unknownRules: Object.keys(given).filter((key) => !RULE_KEYS.includes(key)),
    local: setting(env, "REPLY_AUTHORITY_URL")?.toLowerCase() === "local",
    timeoutMs: milliseconds(env, "REPLY_AUTHORITY_TIMEOUT_MS", 1, 30_000),
    evaluateTimeoutMs: milliseconds(env, "REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS", 1, 60_000),
    bindingCacheTtlMs: milliseconds(env, "REPLY_POLICY_TUNER_BINDING_CACHE_TTL_MS", 0, 60_000),
    recruiter: setting(env, "REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME"),
  };
}
