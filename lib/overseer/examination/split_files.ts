// Files that hold both code and tests, or both a package's facts and its test settings.
import { Buffer } from "node:buffer";
import { decodeText } from "../../base/text/decode.ts";
import { canonicalJson } from "../../base/json.ts";
import { looseJson } from "../../base/formats/excerpts.ts";
import { type Facts, testOnlyPartsOf } from "../languages/facts.ts";
import { languageOf } from "../languages/list.ts";
import type { Version } from "./version.ts";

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
const MANIFEST = /(^|\/)(package\.json|deno\.jsonc?)$/;

function splitManifest(bytes: Buffer): SplitFile | undefined {
  const manifest = looseJson(decodeText(bytes));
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

/** Takes out the modules of tests that stand at the top level, beside the code that they test. */
function splitSource(file: Facts): SplitFile {
  const { source, text } = file;
  const modules = testOnlyPartsOf(file).filter(({ start, end }) =>
    !source.nodeAt(start)?.parent && source.all("class", { start, end })[0]?.end === end
  );
  const starts = [0, ...modules.map(({ end }) => end)];
  const code = starts.map((start, at) => text.slice(start, modules[at]?.start)).join("").trimEnd();
  return {
    code,
    tests: modules.map((module) => source.textOf(module)).join("\n\n"),
    withTests: (other) => Buffer.from(`${[code, other].filter(Boolean).join("\n\n")}\n`),
  };
}

/** Whether a file of code in this language usually holds its own tests. */
export function hasInlineTests(path: string): boolean {
  return Boolean(languageOf(path)?.hasInlineTests);
}

/** Takes a loaded file apart. Undefined if it is of no such kind, or is not well formed. */
export function splitFile(version: Version, path: string): SplitFile | undefined {
  const bytes = version.bytes(path);
  if (!bytes?.length) return undefined;
  if (hasInlineTests(path)) return splitSource(version.facts(path)!);
  return MANIFEST.test(path) ? splitManifest(bytes) : undefined;
}

/** The lines of a code file that belong to tests that cannot be taken out of it. */
export function embeddedTests(path: string, text: string): string {
  const pattern = languageOf(path)?.idioms.embeddedTests;
  return (pattern && text.match(pattern)?.join("\n")) ?? "";
}
