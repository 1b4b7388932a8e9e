import { type JsonObject, listOf, objectOf } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import type { DiffRow } from "../ras/inputs.ts";
import { leavesOf, merged, own, patchOf, valueAt } from "./policy_diff.ts";

/** A way in which a change takes protection away. The locales name each cause. */
export interface Risk {
  path: string;
  cause: string;
}

/** The schema of stored risks. */
export function risksSchema(): z.ZodType<Risk[]> {
  return z.array(z.object({ path: z.string(), cause: z.string() }));
}

type Cause = keyof Catalogue["change"]["risks"];

const SEVERITIES = ["low", "medium", "high"];
const MODES = ["open", "balanced", "strict"];

/** A patch is anybody's JSON, and `String` throws on an object that has a key named toString. */
function textOf(value: unknown): string {
  return typeof value === "object" ? "" : String(value);
}

function rank(order: readonly string[], value: unknown): number {
  return order.indexOf(textOf(value));
}

type Check = (before: unknown, after: unknown) => Cause | undefined;

function rules(before: unknown, after: unknown): Cause | undefined {
  const now = listOf(after);
  if (now.length < 2) return now.length === 0 ? "emptied" : "oneRule";
  const severityOf = (rule: unknown): number => rank(SEVERITIES, own(rule, "severity"));
  const gravest = new Map<unknown, number>();
  for (const rule of now) {
    const wording = own(rule, "rule");
    gravest.set(wording, Math.max(severityOf(rule), gravest.get(wording) ?? -1));
  }
  const kept = listOf(before)
    .every((old) => (gravest.get(own(old, "rule")) ?? -Infinity) >= severityOf(old));
  return kept ? undefined : "rulesWeakened";
}

function mode(before: unknown, after: unknown): Cause | undefined {
  if (after === "open") return "factGateOpen";
  return rank(MODES, after) < rank(MODES, before) ? "loosened" : undefined;
}

function guardList(before: unknown, after: unknown): Cause | undefined {
  const now = new Set(listOf(after));
  if (now.size === 0) return "emptied";
  return listOf(before).every((item) => now.has(item)) ? undefined : "shortened";
}

function raised(before: unknown, after: unknown): Cause | undefined {
  return Number(textOf(after)) > Number(textOf(before)) ? "loosened" : undefined;
}

function switchedOff(before: unknown, after: unknown): Cause | undefined {
  return after !== true && before !== false ? "loosened" : undefined;
}

/** The settings that protect, gravest first. `*` stands for any key. */
const GUARDS: [string, Check][] = [
  ["hardConstraints.rules", rules],
  ["factGate.mode", mode],
  ["factGate.verifiableClaimTypes", guardList],
  ["factGate.forbiddenWhenMissingFacts", guardList],
  ["stageGoals.*.disallowedActions", guardList],
  ["industryVoices.*.tabooPhrases", guardList],
  ["outputGuards.blockedAuditPhrases", guardList],
  ["outputGuards.blockFirstTurnSpecificFacts", switchedOff],
  ["outputGuards.maxQuestionsByMode.*", raised],
];

/** The places in `patch` that fit `pattern`. A null above a guard replaces it too. */
function places(patch: unknown, [head, ...rest]: string[]): string[][] {
  if (head === undefined || patch === null) return [[head ?? [], rest].flat()];
  const keys = Object.keys(objectOf(patch)).filter((key) => head === "*" || key === head);
  return keys.flatMap((key) => places(own(patch, key), rest).map((inner) => [key, ...inner]));
}

/** Another default voice drops whatever only the old one forbade. */
function voiceRisks(patch: JsonObject, base: JsonObject): Risk[] {
  const path = "defaultIndustryVoiceId";
  if ((patch[path] ?? base[path]) === base[path]) return [];
  const bannedIn = (policy: JsonObject): unknown[] =>
    listOf(valueAt(policy, ["industryVoices", textOf(policy[path]), "tabooPhrases"]));
  const stillBanned = new Set(bannedIn(merged(base, patch)));
  return bannedIn(base).every((phrase) => stillBanned.has(phrase))
    ? []
    : [{ path, cause: "shortened" }];
}

/** Every way in which `patch` weakens `base`, gravest first. */
export function risksOf(patch: JsonObject, base: JsonObject): Risk[] {
  const risks = GUARDS.flatMap(([pattern, check]) =>
    places(patch, pattern.split(".")).flatMap((keys) => {
      const cause = keys.includes("*")
        ? undefined
        : check(valueAt(base, keys), valueAt(patch, keys));
      return cause ? [{ path: keys.join("."), cause }] : [];
    })
  );
  return [...risks, ...voiceRisks(patch, base)];
}

/** Whether a patch touches any setting that protects. */
export function mayWeaken(patch: JsonObject): boolean {
  return "defaultIndustryVoiceId" in patch ||
    GUARDS.some(([pattern]) => places(patch, pattern.split(".")).length > 0);
}

/** A change as a proposal, a history entry or a replay keeps it. */
export interface RecordedChange {
  tool?: string;
  risks?: Risk[];
  patch?: JsonObject;
  diff?: readonly DiffRow[];
}

/** The risks that every screen and file shows. For a record that keeps none, they are worked out. */
export function risksOfRecord({ tool, risks, patch, diff }: RecordedChange): Risk[] {
  if (tool === "reset_policy") return [{ path: "", cause: "reset" }];
  if (risks) return risks;
  if (!diff) return risksOf(patch ?? {}, {});
  const before = new Map(diff.map((row) => [row.path, row.before]));
  const changed = patch
    ? leavesOf(patch).filter(({ keys }) => before.has(keys.join(".")))
    : diff.map(({ path, after }) => ({ keys: path.split("."), value: after }));
  const base = changed.map(({ keys }) => ({ keys, value: before.get(keys.join(".")) }));
  return risksOf(patchOf(changed), patchOf(base));
}
