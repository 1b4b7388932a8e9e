// The four read tools, for every Observer whose agent is not Pi.
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import path from "node:path";
import type { Env } from "../../../base/env.ts";
import type { JsonObject } from "../../../base/json.ts";
import { type Redact, redactor, secretsIn } from "../../../base/redact.ts";
import { type Confines, whyClosed } from "../../observers/confines.ts";
import { searchableFiles } from "../../observers/searchable.ts";
import { clip } from "../../../base/text/escape.ts";
import { globMatcher } from "../../../base/user_files/globs.ts";
import { lineMatcher } from "./line_matcher.ts";

/** Claude Code and Codex shorten a longer result by themselves, in ways that we could not name. */
const RESULT_LENGTH = 24_000;
const LARGEST_FILE_BYTES = 64 * 1024 * 1024;
const MATCH_LENGTH = 500;
const MOST_CONTEXT = 20;

/** A whole number above 0. Models often send one as text. */
function countIn(value: unknown): number | undefined {
  const count = Math.floor(Number(value));
  return count > 0 ? count : undefined;
}

function patternIn({ pattern }: JsonObject): string {
  if (typeof pattern === "string" && pattern !== "") return pattern;
  throw new Error("Give a pattern.");
}

/** How many of the first lines fit in one result. */
function fitting(lines: readonly string[]): number {
  let room = RESULT_LENGTH;
  const end = lines.findIndex((line) => (room -= line.length + 1) < 0);
  return end < 0 ? lines.length : end;
}

function listing(lines: readonly string[], whenEmpty: string): string {
  const shown = lines.slice(0, fitting(lines));
  if (shown.length < lines.length) {
    shown.push(`[${lines.length - shown.length} more: narrow the search.]`);
  }
  return shown.join("\n") || whenEmpty;
}

/** Reads what one review's confines allow. Each tool throws a sentence for the model when it fails. */
export class Reader {
  readonly #confines: Confines;
  readonly #env: Env;
  readonly #signal: AbortSignal;
  readonly #redact: Redact;

  constructor(confines: Confines, env: Env, signal: AbortSignal) {
    this.#confines = confines;
    this.#env = env;
    this.#signal = signal;
    this.#redact = redactor(secretsIn(env));
  }

  async read(args: JsonObject): Promise<string> {
    const text = await this.#textOf(await this.#open(args.path));
    if (text === undefined) throw new Error("That is not a text file.");
    if (text === "") return "[The file is empty.]";
    const lines = text.replace(/\n$/, "").split("\n");
    const start = (countIn(args.offset) ?? 1) - 1;
    if (start >= lines.length) throw new Error(`The file has only ${lines.length} lines.`);
    const wanted = lines.slice(start, start + (countIn(args.limit) ?? lines.length));
    const shown = wanted.slice(0, fitting(wanted));
    if (shown.length === 0) {
      shown.push(`${clip(wanted[0]!, RESULT_LENGTH)} [The line is cut here.]`);
    }
    const end = start + shown.length;
    if (end < lines.length) {
      shown.push(`[Lines ${start + 1}-${end} of ${lines.length}. Go on with offset ${end + 1}.]`);
    }
    return shown.join("\n");
  }

  async ls(args: JsonObject): Promise<string> {
    const entries = await readdir(await this.#open(args.path), { withFileTypes: true });
    const names = entries.map((entry) => entry.isDirectory() ? `${entry.name}/` : entry.name);
    return listing(names.filter((name) => name !== ".git/").sort(), "[The folder is empty.]");
  }

  async find(args: JsonObject): Promise<string> {
    const files = await this.#filesAt(args.path, patternIn(args));
    return listing(files.map((file) => this.#nameOf(file)), "Nothing found");
  }

  async grep(args: JsonObject): Promise<string> {
    const matchesIn = lineMatcher(patternIn(args), {
      literal: String(args.literal) === "true",
      ignoreCase: String(args.ignoreCase) === "true",
    });
    const context = Math.min(countIn(args.context) ?? 0, MOST_CONTEXT);
    let room = Math.min(countIn(args.limit) ?? 100, 1000);
    const found: string[] = [];
    for (const file of await this.#filesAt(args.path, String(args.glob || "**"))) {
      this.#signal.throwIfAborted();
      const name = this.#nameOf(file);
      const text = await this.#textOf(file).catch(({ message }) =>
        void found.push(`[${name} was not searched. ${message}]`)
      );
      const lines = text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [];
      const matches = matchesIn(lines);
      found.push(...excerpts(name, lines, matches.slice(0, room), context));
      room -= matches.length;
      if (room < 0) return listing([...found, "[There are more matches: narrow the search.]"], "");
    }
    return listing(found, "No matches found");
  }

  /** The real path of what the model names, if it may read that. */
  async #open(given: unknown): Promise<string> {
    const absolute = path.resolve(this.#confines.folder, String(given || "."));
    const real = await realpath(absolute).catch(() => undefined);
    // The name as given is judged first, so that a refusal tells nothing of what lies outside.
    const isNamedFile = real !== undefined && this.#confines.files.includes(real);
    const fault = isNamedFile ? undefined : this.#whyClosed(absolute) ??
      (real === undefined ? "does not exist in the workspace" : this.#whyClosed(real));
    if (fault) throw new Error(`Refused: that path ${fault}.`);
    return real!;
  }

  #whyClosed(absolute: string): string | undefined {
    return whyClosed(absolute, this.#confines, path);
  }

  #nameOf(file: string): string {
    if (this.#confines.files.includes(file)) return file;
    return path.relative(this.#confines.folder, file).replaceAll(path.sep, "/");
  }

  /** The open files at a path that fit a glob. No link below that path is followed. */
  async #filesAt(given: unknown, glob: string): Promise<string[]> {
    const top = await this.#open(given);
    if (!(await stat(top)).isDirectory()) return [top];
    const isNegated = glob.startsWith("!");
    const fits = globMatcher([isNegated ? glob.slice(1) : glob]);
    const files = [];
    for (const file of await searchableFiles(top, this.#env, this.#signal)) {
      const names = [path.relative(top, file).replaceAll(path.sep, "/"), this.#nameOf(file)];
      if (names.some((name) => fits(name)) === isNegated || this.#whyClosed(file)) continue;
      if (await realpath(file).catch(() => undefined) === file) files.push(file);
    }
    return files;
  }

  /** A file's text with secrets masked, or undefined if it is binary. */
  async #textOf(file: string): Promise<string | undefined> {
    const status = await stat(file);
    // Reading a pipe would never end.
    if (!status.isFile()) throw new Error("That is not a file: use ls for a folder.");
    if (status.size > LARGEST_FILE_BYTES) throw new Error("That file is too large to read.");
    const bytes = await readFile(file);
    return bytes.subarray(0, 8000).includes(0) ? undefined : this.#redact(bytes.toString());
  }
}

/** The matching lines as `FILE:N: text`, and those around them as `FILE-N- text`. */
function excerpts(
  name: string,
  lines: readonly string[],
  matches: readonly number[],
  context: number,
): string[] {
  const shown = [];
  let next = 0;
  for (const match of matches) {
    const last = Math.min(match + context, lines.length - 1);
    for (next = Math.max(next, match - context); next <= last; next++) {
      const mark = matches.includes(next) ? ":" : "-";
      shown.push(`${name}${mark}${next + 1}${mark} ${clip(lines[next]!, MATCH_LENGTH)}`);
    }
  }
  return shown;
}
