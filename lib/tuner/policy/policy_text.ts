// A policy, a change to it and its replies, for the operator.
import { isObject, type JsonObject } from "../../base/json.ts";
import type { Block } from "../../base/text/blocks.ts";
import type { DiffRow, PolicySection } from "../ras/inputs.ts";
import { diffOf, own, valueAt } from "./policy_diff.ts";
import type { Risk } from "./risks.ts";
import { type Catalogue, wordFor } from "../locales/catalogue.ts";
import { labelOf, valueInWords, withLabels } from "../locales/settings_in_words.ts";
import { stageOrder } from "./stages.ts";

/** The modules of a policy, in the order in which they are shown. */
export const SECTIONS = [
  "persona",
  "stageGoals",
  "hardConstraints",
  "industryVoices",
  "factGate",
  "qualificationPolicy",
  "outputGuards",
] as const satisfies PolicySection[];

const RULES_IN_OVERVIEW = 5;

function sectionBullets(
  section: PolicySection,
  value: unknown,
  text: Catalogue,
  whole: boolean,
): string[] {
  const rules = own(value, "rules");
  if (section === "hardConstraints" && Array.isArray(rules)) {
    const shown = whole ? rules : rules.slice(0, RULES_IN_OVERVIEW);
    const more = shown.length < rules.length ? [text.values.more(rules.length - shown.length)] : [];
    return [...shown.map((rule) => valueInWords("hardConstraints.rules", rule, text)), ...more];
  }
  const place = ({ path }: DiffRow): number => stageOrder(path.split(".")[1] ?? "");
  return diffOf({}, { [section]: value })
    .filter(({ path }) => whole || section !== "stageGoals" || path.endsWith(".ctaStrategy"))
    .sort((a, b) => place(a) - place(b))
    .map(({ path, after }) => {
      const [label, words] = [labelOf(path, text, 1), valueInWords(path, after, text)];
      return label ? text.pair(label, words) : words;
    });
}

/** An overview of a policy or, given `only`, all of that module. */
export function policyBlocks(policy: JsonObject, text: Catalogue, only?: PolicySection): Block[] {
  const sections = only ? [only] : SECTIONS.filter((section) => isObject(policy[section]));
  const voiceId = policy.defaultIndustryVoiceId;
  return sections.flatMap((section): Block[] => {
    const bullets = sectionBullets(section, policy[section], text, only !== undefined);
    if (section === "industryVoices" && typeof voiceId === "string") {
      const name = valueAt(policy, [section, voiceId, "name"]) ?? voiceId;
      bullets.unshift(text.pair(text.settings.defaultIndustryVoiceId, String(name)));
    }
    const heading = text.settings[section];
    return [{ heading }, { bullets: bullets.length > 0 ? bullets : [text.values.empty] }];
  });
}

/** Every setting of a policy, in words. */
export function wholePolicyBlocks(policy: JsonObject, text: Catalogue): Block[] {
  return SECTIONS.filter((section) => isObject(policy[section]))
    .flatMap((section) => policyBlocks(policy, text, section));
}

/** Rows of setting, before and after. */
export function changeTable(rows: string[][], text: Catalogue): Block {
  return rows.length > 0 ? { columns: text.change.columns, rows } : { text: text.change.nothing };
}

/** One way in which a change takes protection away. */
export function riskInWords({ path, cause }: Risk, text: Catalogue): string {
  const why = wordFor(text.change.risks, cause) ?? cause;
  return text.pair(text.change.risky, path ? text.aside(labelOf(path, text), why) : why);
}

/** Each risk on a line of its own, in the colour of danger. */
export function riskBlocks(risks: readonly Risk[], text: Catalogue): Block[] {
  return risks.map((risk) => ({ text: riskInWords(risk, text), tone: "bad" }));
}

/** What a list loses and gains, when it keeps the rest. In a table's long cells that is easily missed. */
function movesInWords({ path, before, after }: DiffRow, text: Catalogue): string[] {
  if (!Array.isArray(before) || !Array.isArray(after)) return [];
  const wordsOf = (items: unknown[]): Set<string> =>
    new Set(items.map((item) => valueInWords(path, item, text)));
  const was = wordsOf(before);
  const now = wordsOf(after);
  const removed = [...was].filter((item) => !now.has(item));
  const added = [...now].filter((item) => !was.has(item));
  if (removed.length === was.size) return [];
  const line = (move: string, items: string[]): string[] =>
    items.length > 0 ? [text.pair(text.aside(move, labelOf(path, text)), text.list(items))] : [];
  return [...line(text.change.removed, removed), ...line(text.change.added, added)];
}

/** A change as a table, with what its lists lose and gain, and its risks, below. */
export function changeBlocks(
  diff: readonly DiffRow[],
  text: Catalogue,
  risks: readonly Risk[] = [],
): Block[] {
  const rows = diff.map(({ path, before, after }) => [
    labelOf(path, text),
    valueInWords(path, before, text),
    valueInWords(path, after, text),
  ]);
  const warnings = riskBlocks(risks, text);
  const moves = diff.flatMap((row) => movesInWords(row, text));
  return [changeTable(rows, text), ...moves.length > 0 ? [{ bullets: moves }] : [], ...warnings];
}

/** What a candidate asked, and the replies before and after. */
export function replyBlocks(
  shown: {
    sampleMessage: string;
    currentReply: string;
    previewReply: string;
    stage?: string;
    conversationHistory?: string[];
  },
  text: Catalogue,
): Block[] {
  const { preview } = text;
  const { stage, conversationHistory: earlier } = shown;
  const reply = (words: string): string => words.trim() || text.values.empty;
  return [
    {
      bullets: [
        ...earlier?.length ? [text.pair(preview.earlier, text.list(earlier))] : [],
        text.pair(preview.asked, shown.sampleMessage),
        ...stage ? [text.pair(preview.stage, wordFor(text.settings, stage) ?? stage)] : [],
      ],
    },
    {
      columns: preview.columns,
      rows: [
        [preview.before, reply(shown.currentReply)],
        [preview.after, reply(shown.previewReply)],
      ],
    },
  ];
}

/** Warnings under their heading, or nothing. */
export function warningBlocks(warnings: readonly string[], text: Catalogue): Block[] {
  if (warnings.length === 0) return [];
  const bullets = warnings.map((warning) => withLabels(warning, text));
  return [{ heading: text.headings.warnings }, { bullets }];
}
