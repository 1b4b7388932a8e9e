import { canonicalJson } from "../../core/json.ts";
import { closing, mask } from "./mask.ts";

/** A part of a file that bears on verification. */
export interface Excerpt {
  line: number;
  text: string;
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

/** The blocks whose first line matches `head`; each runs until a line matches `next`. */
export function blocks(head: RegExp, next: RegExp): Select {
  return (text) => {
    let inside = false;
    return codeLines(text).filter((line) =>
      inside = head.test(line.text) || (inside && !next.test(line.text))
    );
  };
}

/** The sections of a TOML or INI file whose names start as `name` does. */
export function sections(name: string): Select {
  return blocks(new RegExp(String.raw`^\s*\[+\s*(${name})`), /^\[/);
}

/** The lines from each match of `head` to the end that `endOf` finds for it. */
function ranges(head: RegExp, endOf: (text: string, found: RegExpExecArray) => number): Select {
  return (text) => {
    const lineAt = (at: number) => text.slice(0, at).split("\n").length;
    const spans = [...text.matchAll(head)].map((m) => [lineAt(m.index), lineAt(endOf(text, m))]);
    return codeLines(text).filter(({ line }) => spans.some(([a, b]) => a! <= line && line <= b!));
  };
}

/** The blocks in braces whose opening, up to the brace, matches `head`. */
export function braces(head: RegExp): Select {
  return ranges(head, (text, found) => closing(text, found.index + found[0].length - 1));
}

/** The Maven plugins whose ids match. */
export function plugins(id: string): Select {
  const head = new RegExp(`<artifactId>[^<]*(${id})[^<]*plugin</artifactId>`, "g");
  return ranges(head, (text, { index }) => Math.max(text.indexOf("</plugin>", index), index));
}

/** JSON that may have comments and trailing commas; undefined if it is broken. */
export function looseJson(text: string): unknown {
  const { comments } = mask(text, "java");
  const kept = [0, ...comments.map(([, end]) => end)].map((at, n) =>
    text.slice(at, comments[n]?.[0])
  );
  try {
    return JSON.parse(kept.join("").replace(/,(?=\s*[}\]])/g, ""));
  } catch {
    return undefined;
  }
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
      const at = keys.reduce((from, key) => Math.max(text.indexOf(`"${key}"`, from), from), 0);
      const value = canonicalJson([keys, valueAt(json, keys)]);
      return { line: text.slice(0, at).split("\n").length, text: value };
    });
  };
}

/** The line of the first difference between the chosen parts of two versions, if there is one. */
export function firstDifference(select: Select, before = "", after = ""): number | undefined {
  const [old, now] = [before, after].map((text) => text ? select(text) : []) as [
    Excerpt[],
    Excerpt[],
  ];
  for (let at = 0; at < Math.max(old.length, now.length); at++) {
    if (old[at]?.text !== now[at]?.text) return (now[at] ?? old[at])!.line;
  }
  return undefined;
}
