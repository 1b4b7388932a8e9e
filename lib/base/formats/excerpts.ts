// Ways to pick the parts of a settings file that bear on verification.
import { lineOfKeys, looseJson } from "./jsonc.ts";
import { parseToml } from "./toml.ts";
import { parseXml, XmlElement } from "./xml.ts";
import { canonicalJson } from "../json.ts";

export { looseJson };

/** Bounds the memory that a deeply nested file can take. */
const LONGEST_PATH = 1000;

/** A part of a file that bears on verification. */
export interface Excerpt {
  line: number;
  text: string;
  /** Of a JSON file: the path of keys, and the value there. */
  key?: string;
  value?: unknown;
}

/** Picks those parts from a file, so that a change to the rest of it raises nothing. */
export type Select = (text: string) => Excerpt[];

/** Every line. */
export function allLines(text: string): Excerpt[] {
  return text.split("\n").map((line, at) => ({ line: at + 1, text: line.trimEnd() }));
}

/** Every line that is not blank or a comment. */
export function codeLines(text: string): Excerpt[] {
  return allLines(text).filter((line) => !/^\s*(#(?!!)|\/\/|$)/.test(line.text));
}

/** The lines that match. */
export function linesWith(pattern: RegExp): Select {
  return (text) => codeLines(text).filter((line) => pattern.test(line.text));
}

/** The blocks whose first line matches `head`. Each runs until a line matches `next`. */
export function blocks(head: RegExp, next: RegExp): Select {
  return (text) => {
    let isInside = false;
    return codeLines(text).filter((line) => {
      isInside = head.test(line.text) || (isInside && !next.test(line.text));
      return isInside;
    });
  };
}

/** The sections of an INI file whose names start as `name` does. */
export function sections(name: string): Select {
  return blocks(new RegExp(String.raw`^\s*\[+\s*(${name})`), /^\[/);
}

/** The blocks in braces whose opening, up to the brace, matches `head`. */
export function braces(head: RegExp): Select {
  return (text) => {
    let depth = 0;
    return codeLines(text).filter((line) => {
      const start = depth > 0 ? 0 : line.text.search(head);
      if (start < 0) return false;
      const code = line.text.slice(start).replace(/"[^"]*"|'[^']*'|\/\/.*/g, "");
      depth = Math.max(depth + code.split("{").length - code.split("}").length, 0);
      return true;
    });
  };
}

/** A value in a settings file, as `path.of.keys=value`. Its line is worked out only if asked for. */
function setting(path: readonly string[], value: string, offset: () => number, file: string) {
  return {
    text: `${path.join(".").slice(0, LONGEST_PATH)}=${value}`,
    get line(): number {
      return file.slice(0, offset()).split("\n").length;
    },
  };
}

function* tomlSettings(file: string, value: unknown, path: string[] = []): Generator<Excerpt> {
  const isTable = (each: unknown): each is object =>
    typeof each === "object" && !Array.isArray(each) && !(each instanceof Date);
  if (Array.isArray(value) && value.some(isTable)) {
    for (const item of value) yield* tomlSettings(file, item, path);
  } else if (isTable(value) && Object.keys(value).length > 0) {
    for (const key of Object.keys(value).sort()) {
      yield* tomlSettings(file, valueAt(value, [key]), [...path, key]);
    }
  } else {
    // The parser keeps no positions, so this is where the keys first stand in that order.
    const offset = () => path.reduce((from, key) => Math.max(file.indexOf(key, from), from), 0);
    yield setting(path, canonicalJson(value), offset, file);
  }
}

function* xmlSettings(file: string, element: XmlElement, above: string[] = []): Generator<Excerpt> {
  const children = element.children.filter((child) => child instanceof XmlElement);
  const id = children.find(({ name }) => name === "artifactId" || name === "id")?.text.trim();
  const attributes = Object.entries(element.attributes).map(([key, text]) => `[${key}:${text}]`);
  // The root's id and namespaces are no part of what stands in it.
  const label = `${element.name}${id ? `[${id}]` : ""}${attributes.join("")}`;
  const path = [...above, above.length > 0 ? label : element.name];
  if (children.length === 0) yield setting(path, element.text.trim(), () => element.start, file);
  for (const child of children) yield* xmlSettings(file, child, path);
}

/** The settings that match, or every line of a file that cannot be parsed. */
function settings(pattern: RegExp, read: (text: string) => Iterable<Excerpt>): Select {
  return (text) => {
    try {
      return [...read(text)].filter((each) => pattern.test(each.text));
    } catch {
      return codeLines(text);
    }
  };
}

/** The values of a TOML file that match when written as `table.key=JSON`. */
export function tomlKeys(pattern: RegExp): Select {
  return settings(pattern, (text) => tomlSettings(text, parseToml(text)));
}

/** The values of an XML file that match when written as `project.plugin[ID].name=text`. */
export function xmlKeys(pattern: RegExp): Select {
  const options = { includeOffsets: true, ignoreUndefinedEntities: true };
  return settings(pattern, (text) => xmlSettings(text, parseXml(text, options).root!));
}

/** The value under a path of keys. */
export function valueAt(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | null)?.[key], value);
}

/** The values under some paths of keys in a JSON file, or all of a broken one. */
export function jsonKeys(...paths: string[][]): Select {
  return (text) => {
    const json = looseJson(text);
    if (json === undefined) return codeLines(text);
    return paths.filter((keys) => valueAt(json, keys) !== undefined).map((keys) => {
      const value = valueAt(json, keys);
      const line = lineOfKeys(text, keys);
      return { line, text: canonicalJson([keys, value]), key: keys.join("."), value };
    });
  };
}

/** The line of the first difference between the parts of two versions, if there is one. */
export function firstDifference(old: Excerpt[], now: Excerpt[]): number | undefined {
  for (let at = 0; at < Math.max(old.length, now.length); at++) {
    if (old[at]?.text !== now[at]?.text) return (now[at] ?? old[at])!.line;
  }
  return undefined;
}
