// Ways to pick the parts of a settings file that bear on verification.
import { canonicalJson } from "../../base/json.ts";
import { type Span, spanAt } from "../languages/source/lookup.ts";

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

/** The sections of a TOML or INI file whose names start as `name` does. */
export function sections(name: string): Select {
  return blocks(new RegExp(String.raw`^\s*\[+\s*(${name})`), /^\[/);
}

/** The lines from each match of `head` to the end that `endOf` finds for it. */
function ranges(head: RegExp, endOf: (text: string, found: RegExpExecArray) => number): Select {
  return (text) => {
    const lines: Span[] = [];
    let line = 1;
    let counted = 0;
    function lineAt(at: number): number {
      for (; counted < at; counted++) if (text[counted] === "\n") line++;
      return line;
    }
    for (const found of text.matchAll(head)) {
      const isNested = found.index < counted;
      if (!isNested) {
        lines.push({ start: lineAt(found.index), end: lineAt(endOf(text, found)) + 1 });
      }
    }
    return codeLines(text).filter((each) => spanAt(lines, each.line));
  };
}

/** The blocks in braces whose opening, up to the brace, matches `head`. */
export function braces(head: RegExp): Select {
  return ranges(head, (text, found) => {
    let at = found.index + found[0].length;
    for (let depth = 1; depth > 0 && at < text.length; at++) {
      depth += Number("([{".includes(text[at]!)) - Number(")]}".includes(text[at]!));
    }
    return at;
  });
}

/** The Maven plugins whose ids match, but for their versions. */
export function plugins(id: string): Select {
  const head = new RegExp(`<artifactId>[^<]{0,80}(${id})[^<]{0,80}plugin</artifactId>`, "g");
  const whole = ranges(head, (text, { index }) => {
    const end = text.indexOf("</plugin>", index);
    return end < 0 ? text.length : end;
  });
  return (text) => whole(text).filter((line) => !/^\s*<version>[^<]*<\/version>$/.test(line.text));
}

/** JSON that may have comments and trailing commas. Undefined if it is broken. */
export function looseJson(text: string): unknown {
  const bare = text.replace(/("(?:[^"\\\n]|\\.)*"?)|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, "$1");
  try {
    return JSON.parse(bare.replace(/,(?=\s*[}\]])/g, ""));
  } catch {
    return undefined;
  }
}

/** The value under a path of keys. */
export function valueAt(value: unknown, keys: readonly string[]): unknown {
  return keys.reduce((inner, key) => (inner as Record<string, unknown> | null)?.[key], value);
}

/** The line on which a path of keys is most likely written in a JSON file. */
export function lineOfKeys(text: string, keys: readonly string[]): number {
  const at = keys.reduce((from, key) => Math.max(text.indexOf(`"${key}"`, from), from), 0);
  return text.slice(0, at).split("\n").length;
}

/** The values under some paths of keys in a JSON file, or all of a broken one. */
export function jsonKeys(...paths: string[][]): Select {
  return (text) => {
    const json = looseJson(text);
    if (json === undefined) return codeLines(text);
    return paths.filter((keys) => valueAt(json, keys) !== undefined).map((keys) => (
      { line: lineOfKeys(text, keys), text: canonicalJson([keys, valueAt(json, keys)]) }
    ));
  };
}

/** The line of the first difference between the parts of two versions, if there is one. */
export function firstDifference(old: Excerpt[], now: Excerpt[]): number | undefined {
  for (let at = 0; at < Math.max(old.length, now.length); at++) {
    if (old[at]?.text !== now[at]?.text) return (now[at] ?? old[at])!.line;
  }
  return undefined;
}
