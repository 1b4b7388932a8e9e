// A change as an operator thinks of it, and the patch that it comes to for one tenant.
import { digestOf } from "../../../base/digest.ts";
import { isObject, type JsonObject, listOf } from "../../../base/json.ts";
import type { SavedPolicy } from "../../ras/outputs.ts";
import { type Plan, stockCases } from "../plan.ts";
import { own, patchOf, type Setting, valueAt } from "../../policy/policy_diff.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { commandWords } from "../../locales/command_words.ts";
import { labelOf, valueInWords } from "../../locales/settings_in_words.ts";
import { zh } from "../../locales/zh/tools.ts";
import { ANY_VOICE, kindAt, type SettingKind } from "./policy_keys.ts";
import { claimTypeFor } from "./typed_settings.ts";

/** What a change's file says. It fits any tenant. */
export interface Change {
  patch: Setting[];
  /** Each value is the list of items to add to, or remove from, that setting. */
  add: Setting[];
  remove: Setting[];
  reason: string;
  /** Empty when the file names none. */
  cases: Plan["cases"];
  /** The texts that stand in quotes. Each is one item, whatever commas it holds. */
  quoted: string[];
}

const WIDE_SEPARATOR = /[，、；]/;

/** What tells one item of a list from another: its wording, whatever the width and the case. */
function identityOf(item: unknown): string {
  const words = isObject(item) ? item.rule ?? item.id : item;
  return typeof words === "string" ? words.normalize("NFKC").trim().toLowerCase() : digestOf(words);
}

/** Works one change into one policy, and notes what the operator may not have expected. */
class PatchBuilder {
  readonly notes: string[] = [];
  readonly #settings = new Map<string, Setting>();
  readonly #policy: JsonObject;
  readonly #quoted: Set<string>;
  readonly #text: Catalogue;

  constructor(policy: JsonObject, quoted: readonly string[], text: Catalogue) {
    this.#policy = policy;
    this.#quoted = new Set(quoted);
    this.#text = text;
  }

  get patch(): JsonObject {
    return patchOf([...this.#settings.values()]);
  }

  set(setting: Setting): void {
    const keys = this.#keysFor(setting.keys);
    if (keys.join() === "defaultIndustryVoiceId" && typeof setting.value === "string") {
      return this.#put(keys, this.#voiceId(setting.value));
    }
    if (!Array.isArray(setting.value)) return this.#put(keys, setting.value);
    const items = this.#itemsFor(keys, setting.value);
    const kept = new Set(items.map(identityOf));
    const dropped = this.#present(keys).filter((item) => !kept.has(identityOf(item)));
    if (dropped.length > 0) {
      this.notes.push(this.#say.replacesList(this.#label(keys), dropped.length));
    }
    this.#put(keys, items);
  }

  remove(setting: Setting): void {
    const keys = this.#keysFor(setting.keys);
    const present = this.#present(keys);
    const namesOf = (
      item: unknown,
    ): string[] => [identityOf(item), identityOf(own(item, "id") ?? item)];
    const items = this.#itemsFor(keys, listOf(setting.value));
    const known = new Set(present.flatMap(namesOf));
    const absent = listOf(items).filter((item) => !known.has(identityOf(item)));
    if (absent.length > 0) {
      const words = absent.map((item) => own(item, "rule") ?? item);
      const named = words.map((item) => valueInWords(keys.join("."), item, this.#text));
      this.notes.push(this.#say.notThere(this.#label(keys), named));
    }
    const unwanted = new Set(items.map(identityOf));
    const left = present.filter((item) => !namesOf(item).some((name) => unwanted.has(name)));
    if (left.length < present.length) this.#put(keys, left);
  }

  add(setting: Setting): void {
    const keys = this.#keysFor(setting.keys);
    const list = [...this.#present(keys)];
    const places = new Map(list.map((item, at) => [identityOf(item), at]));
    for (const item of this.#itemsFor(keys, listOf(setting.value))) {
      const at = places.get(identityOf(item));
      if (at === undefined) places.set(identityOf(item), list.push(item) - 1);
      // A rule that is there already may be given another severity.
      else if (isObject(item)) list[at] = item;
    }
    this.#put(keys, list);
  }

  get #say(): ReturnType<typeof commandWords>["changes"] {
    return commandWords(this.#text).changes;
  }

  #label(keys: string[]): string {
    return labelOf(keys.join("."), this.#text);
  }

  #put(keys: string[], value: unknown): void {
    this.#settings.set(JSON.stringify(keys), { keys, value });
  }

  /** The list as the change has left it so far. */
  #present(keys: string[]): unknown[] {
    const changed = this.#settings.get(JSON.stringify(keys));
    return listOf(changed ? changed.value : valueAt(this.#policy, keys));
  }

  /** A voice is named by its id or its name, or left out for the one that will be the default. */
  #keysFor(keys: string[]): string[] {
    const [group, voice, ...rest] = keys;
    if (group !== "industryVoices" || voice === undefined) return keys;
    const newDefault = this.#settings.get(JSON.stringify(["defaultIndustryVoiceId"]))?.value;
    const id = voice === ANY_VOICE
      ? newDefault ?? this.#policy.defaultIndustryVoiceId
      : this.#voiceId(voice);
    return [group, typeof id === "string" ? id : voice, ...rest];
  }

  /** The id of the voice that goes by this id, name or label. A new voice keeps what was typed. */
  #voiceId(typed: string): string {
    const voices = isObject(this.#policy.industryVoices) ? this.#policy.industryVoices : {};
    if (Object.hasOwn(voices, typed)) return typed;
    const named = Object.keys(voices).find((id) => own(voices[id], "name") === typed);
    return named ?? (typed === zh.values.defaultVoice ? "default" : typed);
  }

  #itemsFor(keys: string[], typed: unknown[]): unknown[] {
    const kind: SettingKind | undefined = kindAt(keys);
    const present = new Map(this.#present(keys).map((item) => [identityOf(item), item]));
    if (kind === "rules") return typed.map((rule) => ruleFor(rule, present.get(identityOf(rule))));
    if (kind !== "phrases" && kind !== "claimTypes") return typed;

    const items = typed.flatMap((item) => {
      if (typeof item !== "string" || present.has(identityOf(item))) return [item];
      if (this.#quoted.has(item)) return [item];
      const parts = item.split(WIDE_SEPARATOR).map((part) => part.trim()).filter(Boolean);
      if (parts.length > 1) this.notes.push(this.#say.split(item, parts));
      return parts;
    });
    const isKnown = (item: unknown): boolean => present.has(identityOf(item));
    return kind === "phrases"
      ? items
      : items.map((item) => isKnown(item) ? item : claimTypeFor(item));
  }
}

/** A whole rule from as little as its wording. What is left out stays as it is, or is made up. */
function ruleFor(typed: unknown, present: unknown): unknown {
  const given = typeof typed === "string" ? { rule: typed.trim() } : typed;
  if (!isObject(given) || typeof given.rule !== "string") return typed;
  const fresh = {
    id: `rule-${digestOf(given.rule).slice(0, 6)}`,
    rule: given.rule,
    severity: "high",
  };
  return { ...isObject(present) ? present : fresh, ...given };
}

/** The patch that a change comes to on this policy: first `patch`, then `remove`, then `add`. */
export function patchFor(
  change: Change,
  saved: SavedPolicy,
  text: Catalogue,
): Pick<Plan, "patch" | "notes"> {
  const builder = new PatchBuilder(saved.policy, change.quoted, text);
  // A new default voice must be known before any setting that leaves the voice out.
  const byDepth = change.patch.toSorted((a, b) =>
    Number(a.keys.length > 1) - Number(b.keys.length > 1)
  );
  for (const setting of byDepth) builder.set(setting);
  for (const setting of change.remove) builder.remove(setting);
  for (const setting of change.add) builder.add(setting);
  return { patch: builder.patch, notes: builder.notes };
}

/** That patch, with the cases that it is tried on. */
export function planFor(change: Change, saved: SavedPolicy, text: Catalogue): Plan {
  const { patch, notes } = patchFor(change, saved, text);
  return {
    basePolicyVersion: saved.policyVersion,
    patch,
    reason: change.reason,
    cases: change.cases.length > 0 ? change.cases : stockCases(patch, text),
    notes: [...notes],
  };
}
