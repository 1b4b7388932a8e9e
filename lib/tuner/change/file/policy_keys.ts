// The settings of a policy: where each stands, what it holds, and the names it may be typed under.
import { wordFor } from "../../locales/catalogue.ts";
import { enTerms } from "../../locales/en/terms.ts";
import { STAGES } from "../../policy/stages.ts";
import { zhTerms } from "../../locales/zh/terms.ts";

/** What a setting holds. `phrases` are short, `texts` are sentences, and an array lists choices. */
export type SettingKind =
  | "text"
  | "flag"
  | "count"
  | "texts"
  | "phrases"
  | "claimTypes"
  | "rules"
  | readonly string[];

/** Stands in a path for any voice's id, and in a change for the tenant's default voice. */
export const ANY_VOICE = "*";

/** A rule's severities, and the priorities. */
export const LEVELS = ["high", "medium", "low"];

function under(group: string, settings: Record<string, SettingKind>): [string, SettingKind][] {
  return Object.entries(settings).map(([key, kind]) => [`${group}.${key}`, kind]);
}

/** Every setting that the service is known to have, by its dotted path. */
export const POLICY_KEYS: ReadonlyMap<string, SettingKind> = new Map([
  ...under("persona", {
    tone: "text",
    warmth: "text",
    humor: "text",
    length: ["short", "medium", "long"],
    questionStyle: "text",
    empathyStrategy: "text",
    addressStyle: "text",
    professionalIdentity: "text",
    companyBackground: "text",
  }),
  ...STAGES.flatMap((stage) =>
    under(`stageGoals.${stage}`, {
      description: "text",
      primaryGoal: "text",
      successCriteria: "texts",
      ctaStrategy: "text",
      disallowedActions: "texts",
    })
  ),
  ...under(`industryVoices.${ANY_VOICE}`, {
    name: "text",
    industryBackground: "text",
    jargon: "phrases",
    styleKeywords: "phrases",
    tabooPhrases: "phrases",
    guidance: "texts",
  }),
  ["defaultIndustryVoiceId", "text"],
  ["hardConstraints.rules", "rules"],
  ...under("factGate", {
    mode: ["strict", "balanced", "open"],
    verifiableClaimTypes: "claimTypes",
    fallbackBehavior: ["generic_answer", "ask_followup", "handoff"],
    forbiddenWhenMissingFacts: "phrases",
  }),
  ...under("qualificationPolicy.age", {
    enabled: "flag",
    revealRange: "flag",
    allowRedirect: "flag",
    failStrategy: "text",
    unknownStrategy: "text",
    passStrategy: "text",
    redirectPriority: LEVELS,
  }),
  ...under("outputGuards", {
    "maxQuestionsByMode.minimal": "count",
    "maxQuestionsByMode.focused": "count",
    blockedAuditPhrases: "phrases",
    blockFirstTurnSpecificFacts: "flag",
  }),
]);

/** Older labels, which change files that operators have saved may still use. */
const FORMER_LABELS: Record<string, string[]> = {
  factGate: ["事实把关", "Fact checking"],
  qualify_candidate: ["资格确认"],
};

/** A name without the differences of case, width and spacing. */
export function plainName(name: string): string {
  return name.normalize("NFKC").toLowerCase().replace(/[\s_]/g, "");
}

/** Whether `typed` is this key or choice, or its label in either language. */
export function isNameOf(typed: string, key: string, table: "settings" | "choices"): boolean {
  const labels = [zhTerms, enTerms].flatMap((terms) => wordFor(terms[table], key) ?? []);
  const former = Object.hasOwn(FORMER_LABELS, key) ? FORMER_LABELS[key]! : [];
  return [key, ...labels, ...former].map(plainName).includes(plainName(typed));
}

function patternOf(keys: readonly string[]): string[] {
  return keys.map((key, at) => at === 1 && keys[0] === "industryVoices" ? ANY_VOICE : key);
}

/** What the setting at `keys` holds, or undefined for a group or an unknown setting. */
export function kindAt(keys: readonly string[]): SettingKind | undefined {
  return POLICY_KEYS.get(patternOf(keys).join("."));
}

/** Whether a setting is a list. */
export function isList(kind: SettingKind | undefined): boolean {
  return kind === "texts" || kind === "phrases" || kind === "claimTypes" || kind === "rules";
}

/** The way from the group at `keys` to each group and setting below it. */
export function waysBelow(keys: readonly string[]): string[][] {
  const pattern = patternOf(keys);
  const ways = new Map<string, string[]>();
  for (const path of POLICY_KEYS.keys()) {
    const parts = path.split(".");
    if (!pattern.every((key, at) => key === parts[at])) continue;
    for (let end = keys.length + 1; end <= parts.length; end++) {
      const way = parts.slice(keys.length, end);
      ways.set(way.join("."), way);
    }
  }
  return [...ways.values()];
}
