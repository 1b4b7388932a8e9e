// Files that hold both code and tests, or both a package's facts and its test settings.
import { Buffer } from "node:buffer";
import { canonicalJson } from "../../base/json.ts";
import { looseJson } from "../verify/excerpts.ts";
import { closing } from "../languages/source/blocks.ts";
import { mask } from "../languages/source/mask.ts";

/** A file in two parts, which can be put together with the parts of another version. */
export interface SplitFile {
  /** Equal for two versions whose code is the same. */
  code: string;
  /** Equal for two versions whose tests are the same. */
  tests: string;
  /** This version's code with the `tests` of another. */
  withTests(tests: string): Uint8Array;
}

/** The keys of a `package.json` or `deno.json` that say how the project is checked. */
const CHECKING_KEYS =
  /^(scripts|tasks|test|lint|exclude|jest|mocha|ava|tap|vitest|nyc|c8|eslintConfig|wireit)$/;
const TEST_MODULE = /^#\[cfg\(test\)\]\s*(?:#\[[^\]]{0,200}\]\s*)*(?:pub\s+)?mod \w+\s*\{/gm;

function splitManifest(bytes: Buffer): SplitFile | undefined {
  const manifest = looseJson(new TextDecoder().decode(bytes));
  if (typeof manifest !== "object" || manifest === null) return undefined;
  const entries = Object.entries(manifest);
  const code = Object.fromEntries(entries.filter(([key]) => !CHECKING_KEYS.test(key)));
  const tests = Object.fromEntries(entries.filter(([key]) => CHECKING_KEYS.test(key)));
  return {
    code: canonicalJson(code),
    tests: JSON.stringify(tests),
    withTests(other) {
      // The keys keep their order, since a verify command may check the file's format.
      const others = JSON.parse(other);
      const kept = entries.filter(([key]) => key in code || key in others);
      return Buffer.from(
        `${JSON.stringify({ ...Object.fromEntries(kept), ...others }, null, 2)}\n`,
      );
    },
  };
}

/** Rust keeps unit tests in `#[cfg(test)]` modules, beside the code that they test. */
function splitRust(bytes: Buffer): SplitFile {
  const source = mask(bytes.toString("latin1"), "rust");
  const { text } = source;
  const code = [];
  const tests = [];
  let end = 0;
  for (const { 0: head, index } of source.code.matchAll(TEST_MODULE)) {
    if (index < end) continue;
    code.push(text.slice(end, index));
    end = closing(source, index + head.length - 1);
    tests.push(text.slice(index, end));
  }
  const rest = [...code, text.slice(end)].join("").trimEnd();
  return {
    code: rest,
    tests: tests.join("\n\n"),
    withTests: (other) => Buffer.from(`${[rest, other].filter(Boolean).join("\n\n")}\n`, "latin1"),
  };
}

/** Whether {@link splitFile} can take files of this name apart. */
export function canSplit(path: string): boolean {
  return /\.rs$|(^|\/)(package\.json|deno\.jsonc?)$/.test(path);
}

/** Takes a file apart. Undefined if it is not well formed. */
export function splitFile(path: string, bytes: Buffer): SplitFile | undefined {
  return path.endsWith(".rs") ? splitRust(bytes) : splitManifest(bytes);
}

/** The lines of a code file that belong to tests that cannot be taken out of it. */
export function embeddedTests(path: string, text: string): string {
  if (path.endsWith(".py")) return text.match(/^[ \t]*>>> .*\n.*/gm)?.join("\n") ?? "";
  if (path.endsWith(".rs")) return text.match(/^[ \t]*\/\/[/!].*\bassert.*/gm)?.join("\n") ?? "";
  const start = text.indexOf("import.meta.vitest");
  return start < 0 ? "" : text.slice(start);
}
