import { posix } from "node:path";
import { codeLines, type Excerpt, jsonKeys, looseJson, valueAt } from "./excerpts.ts";
import { settingsOf, type WatchedFile } from "./tool_settings.ts";

/** A file's text in the tree that the change starts from, if it is there. */
export type ReadFile = (path: string) => Promise<string | undefined>;

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"';&|()`])+|[;&|()`\n]/g;
const PREFIX =
  /^(\w+=.*|-.*|\d+[smh]?|if|then|else|do|!|\{|exec|env|time|timeout|nice|cross-env|npx|xvfb-run)$/;
const SHELL = /^((ba|z|da)?sh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|python[\d.]*|ruby|perl|bun|deno|go|java)$/;
const SCRIPT_FILE = /\.([cm]?[jt]s|py|rb|pl|go|java)$/;
/** Tests are judged by the other signals, and adding to them is no change of the command. */
const TEST_FILE = /[._-](test|spec)\.\w+$|(^|\/)test_[^/]*$/;
/** A name for the tests themselves, if the file asserts, and otherwise for what runs them. */
const TESTS_OR_RUNNER = /(^|\/)tests?\.\w+$/;
const SETTINGS_FLAG = /^(-c|-p|--config(-file)?|--project|--rcfile|--require|--import|--preload)$/;
const FOLDER_FLAG = /^(-C|--prefix|--cwd|--dir|--directory)$/;
const MANY_PACKAGES =
  /^(-r|-ws?|-F|--recursive|--workspaces?|--filter|workspaces?|turbo|lerna|nx)$/;
const MOST_STEPS = 500;

/** The simple commands of a shell text, as words with no quotes and `--flag=value` split. */
function commandsOf(text: string): string[][] {
  const commands: string[][] = [[]];
  const code = text.replace(/\\\n/g, " ").replace(/(^|\s)#.*/g, "$1")
    .replace(/\$\(dirname [^)]*\)/g, "$HERE");
  for (const [word] of code.matchAll(WORD)) {
    if (/^[;&|()`\n]$/.test(word)) commands.push([]);
    else commands.at(-1)!.push(...word.replace(/["']/g, "").split(/(?<=^--[\w-]+)=/));
  }
  return commands.filter((words) => words.length > 0);
}

/** The rules for some targets of a Makefile or justfile, with all that they depend on or expand. */
function rulesFor(text: string, targets: readonly string[]): Excerpt[] {
  const items: { names: string[]; lines: Excerpt[]; isRule: boolean }[] = [];
  for (const line of codeLines(text)) {
    if (/^\s/.test(line.text)) items.at(-1)?.lines.push(line);
    else {
      const [, names = "", rule] = /^(?:export\s+)?([^:=?+]*)(:(?!:?=))?/.exec(line.text)!;
      items.push({ names: names.trim().split(/\s+/), lines: [line], isRule: Boolean(rule) });
    }
  }
  const first = items.find(({ names, isRule }) => isRule && !names[0]!.startsWith("."))?.names;
  const always = ["SHELL", "MAKEFLAGS", ".SHELLFLAGS", ".IGNORE", ".DEFAULT_GOAL", "include"];
  const wanted = new Set([...(targets.length > 0 ? targets : first ?? []), ...always]);
  for (const name of wanted) {
    for (const { lines, isRule } of items.filter(({ names }) => names.includes(name))) {
      const body = lines.map((line) => line.text).join("\n");
      const needs = isRule ? lines[0]!.text.replace(/^[^:]*:+/, "").match(/\S+/g) : [];
      const variables = body.match(/(?<=\$[({]|\{\{ ?)\w+/g);
      for (const other of [...needs ?? [], ...variables ?? []]) wanted.add(other);
    }
  }
  return items.filter(({ names }) => names.some((name) => wanted.has(name))).flatMap((i) =>
    i.lines
  );
}

/** The commands among a Makefile's lines, with the variables that those lines set put in. */
function recipesOf(lines: readonly Excerpt[]): string[] {
  const values = new Map([["MAKE", "make"]]);
  for (const { text } of lines) {
    const [, name, value] = /^(?:export\s+)?(\w+)\s*[:?]*=\s*(.*)/.exec(text) ?? [];
    if (name) values.set(name, value!);
  }
  const expand = (text: string) =>
    text.replace(/\$[({](\w+)[)}]/g, (_, name: string) => values.get(name) ?? "");
  return lines.filter(({ text }) => /^\s/.test(text))
    .map(({ text }) => expand(expand(text.replace(/^\s+[@+-]*/, ""))));
}

/** Follows a command through scripts, package scripts and make targets, without running any. */
class Trail {
  readonly watches: WatchedFile[] = [];
  readonly #read: ReadFile;
  readonly #seen = new Set<string>();

  constructor(read: ReadFile) {
    this.#read = read;
  }

  /** `here` is the folder of the script that holds `text`. */
  async follow(text: string, folder: string, here = folder): Promise<void> {
    if (!this.#isNew("text", folder, text)) return;
    for (const all of commandsOf(text)) {
      const words = all.map((word) =>
        word.replace(/^\$HERE/, posix.relative(`/${folder}`, `/${here}`) || ".")
      );
      const start = words.findIndex((word) => !PREFIX.test(word));
      if (words[start] === "cd") {
        if (/^[^$~/]/.test(words[start + 1] ?? "$")) folder = posix.join(folder, words[start + 1]!);
      } else if (start >= 0) await this.#command(words.slice(start), folder);
    }
  }

  #isNew(...key: string[]): boolean {
    const { size } = this.#seen;
    return size < MOST_STEPS && this.#seen.add(key.join("\0")).size > size;
  }

  async #command([path = "", ...args]: string[], folder: string): Promise<void> {
    const program = posix.basename(path);
    if (/^(echo|printf)$/.test(program)) return;
    const valueOf = (flag: RegExp) => args.filter((_, at) => flag.test(args[at - 1] ?? ""));
    const folders = valueOf(FOLDER_FLAG);
    const operands = args.filter((word) => !/^-|^\w+=/.test(word) && !folders.includes(word));
    const inner = posix.join(folder, ...folders);
    // A tool may stand anywhere, as in `uv run pytest` or `python -m mypy`.
    for (const word of [program, ...operands]) this.watches.push(...settingsOf(word));
    for (const file of valueOf(SETTINGS_FLAG)) this.#watch(folder, file);

    if (path.includes("/")) await this.#script(folder, path);
    if (SHELL.test(program)) {
      const [inline] = valueOf(/^-\w*c$/);
      if (inline) await this.follow(inline, folder);
      else await this.#script(folder, operands.find((word) => word !== "pipefail") ?? "");
    } else if (/^(make|gmake|just)$/.test(program)) {
      const named = valueOf(/^(-f|--file)$/);
      const usual = program === "just"
        ? ["justfile", "Justfile"]
        : ["GNUmakefile", "makefile", "Makefile"];
      const targets = operands.filter((word) => !named.includes(word) && !/^\d+$/.test(word));
      await this.#make(inner, named.length > 0 ? named : usual, targets);
    } else if (program === "deno" && operands[0] === "task") {
      await this.#task(inner, operands[1] ?? "", true);
    } else if (/^(npm|pnpm|yarn|bun|turbo|lerna|nx|run-[sp]|npm-run-all)$/.test(program)) {
      const names = operands.map((word) => word === "t" ? "test" : word);
      if ([program, ...args].some((word) => MANY_PACKAGES.test(word))) {
        const select = jsonKeys(...names.map((name) => ["scripts", name]));
        this.watches.push({ file: /(^|\/)package\.json$/, select });
      }
      for (const name of names) await this.#task(inner, name, false);
    } else if (program === "node" && args.includes("--run")) {
      await this.#task(inner, operands[0] ?? "", false);
    } else if (/^(uv|poetry|pipenv|pdm|hatch)$/.test(program) && operands[0] === "run") {
      await this.#command(operands.slice(1), inner);
    } else if (/^deno@/.test(program)) await this.#command(["deno", ...args], folder);

    const runsTests = args.some((word) => /^(--test|-m)$/.test(word)) ||
      /^(test|check|lint|fmt|vet|build)$/.test(operands[0] ?? "");
    const script = operands.find((word) => SCRIPT_FILE.test(word));
    if (!INTERPRETER.test(program) || !script || runsTests || TEST_FILE.test(script)) return;
    const text = TESTS_OR_RUNNER.test(script) && await this.#read(posix.join(folder, script));
    if (!text || !/\b(assert|expect\()/.test(text)) this.#watch(folder, script);
  }

  #watch(folder: string, name: string): string {
    const file = posix.join(folder, name);
    this.watches.push({ file, select: codeLines });
    return file;
  }

  async #script(folder: string, name: string): Promise<void> {
    const file = this.#watch(folder, name);
    const text = await this.#read(file);
    // A wrapper such as gradlew is known by name, and a script in another language cannot be read.
    if (!text || SCRIPT_FILE.test(file) || /^#!(?!.*sh\b)/.test(text)) return;
    await this.follow(text, folder, posix.dirname(file));
  }

  async #make(folder: string, names: string[], targets: string[]): Promise<void> {
    for (const file of names.map((name) => posix.join(folder, name))) {
      this.watches.push({ file, select: (text) => rulesFor(text, targets) });
      const recipes = recipesOf(rulesFor(await this.#read(file) ?? "", targets));
      for (const recipe of recipes) await this.follow(recipe, folder);
    }
  }

  /** A script of the nearest `package.json`, or a task of the nearest `deno.json`. */
  async #task(folder: string, name: string, deno: boolean): Promise<void> {
    if (!this.#isNew("task", folder, name, String(deno))) return;
    let found = false;
    for (const manifest of [...(deno ? ["deno.json", "deno.jsonc"] : []), "package.json"]) {
      const file = posix.join(folder, manifest);
      const paths = manifest === "package.json"
        ? ["pre", "", "post"].map((when) => ["scripts", when + name])
        : [["tasks", name]];
      this.watches.push({ file, select: jsonKeys(...paths) });
      const text = await this.#read(file);
      found ||= text !== undefined;
      for (const task of paths.map((keys) => valueAt(looseJson(text ?? ""), keys))) {
        const command = valueAt(task, ["command"]) ?? task;
        if (typeof command === "string") await this.follow(command, folder);
        for (const other of [valueAt(task, ["dependencies"]) ?? []].flat()) {
          await this.#task(folder, String(other), deno);
        }
      }
    }
    if (!found && !folder.startsWith(".")) await this.#task(posix.dirname(folder), name, deno);
  }
}

/** The scripts and settings behind a command that runs in `folder`, a path from the root. */
export async function filesBehind(
  command: string,
  folder: string,
  read: ReadFile,
): Promise<WatchedFile[]> {
  const trail = new Trail(read);
  await trail.follow(command, folder || ".");
  return trail.watches;
}
