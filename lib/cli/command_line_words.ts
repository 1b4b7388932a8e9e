// What the command line itself says: the frame of the help, and how to fix a wrong line.
import { FILE_WORDS } from "../base/user_files/file_words.ts";

/** The English words. They give the type for other languages. */
export const COMMAND_LINE_WORDS = {
  usage: (line: string): string => `Usage: ${line} [options]`,
  summary: (words: string): string => `${words[0]?.toUpperCase()}${words.slice(1)}.`,
  example: "Example:",
  help: "show this help",
  version: "show the version",
  seeHelp: (name: string): string => `See "${name} --help".`,
  unknownCommand: (word: string, fix: string): string => `unknown command "${word}": ${fix}`,
  unknownOption: (flag: string, fix: string): string => `unknown option ${flag}: ${fix}`,
  takesNoValue: (flag: string): string => `${flag} takes no value`,
  needsValue: (flag: string, value: string): string => `${flag} needs a value: ${flag} ${value}`,
  givenTwice: (flag: string): string => `${flag} is given twice: keep one`,
  missing: (argument: string): string => `${argument} is missing`,
  unexpected: (word: string): string =>
    `unexpected argument "${word}": put text with spaces in quotes`,
  suggestions: FILE_WORDS,
};

/** One command's help in another language. What it leaves out stays in English. */
export interface TranslatedHelp {
  summary: string;
  about?: string;
  /** By the flag's name, without its dashes. */
  options?: Record<string, string>;
}

/** The command line in one language. */
export type CommandLineWords = typeof COMMAND_LINE_WORDS & {
  /** By the words that name a command, such as `cases import`. */
  commands?: Record<string, TranslatedHelp>;
};
