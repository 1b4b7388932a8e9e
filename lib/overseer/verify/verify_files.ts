// Follows a verify command through scripts, package scripts and make targets, without running any.
import { posix } from "node:path";
import type { WatchedFile } from "../runners/common/settings.ts";
import { settingsOf } from "./tool_settings.ts";
import { codeLines, jsonKeys, looseJson, valueAt } from "../../base/formats/excerpts.ts";
import { linesBehind, recipesOf, recipesOnlyAdd } from "./makefile.ts";
import {
  type BaseFiles,
  membersReached,
  type ReadFile,
  readsSettings,
  scriptsOnlyAdd,
} from "./packages.ts";
import { type Command, commandOf, commandsIn, SHELL, valuesOf } from "../../platform/shell.ts";

export type { ReadFile };

const INTERPRETER = /^(node|tsx|ts-node|python[\d.]*|ruby|perl|bun|deno|go|java)$/;
const PACKAGE_RUNNER = /^(npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all)$/;
const SCRIPT_FILE = /\.([cm]?[jt]s|py|rb|pl|go|java)$/;
/** Tests are judged by the other signals, and adding to them is no change of the command. */
const TEST_FILE = /[._-](test|spec)\.\w+$|(^|\/)test_[^/]*$/;
/** Such a file is the tests themselves if it asserts, and otherwise what runs them. */
const TESTS_OR_RUNNER = /(^|\/)tests?\.\w+$/;
const SETTINGS_FLAG = /^(-c|-p|--config(-file)?|--project|--rcfile|--require|--import|--preload)$/;
const MANY_PACKAGES =
  /^(-r|-ws?|-F|--recursive|--workspaces?|--filter|workspaces?|turbo|lerna|nx)$/;
/** How many scripts and tasks are followed. A trail that is longer is reported as cut. */
export const MOST_STEPS = 5000;

/** What stands behind a command. */
export interface Behind {
  watches: WatchedFile[];
  /** Every simple command that it leads to. */
  commands: Command[];
  /** Whether there was more to follow than {@link MOST_STEPS}. */
  isCut: boolean;
}

function runsInManyPackages({ program, args }: Command): boolean {
  return PACKAGE_RUNNER.test(program) &&
    [program, ...args].some((word) => MANY_PACKAGES.test(word));
}

class Trail implements Behind {
  readonly watches: WatchedFile[] = [];
  readonly commands: Command[] = [];
  isCut = false;
  readonly #base: BaseFiles;
  readonly #seen = new Set<string>();

  constructor(base: BaseFiles) {
    this.#base = base;
  }

  /** Follows shell text that runs in `start`. `here` is the folder of the script that holds it. */
  async follow(text: string, start: string, here = start): Promise<void> {
    if (!this.#isNew("text", start, text)) return;
    for (const command of commandsIn(text, start, here)) await this.#command(command);
  }

  #isNew(...parts: string[]): boolean {
    const key = parts.join("\0");
    if (this.#seen.has(key)) return false;
    this.isCut ||= this.#seen.size >= MOST_STEPS;
    this.#seen.add(key);
    return !this.isCut;
  }

  async #command(command: Command): Promise<void> {
    const { path, program, args, operands, folder, inner } = command;
    if (/^(echo|printf)$/.test(program) || !this.#isNew("command", folder, path, args.join("\0"))) {
      return;
    }
    this.commands.push(command);
    this.#watchSettings(command);
    if (path.includes("/")) await this.#script(folder, path);

    const [verb, name = ""] = operands;
    if (SHELL.test(program)) await this.#shell(command);
    else if (/^(make|gmake|just)$/.test(program)) await this.#make(command);
    else if (PACKAGE_RUNNER.test(program)) await this.#packageScripts(command);
    else if (program === "deno" && verb === "task") await this.#task(inner, name, true);
    else if (program === "node" && args.includes("--run")) {
      await this.#task(inner, verb ?? "", false);
    } else if (/^deno@/.test(program)) await this.#command(commandOf(["deno", ...args], folder));
    else if (/^(uv|poetry|pipenv|pdm|hatch)$/.test(program) && verb === "run") {
      await this.#command(commandOf(operands.slice(1, 100), inner));
    }
    if (INTERPRETER.test(program)) await this.#interpreted(command);
  }

  #watchSettings(command: Command): void {
    // A tool may stand anywhere, as in `uv run pytest` or `python -m mypy`.
    for (const tool of new Set([command.program, ...command.operands])) {
      const isRead = (path: string) => readsSettings(tool, command, path, this.#base);
      for (const watch of settingsOf(tool)) this.watches.push({ ...watch, isRead });
    }
    for (const file of valuesOf(command.args, SETTINGS_FLAG)) this.#watch(command.folder, file);
  }

  #watch(folder: string, name: string): string {
    const file = posix.join(folder, name);
    this.watches.push({ file, select: codeLines });
    return file;
  }

  async #shell({ args, operands, folder }: Command): Promise<void> {
    const [inline] = valuesOf(args, /^-\w*c$/);
    if (inline) await this.follow(inline, folder);
    else await this.#script(folder, operands.find((word) => word !== "pipefail") ?? "");
  }

  async #script(folder: string, name: string): Promise<void> {
    const file = this.#watch(folder, name);
    const text = await this.#base.read(file);
    // A wrapper such as gradlew is known by name, and a script in another language cannot be read.
    if (!text || SCRIPT_FILE.test(file) || /^#!(?!.*sh\b)/.test(text)) return;
    await this.follow(text, folder, posix.dirname(file));
  }

  /** Watches the script in a command such as `node check.js`, unless that is a test. */
  async #interpreted({ args, operands, folder }: Command): Promise<void> {
    const runsTool = args.some((word) => /^(--test|-m)$/.test(word)) ||
      /^(test|check|lint|fmt|vet|build)$/.test(operands[0] ?? "");
    const script = operands.find((word) => SCRIPT_FILE.test(word));
    if (!script || runsTool || TEST_FILE.test(script)) return;
    const text = TESTS_OR_RUNNER.test(script) && await this.#base.read(posix.join(folder, script));
    if (!text || !/\b(assert|expect\()/.test(text)) this.#watch(folder, script);
  }

  async #make({ program, args, operands, inner }: Command): Promise<void> {
    const named = new Set(valuesOf(args, /^(-f|--file)$/));
    const usual = program === "just"
      ? ["justfile", "Justfile"]
      : ["GNUmakefile", "makefile", "Makefile"];
    const targets = operands.filter((word) => !named.has(word) && !/^\d+$/.test(word));
    const select = (text: string) => linesBehind(text, targets);
    for (const name of named.size > 0 ? named : usual) {
      const file = posix.join(inner, name);
      this.watches.push({ file, select, onlyAdds: recipesOnlyAdd });
      const recipes = recipesOf(select(await this.#base.read(file) ?? ""));
      for (const recipe of recipes) await this.follow(recipe, inner);
    }
  }

  async #packageScripts(command: Command): Promise<void> {
    const { operands, inner } = command;
    const members = runsInManyPackages(command) ? await membersReached(command, this.#base) : [];
    // Any operand may be the script's name, since `run` is optional.
    const names = operands.filter((word) => word !== "run").map((word) =>
      word === "t" ? "test" : word
    );
    for (const folder of [inner, ...members]) {
      for (const name of names) await this.#task(folder, name, false);
    }
  }

  /** A script of the nearest `package.json`, or a task of the nearest `deno.json`. */
  async #task(folder: string, name: string, isDeno: boolean): Promise<void> {
    if (!this.#isNew("task", folder, name, String(isDeno))) return;
    let hasManifest = false;
    for (const manifest of [...(isDeno ? ["deno.json", "deno.jsonc"] : []), "package.json"]) {
      const file = posix.join(folder, manifest);
      const paths = manifest === "package.json"
        ? ["pre", "", "post"].map((when) => ["scripts", when + name])
        : [["tasks", name]];
      this.watches.push({ file, select: jsonKeys(...paths), onlyAdds: scriptsOnlyAdd });
      const text = await this.#base.read(file);
      hasManifest ||= text !== undefined;
      const json = looseJson(text ?? "");
      for (const task of paths.map((keys) => valueAt(json, keys))) {
        const command = valueAt(task, ["command"]) ?? task;
        if (typeof command === "string") await this.follow(command, folder);
        const dependencies = [valueAt(task, ["dependencies"]) ?? []].flat();
        for (const other of dependencies) await this.#task(folder, String(other), isDeno);
      }
    }
    const isAtRoot = folder.startsWith(".");
    if (!hasManifest && !isAtRoot) await this.#task(posix.dirname(folder), name, isDeno);
  }
}

/** Follows a command that runs in `folder`, a path from the root. */
export async function followCommand(
  command: string,
  folder: string,
  base: BaseFiles,
): Promise<Behind> {
  const trail = new Trail(base);
  await trail.follow(command, folder || ".");
  return trail;
}

/** The scripts and settings behind a command, for a caller that can read files but not list them. */
export async function filesBehind(
  command: string,
  folder: string,
  read: ReadFile,
): Promise<WatchedFile[]> {
  const { watches, commands } = await followCommand(command, folder, {
    read,
    list: () => Promise.resolve([]),
  });
  // The members of a workspace are not known, so the script of any package counts.
  const inAnyPackage = commands
    .filter(runsInManyPackages)
    .map(({ operands }) => jsonKeys(...operands.map((name) => ["scripts", name])));
  return [...watches, ...inAnyPackage.map((select) => ({ file: /(^|\/)package\.json$/, select }))];
}
