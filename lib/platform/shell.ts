// Reads shell text into commands and words. Nothing is run.
import { posix } from "node:path";
import { forEachChild, parse, type PipelineNode, type SyntaxNode } from "npm:unbash@^6.0.6";

/** Words that may stand before the program without being it. */
const PREFIX = /^(\w+=.*|-.*|\d+[smh]?|exec|env|time|timeout|nice|cross-env|npx|xvfb-run)$/;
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

/** Programs that read shell text. */
export const SHELL = /^((ba|z|da)?sh|source|\.)$/;
/** These run in a copy of the shell, so a `cd` in them does not last. */
const SUBSHELLS = ["Subshell", "CommandExpansion", "ProcessSubstitution"];
/** Built-in commands that can change what the commands after them do, or keep them from running. */
const STEERING =
  /^(cd|pushd|popd|exit|return|exec|eval|source|\.|export|unset|set|shopt|alias|trap|declare|typeset|readonly|read|hash|ulimit|umask|command|builtin|enable|printf)$/;

type Simple = Extract<SyntaxNode, { type: "Command" }>;

/** The program and its arguments, with no quotes and with `--flag=value` split. */
function wordsOf({ name, args, redirects }: Simple, toScript: string): string[] {
  const written = [...name ? [name] : [], ...args].flatMap((word) => {
    const text = (word.type === "Word" ? word.value : word.text)
      .replace(/^\$\(dirname [^)]{0,200}\)/, () => toScript);
    return /^(--[\w-]+)=([^]*)/.exec(text)?.slice(1) ?? text;
  });
  const start = written.findIndex((word) => !PREFIX.test(word));
  const words = start < 0 ? [] : written.slice(start);
  if (!SHELL.test(posix.basename(words[0] ?? ""))) return words;
  // A shell may get its script on stdin.
  return words.concat(redirects.flatMap((input) => {
    if (input.type === "HereDoc") return ["-c", input.body.text];
    const target = input.target?.value ?? "";
    return input.type === "HereString" ? ["-c", target] : input.operator === "<" ? [target] : [];
  }));
}

function isComparison(node: SyntaxNode): boolean {
  return node.type === "TestCommand" ||
    (node.type === "Command" && /^(\[|test)$/.test(node.name?.value ?? ""));
}

/** The simple commands of a text that runs in `start`. `here` is the folder of the script. */
export function commandsIn(text: string, start: string, here: string = start): Command[] {
  const commands: Command[] = [];
  let folder = start;
  function visit(node: SyntaxNode): void {
    // In `[ "$(./price.sh 3)" = 9 ]` the script is the code under test, and no step of the run.
    if (isComparison(node)) return;
    const outer = folder;
    forEachChild(node, visit);
    if (SUBSHELLS.includes(node.type)) folder = outer;
    if (node.type !== "Command") return;
    const words = wordsOf(node, posix.relative(`/${folder}`, `/${here}`) || ".");
    const [program, target = "$"] = words;
    if (program && program !== "cd") commands.push(commandOf(words, folder));
    else if (/^[^$~/]/.test(target)) folder = posix.join(folder, target).replace(/\/$/, "");
  }
  visit(parse(text));
  return commands;
}

/** The steps of `a && b && c`. Undefined for any other text, in which a failure may be lost. */
function chainOf(text: string): PipelineNode[] | undefined {
  const { commands: [only, other], errors } = parse(text);
  if (!only) return errors?.length ? undefined : [];
  if (other || only.background || errors?.length) return undefined;
  if (only.command.type !== "AndOr") return [only.command];
  return only.command.operators.includes("||") ? undefined : [...only.command.commands];
}

/** Whether `after` runs every step of `before`, and only adds programs that must succeed too. */
export function onlyAddsSteps(before: string, after: string): boolean {
  const [old, now] = [chainOf(before), chainOf(after)];
  if (!old || !now) return before === after;
  const left = old.map(({ pos, end }) => before.slice(pos, end));
  for (const step of now) {
    const name = step.type === "Command" ? step.name?.value : undefined;
    if (after.slice(step.pos, step.end) === left[0]) left.shift();
    else if (!name || /[$`{*?[]/.test(name) || STEERING.test(name)) return false;
  }
  return left.length === 0;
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
