// Turns the settings of a change's file, typed under keys or labels, into the policy's own keys.
import { isObject, type JsonObject } from "../../../base/json.ts";
import { clip } from "../../../base/text/escape.ts";
import { flag } from "../../../base/user_files/fields.ts";
import { suggest } from "../../../base/user_files/problems.ts";
import type { Setting } from "../../policy/policy_diff.ts";
import { type Catalogue, wordFor } from "../../locales/catalogue.ts";
import { commandWords } from "../../locales/command_words.ts";
import { labelOf } from "../../locales/settings_in_words.ts";
import {
  ANY_VOICE,
  isList,
  isNameOf,
  kindAt,
  LEVELS,
  type SettingKind,
  waysBelow,
} from "./policy_keys.ts";

/** `patch` sets values. `add` and `remove` name items of lists. */
export type Part = "patch" | "add" | "remove";

/** A mistake, with the keys as they were typed, so that its line can be found. */
export interface Mistake {
  typedKeys: string[];
  message: string;
}

/** Where a typed key leads: the keys below its group, or why it leads nowhere. */
type Lead = string[] | { mistake: string } | "unknown";

const CLAIM_TYPES = ["salary", "location", "schedule", "policy", "availability"];
const RULE_FIELDS = ["id", "rule", "severity"];

function choiceFor(typed: unknown, choices: readonly string[]): unknown {
  if (typeof typed !== "string") return typed;
  return choices.find((choice) => isNameOf(typed, choice, "choices")) ?? typed;
}

function ruleFor(typed: unknown): unknown {
  if (!isObject(typed)) return typed;
  return Object.fromEntries(
    Object.entries(typed).map(([name, value]) => {
      const known = RULE_FIELDS.find((field) => isNameOf(name, field, "settings"));
      const key = name === "编号" ? "id" : known ?? name;
      return [key, key === "severity" ? choiceFor(value, LEVELS) : value];
    }),
  );
}

function itemsFor(typed: unknown, kind: SettingKind): unknown[] {
  const isLineOfItems = typeof typed === "string" && (kind === "phrases" || kind === "claimTypes");
  const items = isLineOfItems ? typed.split(",").map((item) => item.trim()) : [typed].flat();
  return items.map((item) => {
    if (kind === "rules") return ruleFor(item);
    return typeof item === "number" ? String(item) : item;
  });
}

/** A value in the service's own spelling. One that is not understood is left for it to refuse. */
function valueFor(typed: unknown, kind: SettingKind | undefined): unknown {
  if (typed === null || kind === undefined || kind === "text") return typed;
  if (typeof kind !== "string") return choiceFor(typed, kind);
  if (kind === "flag") return flag().safeParse(typed).data ?? typed;
  if (kind !== "count") return itemsFor(typed, kind);
  const digits = typeof typed === "string" ? typed.normalize("NFKC").trim() : "";
  return /^\d+$/.test(digits) ? Number(digits) : typed;
}

/** A kind of claim under the service's own name. Any other label is the operator's own. */
export function claimTypeFor(typed: unknown): unknown {
  return choiceFor(typed, CLAIM_TYPES);
}

class SettingsReader {
  readonly settings: Setting[] = [];
  readonly mistakes: Mistake[] = [];
  readonly #paths = new Set<string>();
  readonly #part: Part;
  readonly #text: Catalogue;

  constructor(part: Part, text: Catalogue) {
    this.#part = part;
    this.#text = text;
  }

  readGroup(group: JsonObject, keys: string[], typedAbove: string[]): void {
    for (const [typed, value] of Object.entries(group)) {
      const typedKeys = [...typedAbove, typed];
      const lead = this.#follow(keys, typed, value);
      if (lead === "unknown") this.settings.push({ keys: [...keys, typed], value });
      else if (Array.isArray(lead)) this.#readValue(value, [...keys, ...lead], typedKeys);
      else this.mistakes.push({ typedKeys, message: lead.mistake });
    }
  }

  /** A label may be a whole path as we show it, such as "人设 / 语气". */
  #follow(keys: string[], typed: string, value: unknown): Lead {
    const names = /^[!-~]*$/.test(typed) ? [typed] : typed.split(/\s*[/／]\s*/);
    const way: string[] = [];
    for (const [at, name] of names.entries()) {
      const holdsMore = at < names.length - 1 || isObject(value);
      const step = this.#step([...keys, ...way], name, holdsMore);
      if (!Array.isArray(step)) return step;
      way.push(...step);
    }
    return way;
  }

  #step(keys: string[], name: string, holdsMore: boolean): Lead {
    const text = this.#text;
    const ways = waysBelow(keys);
    const isVoiceId = ways[0]?.[0] === ANY_VOICE;
    if (isVoiceId && holdsMore) return [name];
    const fitting = ways.filter((way) => isNameOf(name, way.at(-1)!, "settings"));
    const direct = fitting.find((way) => way.length === 1);
    if (direct) return direct;

    // A service may have settings that we do not know, and a patch has always been able to set them.
    if (this.#part === "patch" && /^[!-~]+$/.test(name)) return "unknown";
    // A name that only one setting has needs no groups above it.
    if (fitting.length === 1) return fitting[0]!;
    if (fitting.length > 1) {
      const example = labelOf([...keys, ...fitting[0]!].join("."), text);
      return { mistake: commandWords(text).changes.ambiguous(name, example) };
    }
    return { mistake: this.#unknown(name, ways) };
  }

  #unknown(name: string, ways: string[][]): string {
    const { settings, terminal: { files } } = this.#text;
    const byKey = /^[!-~]+$/.test(name);
    const namesOf = (some: string[][]): string[] => {
      const keys = some.map((way) => way.at(-1)!).filter((key) => key !== ANY_VOICE);
      return [...new Set(byKey ? keys : keys.map((key) => wordFor(settings, key) ?? key))];
    };
    const direct = namesOf(ways.filter((way) => way.length === 1));
    const all = namesOf(ways);
    const nearby = suggest(name, all, files);
    const isNear = nearby !== files.useOneOf(all);
    const fix = isNear || direct.length === 0 ? nearby : files.useOneOf(direct);
    return files.unknownKey(clip(name, 60), fix);
  }

  #readValue(typed: unknown, given: string[], typedKeys: string[]): void {
    // The hard rules' one list may stand straight under their heading.
    const isBareRules = given.join() === "hardConstraints" && typed !== null && !isObject(typed);
    const keys = isBareRules ? [...given, "rules"] : given;
    const kind = kindAt(keys);
    if (kind === undefined && isObject(typed)) return this.readGroup(typed, keys, typedKeys);

    const value = valueFor(typed, kind);
    const message = this.#mistakeIn(value, keys, typedKeys.at(-1)!);
    if (message) this.mistakes.push({ typedKeys, message });
    else this.settings.push({ keys, value });
    this.#paths.add(JSON.stringify(keys));
  }

  /** A service may know more choices than we do, but none is in Chinese. */
  #mistakeInChoice(
    value: unknown,
    kind: SettingKind | undefined,
    name: string,
  ): string | undefined {
    if (typeof kind !== "object" || typeof value !== "string") return undefined;
    if (!/\p{sc=Han}/u.test(value)) return undefined;
    const { choices, terminal: { files } } = this.#text;
    const labels = kind.map((choice) => wordFor(choices, choice) ?? choice);
    return this.#text.pair(name, files.unknownKey(clip(value, 60), files.useOneOf(labels)));
  }

  #mistakeIn(value: unknown, keys: string[], name: string): string | undefined {
    const say = commandWords(this.#text).changes;
    if (this.#paths.has(JSON.stringify(keys))) return this.#text.terminal.files.twice(name);
    const kind = kindAt(keys);
    if (this.#part === "patch") return this.#mistakeInChoice(value, kind, name);
    if (!isList(kind)) return say.notAList(name);
    const isItem = (item: unknown): boolean => {
      const words = kind === "rules" && isObject(item) ? item.rule ?? item.id : item;
      return typeof words === "string" && words.trim() !== "";
    };
    const hasItems = Array.isArray(value) && value.length > 0 && value.every(isItem);
    return hasItems ? undefined : say.notItems(name);
  }
}

/** The settings under one part of a change's file, and every mistake in them. */
export function readSettings(
  part: Part,
  typed: JsonObject,
  text: Catalogue,
): { settings: Setting[]; mistakes: Mistake[] } {
  const reader = new SettingsReader(part, text);
  reader.readGroup(typed, [], []);
  return { settings: reader.settings, mistakes: reader.mistakes };
}
