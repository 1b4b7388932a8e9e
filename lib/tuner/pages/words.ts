import type { Catalogue } from "../text/catalogue.ts";
import { enPages } from "./words_en.ts";
import { zhPages } from "./words_zh.ts";

/** What only pages say. It is kept out of the catalogue, which the MCP server loads at each start. */
export function pageWords(text: Catalogue): typeof zhPages {
  return text.locale === "en" ? enPages : zhPages;
}
