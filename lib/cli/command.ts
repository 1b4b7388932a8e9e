// The one place that parses command lines.
import { parseArgs } from "node:util";
import type { Env } from "../base/env.ts";
import { CountersignError, messageOf } from "../base/errors.ts";
import { printable } from "../base/text/escape.ts";
import { suggest } from "../base/user_files/problems.ts";
import { redactJson, redactor, secretsIn } from "../base/redact.ts";
import { VERSION } from "../base/version.ts";
import { COMMAND_LINE_WORDS, type CommandLineWords } from "./command_line_words.ts";
import { EXIT } from "./exit.ts";
import { type Host, showJson } from "./host.ts";

export { EXIT };

/** A flag. One with a `value` (its name in the help, such as `DIR`) takes text. */
export interface Option {
  help: string;
  value?: string;
  multiple?: true;
}

type Flags<Options> = {
  [Name in keyof Options]: Options[Name] extends { multiple: true } ? string[]
    : Options[Name] extends { value: string } ? string | undefined
    : boolean;
};

/** A command. `--help` and `--version` are added to every one. */
export interface Command<Options = Record<string, Option>> {
  /** Its arguments as the help shows them: `FILE`, `[ID]` (optional) or `FILE...` (one or more). */
  args?: readonly string[];
  options: Options;
  /** More for the help than the summary in its group. */
  about?: string;
  /** A whole command line. */
  example: string;
  /** Returns the exit code. A thrown {@link CountersignError} is printed, and its kind decides. */
  run(flags: Flags<Options>, args: string[], host: Host): Promise<number>;
}

/** A command, or a group, under its name in a group. */
export interface Entry {
  summary: string;
  load(): Promise<Command | Group>;
  /** The language of its help and of its usage errors. By default it is that of its group. */
  words?(env: Env): Promise<CommandLineWords>;
}

/** Commands under one name. Each is loaded only when it is called. */
export interface Group {
  example: string;
  commands: Record<string, Entry>;
  /** The command that runs when none is named. */
  fallback?: string;
  /** Throws if none of its commands can run here. Their help is still shown. */
  precondition?(): void;
}

/** The `--json` flag of every command that reports. */
export const JSON_OPTION = { json: { help: "print one JSON document" } } as const;

/** Defines a command, with its flags typed from its options. */
export function command<const Options extends Record<string, Option>>(
  definition: Command<Options>,
): Command {
  return definition as unknown as Command;
}

/** The error for a wrong command line. */
export function usageError(message: string): CountersignError {
  return new CountersignError("invalid", "usage", message);
}

/** A flag's value as a number above zero. */
export function positive(
  flag: string,
  value: string | undefined,
  { whole = false, max = 2_000_000 } = {},
): number | undefined {
  if (value === undefined) return undefined;
  const shape = whole ? /^\d+$/ : /^\d*\.?\d+$/;
  const number = shape.test(value) ? Number(value) : 0;
  if (number > 0 && number <= max) return number;
  const wanted = `a ${whole ? "whole " : ""}number above 0 and at most ${max}`;
  throw usageError(`--${flag} must be ${wanted}, not "${value}"`);
}

function helpOf(
  name: string,
  summary: string,
  target: Command | Group,
  say: CommandLineWords,
): string {
  const path = name.split(" ").slice(1).join(" ");
  const translated = say.commands?.[path];
  const rows = "commands" in target
    ? Object.entries(target.commands).map(([word, entry]) =>
      [word, say.commands?.[`${path} ${word}`.trim()]?.summary ?? entry.summary] as const
    )
    : Object.entries(target.options).map(([flag, { value, help }]) =>
      [`--${flag} ${value ?? ""}`, translated?.options?.[flag] ?? help] as const
    );
  rows.push(["--help", say.help], ["--version", say.version]);
  const width = Math.max(...rows.map(([left]) => left.length));
  const words = "commands" in target ? ["COMMAND"] : target.args ?? [];
  const about = "about" in target ? target.about : undefined;
  return [
    say.usage([name, ...words].join(" ")),
    say.summary(translated?.summary ?? summary),
    translated?.about ?? about,
    rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n"),
    `${say.example}\n  ${target.example}\n`,
  ].filter(Boolean).join("\n\n");
}

/** One use of a flag on the command line. */
interface FlagUse {
  name: string;
  rawName: string;
  value?: string;
  /** Whether the value was joined to it with `=`. */
  inlineValue?: boolean;
}

/** What a command gets for one of its flags, given every use of it. */
function flagValue(name: string, option: Option, uses: FlagUse[], say: CommandLineWords): unknown {
  if (!option.value) {
    if (uses.some((use) => use.inlineValue)) throw usageError(say.takesNoValue(`--${name}`));
    return uses.length > 0;
  }
  for (const { value = "", inlineValue } of uses) {
    const tookNextFlag = !inlineValue && value.startsWith("--");
    if (value.trim() === "" || tookNextFlag) {
      throw usageError(say.needsValue(`--${name}`, option.value));
    }
  }
  if (option.multiple) return uses.map((use) => use.value);
  if (uses.length > 1) throw usageError(say.givenTwice(`--${name}`));
  return uses[0]?.value;
}

function checkArguments(wanted: readonly string[], given: string[], say: CommandLineWords): void {
  const firstAbsent = wanted[given.length];
  if (firstAbsent && !firstAbsent.startsWith("[")) throw usageError(say.missing(firstAbsent));
  const takesMany = wanted.at(-1)?.includes("...");
  if (given.length > wanted.length && !takesMany) {
    throw usageError(say.unexpected(given[wanted.length]!));
  }
}

function parse(
  target: Command,
  words: string[],
  say: CommandLineWords,
): { flags: Record<string, unknown>; args: string[] } {
  const known = Object.entries(target.options);
  const options = Object.fromEntries(
    known.map(([name, { value }]) => [name, { type: value ? "string" : "boolean" } as const]),
  );
  const { tokens, positionals } = parseArgs({ args: words, options, strict: false, tokens: true });
  const uses = tokens.filter((token) => token.kind === "option");
  const unknown = uses.find(({ name }) => !Object.hasOwn(options, name))?.rawName;
  if (unknown) {
    const names = [...known.map(([name]) => `--${name}`), "--help"];
    throw usageError(say.unknownOption(unknown, suggest(unknown, names, say.suggestions)));
  }
  const flags: Record<string, unknown> = {};
  for (const [name, option] of known) {
    flags[name] = flagValue(name, option, uses.filter((use) => use.name === name), say);
  }
  checkArguments(target.args ?? [], positionals, say);
  return { flags, args: positionals };
}

function flagsAmong(words: string[]): string[] {
  return words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
}

/** Runs a command line against a group of commands, and returns the exit code. Never throws. */
export async function dispatch(
  root: { name: string; summary: string; target: Command | Group; words?: Entry["words"] },
  argv: readonly string[],
  host: Host,
): Promise<number> {
  let { name, summary, target } = root;
  let say: CommandLineWords = COMMAND_LINE_WORDS;
  const words = [...argv];
  const has = (...flags: string[]): boolean => flagsAmong(words).some((w) => flags.includes(w));
  // The root's language is its own alone, and is loaded only when the root has something to say.
  async function speakAsRoot(): Promise<void> {
    if (target === root.target) say = await root.words?.(host.env) ?? say;
  }
  try {
    let precondition: Group["precondition"];
    while ("commands" in target) {
      precondition ??= target.precondition;
      const named = words[0] !== undefined && !words[0].startsWith("-");
      if (!named && has("--help", "-h", "--version")) break;
      const word = named ? words.shift() : target.fallback;
      if (word === undefined) {
        await speakAsRoot();
        host.stderr.write(helpOf(name, summary, target, say));
        return EXIT.invalid;
      }
      const entry = Object.hasOwn(target.commands, word) ? target.commands[word] : undefined;
      if (!entry) {
        await speakAsRoot();
        const fix = suggest(word, Object.keys(target.commands), say.suggestions);
        throw usageError(say.unknownCommand(word, fix));
      }
      target = await entry.load();
      say = await entry.words?.(host.env) ?? say;
      name = `${name} ${word}`;
      summary = entry.summary;
    }
    if ("commands" in target || has("--help", "-h", "--version")) {
      if (!has("--version")) await speakAsRoot();
      host.stdout.write(has("--version") ? `${VERSION}\n` : helpOf(name, summary, target, say));
      return EXIT.done;
    }
    precondition?.();
    const { flags, args } = parse(target, words, say);
    return await target.run(flags as Flags<Record<string, Option>>, args, host);
  } catch (thrown) {
    const error = thrown instanceof CountersignError
      ? thrown
      : new CountersignError("failed", "internal_error", messageOf(thrown));
    const report = redactJson(error.toJSON(), redactor(secretsIn(host.env)));
    const hint = error.code === "usage" ? `\n${say.seeHelp(name)}` : "";
    if (has("--json")) showJson(host, report);
    else host.stderr.write(`${printable(report.message)}${hint}\n`);
    return EXIT[error.kind];
  }
}
