// Turns a Claude Code, Copilot or Pi reviewer file into the text of a read-only Role.
import { Buffer } from "node:buffer";
import { clip, oneLine } from "../../base/text/escape.ts";
import { isObject, type JsonObject } from "../../base/json.ts";
import { invalidFile } from "../../base/user_files/problems.ts";
import { checkSize } from "../../base/user_files/text_file.ts";
import { parse, splitFrontMatter, stringify, type YamlFile } from "../../base/user_files/yaml.ts";
import { linesThatRunCommands } from "./command_lines.ts";
import { isId, isModel, parseRole, stemOf } from "./schema.ts";
import { ROLE_TOOLS, type RoleTool, THINKING_LEVELS } from "./snapshot.ts";

/** A reviewer as a Role. */
export interface ImportedRole {
  id: string;
  /** A valid Role file. Its instructions are the reviewer's, word for word. */
  text: string;
  tools: RoleTool[];
  /** What a Role has no place for. Of other keys only the names are given: they may hold secrets. */
  dropped: { tools: string[]; models: string[]; keys: string[] };
  /** The first lines of its instructions that tell it to run a command. */
  commands: string[];
}

/** Other programs' tools that only read, in lower case, with what stands in for each. */
const READING_TOOLS = new Map(Object.entries<readonly RoleTool[]>({
  "*": ROLE_TOOLS,
  read: ["read"],
  readfile: ["read"],
  view: ["read"],
  notebookread: ["read"],
  grep: ["grep"],
  textsearch: ["grep"],
  usages: ["grep"],
  find: ["find"],
  glob: ["find"],
  filesearch: ["find"],
  ls: ["ls"],
  listdirectory: ["ls"],
  search: ROLE_TOOLS,
  codebase: ROLE_TOOLS,
}));

const CARRIED_KEYS = ["name", "description", "tools", "disallowedtools", "model"];
const LEVEL_KEYS = ["thinking", "effort"];
const PROSE_LINE = /^(name|description|argument-hint)[ \t]*:(.*)$/is;
/** What ends a description that is not valid YAML, where a line such as "user: hi" does not. */
const KEY_LINE = new RegExp(
  `^(${[...CARRIED_KEYS, ...LEVEL_KEYS].join("|")}|color|hooks|skills|memory|permissionMode|` +
    "mcp-?servers|maxTurns|argument-hint|handoffs|target|applyTo)[ \\t]*:",
  "i",
);

/** Quotes free text that its author left bare, keeping every line at its number. */
function quoteProse(frontMatter: string): string {
  const lines = frontMatter.split("\n");
  for (let at = 0; at < lines.length; at++) {
    const [, key, value = ""] = PROSE_LINE.exec(lines[at]!) ?? [];
    if (!key || /^([|>][+-]?|"[^"]*"|'[^']*')$/.test(value.trim())) continue;
    const parts = [value];
    const runsOn = (line: string): boolean =>
      key.toLowerCase() === "description" ? !KEY_LINE.test(line) : /^\s/.test(line);
    for (let next = at + 1; next < lines.length && runsOn(lines[next]!); next++) {
      parts.push(lines[next]!);
    }
    lines.fill("", at, at + parts.length);
    lines[at] = `${key}: ${JSON.stringify(parts.join("\n").trim())}`;
  }
  return lines.join("\n");
}

function readReviewer(source: string, path: string): { attrs: JsonObject; body: string } {
  // Copilot's instruction files need no front matter. One that is only misplaced must not be lost.
  const misplaced = /^---[ \t]*\n(name|description|tools|model):/im.test(source.slice(0, 500));
  if (!source.trimStart().startsWith("---") && !misplaced && /\.md$/i.test(path)) {
    return { attrs: {}, body: source };
  }
  const { frontMatter, firstLine, body } = splitFrontMatter(source, path);
  let file: YamlFile;
  try {
    file = parse(frontMatter, path, { firstLine });
  } catch {
    // Those programs take an unquoted ": " in a description, so people write it.
    file = parse(quoteProse(frontMatter), path, { firstLine });
  }
  const attrs = file.attrs ?? {};
  if (isObject(attrs)) return { attrs, body };
  const message = 'the front matter must be lines of the form "key: value"';
  throw invalidFile({ path, line: firstLine, message });
}

function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
}

/** A list, a line with commas or spaces, or a mapping of names to true. `Bash(a, b)` is one name. */
function toolNames(value: unknown): string[] {
  const items = isObject(value) ? Object.keys(value).filter((name) => value[name] === true) : value;
  return [items].flat().flatMap((item) =>
    textOf(item).match(/[^\s,，、;；()]+(\([^()]*\))?/g) ?? []
  );
}

function standIns(name: string): readonly RoleTool[] {
  // Copilot's own tools may carry their set's name. Any other prefix is an MCP server's.
  return READING_TOOLS.get(name.toLowerCase().replace(/^(read|search)\//, "")) ?? [];
}

function slug(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^a-z0-9_]+/g, "-")
    .slice(0, 100).replace(/^-|-$/g, "");
}

function idFor(name: string, path: string): string {
  const stem = stemOf(path).replace(/\.(agent|chatmode|instructions|prompt)$/i, "");
  // Of a name in another script only scraps would be left, and the file's name says more.
  const latin = !/[^\P{L}\p{Script=Latin}]/u.test(name);
  const id = (latin ? [name, stem] : [stem, name]).map(slug).find(isId);
  if (id) return id;
  const message =
    "neither the name nor the file's name can be an id: rename the file in a-z and 0-9";
  throw invalidFile({ path, message });
}

/** The description without the sample dialogues that tell another agent when to call this one. */
function summaryOf(description: string): string {
  const [summary = ""] = description.replaceAll("\\n", "\n").split(/<example>/i, 1);
  return oneLine(summary).replace(/ ?Examples?:$/, "");
}

/** Converts the text of one reviewer file, which errors name as `path`. Throws `invalid_file`. */
export function convertReviewer(source: string, path: string): ImportedRole {
  const { attrs, body } = readReviewer(source, path);
  if (!body.trim()) throw invalidFile({ path, message: "the file has no instructions to import" });
  const keys = new Map(Object.entries(attrs).map(([key, value]) => [key.toLowerCase(), value]));
  const name = oneLine(textOf(keys.get("name")));
  const id = idFor(name, path);

  const named = toolNames(keys.get("tools") ?? "*");
  const denied = toolNames(keys.get("disallowedtools")).flatMap(standIns);
  const allowed = named.flatMap(standIns);
  const tools = ROLE_TOOLS.filter((tool) => allowed.includes(tool) && !denied.includes(tool));

  // Pi may give the level after the model, as in "provider/model:high".
  const models = [keys.get("model")].flat().map(textOf).filter((m) => m && !/^inherit$/i.test(m));
  const kept = models.find(isModel);
  const suffix = THINKING_LEVELS.find((level) => kept?.endsWith(`:${level}`));
  const levelAt = (key: string) =>
    THINKING_LEVELS.find((level) => level === textOf(keys.get(key)).toLowerCase());
  const levelKey = LEVEL_KEYS.find(levelAt);

  const frontMatter = stringify({
    id,
    name: name && name !== id ? name : undefined,
    description: summaryOf(textOf(keys.get("description"))) || undefined,
    run_with_model: suffix ? kept?.slice(0, -suffix.length - 1) : kept,
    thinking_level: levelKey ? levelAt(levelKey) : suffix,
    tools,
  });
  const text = `---\n${frontMatter}---\n\n${body.trim()}\n`;
  checkSize(Buffer.byteLength(text), path);
  parseRole(text, path);

  const listed = (items: string[]): string[] => [...new Set(items)].map((item) => clip(item, 80));
  const dropped = {
    tools: listed(named.filter((tool) => standIns(tool).length === 0)),
    models: listed(models.filter((model) => model !== kept)),
    keys: listed(
      Object.keys(attrs).filter((key) => ![...CARRIED_KEYS, levelKey].includes(key.toLowerCase())),
    ),
  };
  return { id, text, tools, dropped, commands: linesThatRunCommands(body) };
}
