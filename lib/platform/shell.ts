// Reads shell text into commands and words. Nothing is run.
import { posix } from "node:path";

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"';&|()`])+|[;&|()`\n]/g;
const SEPARATOR = /^[;&|()`\n]$/;
/** Words that may stand before the program without being it. */
const PREFIX =
  /^(\w+=.*|-.*|\d+[smh]?|if|then|else|do|!|\{|exec|env|time|timeout|nice|cross-env|npx|xvfb-run)$/;
const FOLDER_FLAG = /^(-C|--prefix|--cwd|--dir|--directory)$/;

/** One simple command. */
export interface Command {
  /** The program as it is written, perhaps with folders. */
  path: string;
  program: string;
  args: string[];
  /** The arguments that are neither flags nor settings, nor a folder to work in. */
  operands: string[];
  /** The folder that it starts in, from the root. */
  folder: string;
  /** The folder that a flag such as `-C` sends it to. */
  inner: string;
}

/** The simple commands of a shell text, as words with no quotes and `--flag=value` split. */
export function wordsOfCommands(text: string): string[][] {
  const commands: string[][] = [[]];
  const code = text.replace(/\\\n/g, " ")
    .replace(/(^|\s)#.*/g, "$1")
    .replace(/\$\(dirname [^)]{0,200}\)/g, "$HERE");
  for (const [written] of code.matchAll(WORD)) {
    const word = written.replace(/["']/g, "");
    const [, flag, value] = /^(--[\w-]+)=([^]*)/.exec(word) ?? [];
    if (SEPARATOR.test(written)) commands.push([]);
    else commands.at(-1)!.push(...flag ? [flag, value!] : [word]);
  }
  return commands.map((words) => {
    const start = words.findIndex((word) => !PREFIX.test(word));
    return start < 0 ? [] : words.slice(start);
  }).filter((words) => words.length > 0);
}

/** The words that follow each use of a flag. */
export function valuesOf(args: readonly string[], flag: RegExp): string[] {
  return args.filter((_, at) => flag.test(args[at - 1] ?? ""));
}

/** The command that some words make in `folder`. */
export function commandOf([path = "", ...args]: readonly string[], folder: string): Command {
  const isOperand = (word: string, at: number) =>
    !/^-|^\w+=/.test(word) && !FOLDER_FLAG.test(args[at - 1] ?? "");
  return {
    path,
    program: posix.basename(path),
    args,
    operands: args.filter(isOperand),
    folder,
    inner: posix.join(folder, valuesOf(args, FOLDER_FLAG).join("/")),
  };
}
