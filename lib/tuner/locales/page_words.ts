import type { Catalogue } from "./catalogue.ts";
import { enPages } from "./en/pages.ts";
import { zhPages } from "./zh/pages.ts";

/** What only pages say. It is kept out of the catalogue, which the MCP server loads at each start. */
export function pageWords(text: Catalogue): typeof zhPages {
  return text.locale === "en" ? enPages : zhPages;
}
