// A draft as a change file, under the labels that operators use.
import { stringify } from "../../base/user_files/yaml.ts";
import { auditWords } from "../locales/audit_words.ts";
import { type Catalogue, wordFor } from "../locales/catalogue.ts";
import { leavesOf, patchOf, type Setting } from "../policy/policy_diff.ts";
import type { Draft } from "./kept_audits.ts";

/** The file's text. Lists are added to and removed from, so that it fits a later policy too. */
export function changeFileOf({ reason, patch, diff, cases }: Draft, text: Catalogue): string {
  const labels = auditWords(text).fileKeys;
  const settings: Setting[] = [];
  for (const { keys, value } of leavesOf(patch)) {
    const row = diff.find(({ path }) => path === keys.join("."));
    if (!row) continue;
    const named = keys.map((key, at) => {
      const isVoiceId = at === 1 && keys[0] === "industryVoices";
      return text.locale === "en" || isVoiceId ? key : wordFor(text.settings, key) ?? key;
    });
    if (!Array.isArray(value)) {
      settings.push({ keys: [labels.patch, ...named], value });
      continue;
    }
    const before = [row.before ?? []].flat();
    const lists = [
      { keys: [labels.remove, ...named], value: before.filter((item) => !value.includes(item)) },
      { keys: [labels.add, ...named], value: value.filter((item) => !before.includes(item)) },
    ];
    settings.push(...lists.filter(({ value }) => value.length > 0));
  }
  return stringify({
    [labels.reason]: reason,
    ...patchOf(settings),
    [labels.cases]: cases.map(({ candidateMessage, conversationHistory: history }) =>
      history?.length
        ? { [labels.asked]: candidateMessage, [labels.history]: history }
        : candidateMessage
    ),
  });
}
