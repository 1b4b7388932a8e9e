import type { Env } from "../../base/env.ts";
import { catalogueFor } from "../../tuner/locales/catalogue.ts";
import { COMMAND_LINE_WORDS, type CommandLineWords } from "../command_line_words.ts";
import { zhCommandLine } from "../../tuner/locales/zh/help.ts";

/** The command line in the operator's language. */
export function operatorsWords(env: Env): CommandLineWords {
  return catalogueFor(env).locale === "zh" ? zhCommandLine : COMMAND_LINE_WORDS;
}
