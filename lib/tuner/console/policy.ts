// The Policy screen: a tenant's present policy in words, and its facts.
import { isObject, type JsonObject } from "../../base/json.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { bullets, facts, notice, toHtml } from "../../base/text/html/parts.ts";
import { stageOrder } from "../policy/stages.ts";
import type { PolicySection } from "../ras/inputs.ts";
import { withoutToken } from "./pages/file.ts";
import { pageWords } from "../locales/page_words.ts";
import { own } from "../policy/policy_diff.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import { SECTIONS } from "../policy/policy_text.ts";
import { labelOf, valueInWords, withLabels } from "../locales/settings_in_words.ts";
import { callTool, tools } from "../tools/mod.ts";
import type { Fields, Screen, Site } from "./site.ts";
import { tenantScreen } from "./tenants.ts";

/** Stages come in the order of a conversation. Other keys keep their own. */
function keysInOrder(group: JsonObject): string[] {
  return Object.keys(group).sort((a, b) => stageOrder(a) - stageOrder(b));
}

/** What an industry voice calls itself. Other groups have no name of their own. */
function ownName(group: unknown): string | undefined {
  const name = own(group, "name");
  return typeof name === "string" && name.trim() ? name : undefined;
}

/** A group's own settings, and then each group inside it under its name. */
function groupPart(path: string, group: JsonObject, text: Catalogue): Content {
  const depth = path.split(".").length;
  const settings: [string, string][] = [];
  const inner: Content[] = [];
  for (const key of keysInOrder(group)) {
    const value = group[key];
    const innerPath = `${path}.${key}`;
    const label = ownName(value) ?? labelOf(innerPath, text, depth);
    if (isObject(value)) inner.push(markup`<h3>${label}</h3>${groupPart(innerPath, value, text)}`);
    else settings.push([label, valueInWords(innerPath, value, text)]);
  }
  return [settings.length > 0 && facts(settings), inner];
}

function sectionPart(section: PolicySection, policy: JsonObject, text: Catalogue): Content {
  const group = policy[section];
  if (!isObject(group)) return undefined;
  const rules = own(group, "rules");
  const voiceId = section === "industryVoices" && policy.defaultIndustryVoiceId;
  const usualVoice = typeof voiceId === "string" &&
    facts([[text.settings.defaultIndustryVoiceId, ownName(own(group, voiceId)) ?? voiceId]]);
  const settings = section === "hardConstraints" && Array.isArray(rules) && rules.length > 0
    ? bullets(rules.map((rule) => valueInWords("hardConstraints.rules", rule, text)))
    : groupPart(section, group, text);
  return markup`<section class="card">
    <h2>${text.settings[section]}</h2>${usualVoice}${settings}
  </section>`;
}

async function policyOf({ context, factsOf }: Site, tenantId: string): Promise<Content> {
  const { text } = context;
  const { output } = await callTool(context, tools.getPolicy, { tenantId });
  const { policy, warnings } = withoutToken(context, output);
  const sections = SECTIONS.map((section) => sectionPart(section, policy, text));
  const tenantFacts = await factsOf?.(tenantId);
  const factsCard = tenantFacts && markup`<section class="card wide">
    <h2>${pageWords(text).policy.facts}</h2>${toHtml(tenantFacts, 3)}
  </section>`;
  return markup`${warnings.map((warning) => notice(withLabels(warning, text), "warning"))}
    <div class="sections">${sections}</div>
    ${factsCard}`;
}

/** The screen for the tenant that the query names. */
export function policyScreen(site: Site, query: Fields): Promise<Screen> {
  return tenantScreen(site, "policy", query, { contentFor: (id) => policyOf(site, id) });
}
