// The Policy screen: a tenant's present policy in words, and its facts.
import type { Block } from "../../text/blocks.ts";
import { type Content, markup } from "../../text/html/markup.ts";
import { notice, toHtml } from "../../text/html/parts.ts";
import { withoutToken } from "../pages/file.ts";
import { pageWords } from "../pages/words.ts";
import { wholePolicyBlocks } from "../text/policy_text.ts";
import { withLabels } from "../text/settings_in_words.ts";
import { callTool, tools } from "../tools/mod.ts";
import type { Fields, Screen, Site } from "./site.ts";
import { tenantScreen } from "./tenants.ts";

/** A card for each heading, with the blocks that follow it. */
function cardsOf(blocks: readonly Block[]): Content {
  const sections: Block[][] = [];
  for (const block of blocks) {
    if ("heading" in block || sections.length === 0) sections.push([]);
    sections.at(-1)!.push(block);
  }
  return sections.map((section) => markup`<section class="card">${toHtml(section)}</section>`);
}

async function policyOf({ context, factsOf }: Site, tenantId: string): Promise<Content> {
  const { text } = context;
  const { output } = await callTool(context, tools.getPolicy, { tenantId });
  const { policy, warnings } = withoutToken(context, output);
  const facts = await factsOf?.(tenantId);
  const factsCard = facts && markup`<section class="card wide">
    <h2>${pageWords(text).policy.facts}</h2>${toHtml(facts, 3)}
  </section>`;
  return markup`${warnings.map((warning) => notice(withLabels(warning, text), "warning"))}
    <div class="sections">${cardsOf(wholePolicyBlocks(policy, text))}</div>
    ${factsCard}`;
}

/** The screen for the tenant that the query names. */
export function policyScreen(site: Site, query: Fields): Promise<Screen> {
  return tenantScreen(site, "policy", query, { contentFor: (id) => policyOf(site, id) });
}
