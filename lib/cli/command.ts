// The one place that parses command lines.
import { parseArgs } from "node:util";
import { CountersignError, messageOf } from "../core/errors.ts";
import { printable } from "../text/escape.ts";
import { suggest } from "../user_files/problems.ts";
import { redactJson, redactor, secretsIn } from "../core/redact.ts";
import { VERSION } from "../core/version.ts";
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

/** Commands under one name. Each is loaded only when it is called. */
export interface Group {
  example: string;
  commands: Record<string, { summary: string; load(): Promise<Command | Group> }>;
  /** The command that runs when none is named. */
  fallback?: string;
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
  const number = (whole ? /^\d+$/ : /^\d*\.?\d+$/).test(value) ? Number(value) : 0;
  if (number > 0 && number <= max) return number;
  const wanted = `a ${whole ? "whole " : ""}number above 0 and at most ${max}`;
  throw usageError(`--${flag} must be ${wanted}, not "${value}"`);
}

function helpOf(name: string, summary: string, target: Command | Group): string {
  const rows = "commands" in target
    ? Object.entries(target.commands).map(([word, entry]) => [word, entry.summary] as const)
    : Object.entries(target.options).map(([flag, { value, help }]) =>
      [`--${flag} ${value ?? ""}`, help] as const
    );
  rows.push(["--help", "show this help"], ["--version", "show the version"]);
  const width = Math.max(...rows.map(([left]) => left.length));
  const words = "commands" in target ? ["COMMAND"] : target.args ?? [];
  return [
    `Usage: ${[name, ...words].join(" ")} [options]`,
    `${summary[0]?.toUpperCase()}${summary.slice(1)}.`,
    "about" in target ? target.about : undefined,
    rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`).join("\n"),
    `Example:\n  ${target.example}\n`,
  ].filter(Boolean).join("\n\n");
}

function parse(
  target: Command,
  words: string[],
): { flags: Record<string, unknown>; args: string[] } {
  const known = Object.entries(target.options);
  const options = Object.fromEntries(
    known.map(([name, { value }]) => [name, { type: value ? "string" : "boolean" } as const]),
  );
  const { tokens, positionals: args } = parseArgs({
    args: words,
    options,
    strict: false,
    tokens: true,
  });
  const given = tokens.filter((token) => token.kind === "option");
  const unknown = given.find(({ name }) => !Object.hasOwn(options, name))?.rawName;
  if (unknown) {
    const flags = [...known.map(([name]) => `--${name}`), "--help"];
    throw usageError(`unknown option ${unknown}: ${suggest(unknown, flags)}`);
  }
  const flags = Object.fromEntries(known.map(([name, { value, multiple }]) => {
    const uses = given.filter((token) => token.name === name);
    for (const use of uses) {
      const missing = !use.value?.trim() || (!use.inlineValue && use.value.startsWith("--"));
      if (value && missing) throw usageError(`--${name} needs a value: --${name} ${value}`);
      if (!value && use.inlineValue) throw usageError(`--${name} takes no value`);
    }
    if (!value) return [name, uses.length > 0];
    if (!multiple && uses.length > 1) throw usageError(`--${name} is given twice: keep one`);
    return [name, multiple ? uses.map((use) => use.value) : uses[0]?.value];
  }));

  const wanted = target.args ?? [];
  const absent = wanted[args.length];
  if (absent && !absent.startsWith("[")) throw usageError(`${absent} is missing`);
  if (args.length > wanted.length && !wanted.at(-1)?.includes("...")) {
    throw usageError(
      `unexpected argument "${args[wanted.length]}": put text with spaces in quotes`,
    );
  }
  return { flags, args };
}

function flagsAmong(words: string[]): string[] {
  return words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
}

/** Runs a command line against a group of commands, and returns the exit code. Never throws. */
export async function dispatch(
  root: { name: string; summary: string; target: Command | Group },
  argv: readonly string[],
  host: Host,
): Promise<number> {
  let { name, summary, target } = root;
  const words = [...argv];
  const has = (...flags: string[]): boolean => flagsAmong(words).some((w) => flags.includes(w));
  try {
    while ("commands" in target) {
      const named = words[0] !== undefined && !words[0].startsWith("-");
      if (!named && has("--help", "-h", "--version")) break;
      const word = named ? words.shift() : target.fallback;
      if (word === undefined) {
        host.stderr.write(helpOf(name, summary, target));
        return EXIT.invalid;
      }
      const entry = Object.hasOwn(target.commands, word) ? target.commands[word] : undefined;
      if (!entry) {
        throw usageError(
          `unknown command "${word}": ${suggest(word, Object.keys(target.commands))}`,
        );
      }
      [name, summary, target] = [`${name} ${word}`, entry.summary, await entry.load()];
    }
    if ("commands" in target || has("--help", "-h", "--version")) {
      host.stdout.write(has("--version") ? `${VERSION}\n` : helpOf(name, summary, target));
      return EXIT.done;
    }
    const { flags, args } = parse(target, words);
    return await target.run(flags as Flags<Record<string, Option>>, args, host);
  } catch (thrown) {
    const error = thrown instanceof CountersignError
      ? thrown
      : new CountersignError("failed", "internal_error", messageOf(thrown));
    const report = redactJson(error.toJSON(), redactor(secretsIn(host.env)));
    const hint = error.code === "usage" ? `\nSee "${name} --help".` : "";
    if (has("--json")) showJson(host, report);
    else host.stderr.write(`${printable(report.message)}${hint}\n`);
    return EXIT[error.kind];
  }
}
