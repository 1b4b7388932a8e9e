// Words that only commands use. They stand apart so that the MCP server does not load them.
import type { Catalogue } from "./catalogue.ts";
import { enCommands } from "./en/commands.ts";
import { zhCommands } from "./zh/commands.ts";

/** The commands' words in one language. The Chinese ones give the type. */
export type CommandWords = typeof zhCommands;

/** The commands' words in the language of `text`. */
export function commandWords({ locale }: Pick<Catalogue, "locale">): CommandWords {
  return locale === "en" ? enCommands : zhCommands;
}
