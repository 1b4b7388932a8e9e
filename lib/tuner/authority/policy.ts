// The policy document: what is valid, how a patch merges, and what changed.
import { Buffer } from "node:buffer";
import { clip, oneLine } from "../../base/text/escape.ts";
import { deeperThan, isObject, type JsonObject, sameJson } from "../../base/json.ts";
import { own } from "../policy/policy_diff.ts";
import { Rejection } from "./rejection.ts";
import * as s from "./shape.ts";
import { type Stage, STAGES } from "../policy/stages.ts";

const MAX_BYTES = 1024 * 1024;
const MAX_LEVELS = 32;
const MAX_QUESTIONS = 3;

const texts = s.listOf(s.anyText);
const note = s.orElse(s.anyText, "");
const level = s.oneOf("high", "medium", "low");

const lines: s.Shape<string> = (value, path, complain) =>
  Array.isArray(value)
    ? texts(value, path, complain).map((line) => typeof line === "string" ? line : "").join("\n")
    : s.anyText(value, path, complain);

const stageGoal = s.group({
  description: note,
  primaryGoal: s.anyText,
  successCriteria: texts,
  ctaStrategy: lines,
  disallowedActions: s.orElse(texts, []),
});

// A patch cannot delete a key. So every optional setting is filled in, and any patch that changes
// one has an inverse.
const policyShape = s.group({
  persona: s.group({
    tone: s.anyText,
    warmth: s.anyText,
    humor: s.anyText,
    length: s.oneOf("short", "medium", "long"),
    questionStyle: s.anyText,
    empathyStrategy: s.anyText,
    addressStyle: s.anyText,
    professionalIdentity: s.anyText,
    companyBackground: s.anyText,
  }),
  stageGoals: s.group(
    Object.fromEntries(STAGES.map((stage) => [stage, stageGoal])) as Record<
      Stage,
      typeof stageGoal
    >,
  ),
  industryVoices: s.mapOf(s.group({
    name: s.anyText,
    industryBackground: s.anyText,
    jargon: texts,
    styleKeywords: texts,
    tabooPhrases: texts,
    guidance: texts,
  })),
  defaultIndustryVoiceId: s.filledText,
  hardConstraints: s.group({
    rules: s.listOf(s.group({ id: s.filledText, rule: s.filledText, severity: level }), {
      filled: true,
    }),
  }),
  factGate: s.group({
    mode: s.oneOf("strict", "balanced", "open"),
    verifiableClaimTypes: texts,
    fallbackBehavior: s.oneOf("generic_answer", "ask_followup", "handoff"),
    forbiddenWhenMissingFacts: texts,
  }),
  qualificationPolicy: s.orElse(
    s.group({
      age: s.orElse(
        s.group({
          enabled: s.orElse(s.flag, true),
          revealRange: s.orElse(s.flag, false),
          allowRedirect: s.orElse(s.flag, true),
          failStrategy: note,
          unknownStrategy: note,
          passStrategy: note,
          redirectPriority: s.orElse(level, "medium"),
        }),
        {},
      ),
    }),
    {},
  ),
  outputGuards: s.orElse(
    s.group({
      maxQuestionsByMode: s.orElse(
        s.group({
          minimal: s.orElse(s.count(MAX_QUESTIONS), 1),
          focused: s.orElse(s.count(MAX_QUESTIONS), 2),
        }),
        {},
      ),
      blockedAuditPhrases: s.orElse(texts, []),
      blockFirstTurnSpecificFacts: s.orElse(s.flag, true),
    }),
    {},
  ),
});

export type Policy = s.Shaped<typeof policyShape>;
export type Voice = Policy["industryVoices"][string];

/** One changed setting. `before` is null for one that is new. */
export interface Change {
  path: string;
  before: unknown;
  after: unknown;
}

function checkSize(value: JsonObject): void {
  if (deeperThan(value, MAX_LEVELS) || Buffer.byteLength(JSON.stringify(value)) > MAX_BYTES) {
    throw new Rejection(400, (t) => t.tooLarge);
  }
}

function merge(base: unknown, patch: unknown): unknown {
  if (!isObject(base) || !isObject(patch)) return patch;
  const changed = Object.entries(patch).map(([key, value]) => [key, merge(own(base, key), value)]);
  return Object.fromEntries([...Object.entries(base), ...changed]);
}

/** A whole policy, checked and with defaults filled in. Throws a 400. */
export function validPolicy(given: JsonObject): Policy {
  checkSize(given);
  const goals = given.stageGoals;
  const whole = isObject(goals)
    ? { ...given, stageGoals: { private_channel: goals.trust_building, ...goals } }
    : given;
  const policy = s.checked(policyShape, whole);
  if (Object.hasOwn(policy.industryVoices, policy.defaultIndustryVoiceId)) return policy;
  throw new Rejection(400, (t) => t.noVoice(clip(oneLine(policy.defaultIndustryVoiceId), 60)));
}

/** Objects merge; arrays, scalars and null replace. Throws a 400 unless the whole is valid. */
export function patched(base: Policy, patch: JsonObject): Policy {
  checkSize(patch);
  return validPolicy(merge(base, patch) as JsonObject);
}

/** Every setting that differs. A list counts as one setting. */
export function changes(before: unknown, after: unknown, path = ""): Change[] {
  if (!isObject(after)) {
    return sameJson(before, after) ? [] : [{ path, before: before ?? null, after }];
  }
  return Object.entries(after).flatMap(([key, value]) =>
    changes(own(before, key), value, path ? `${path}.${key}` : key)
  );
}

/** The voice that `wanted` names, else the policy's default one. */
export function voiceOf(policy: Policy, wanted?: string): Voice {
  const known = wanted !== undefined && Object.hasOwn(policy.industryVoices, wanted);
  return policy.industryVoices[known ? wanted : policy.defaultIndustryVoiceId]!;
}
