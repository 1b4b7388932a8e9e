import type { Language } from "./language.ts";
import { GO } from "./go/mod.ts";
import { JAVA } from "./java/mod.ts";
import { JAVASCRIPT } from "./javascript/mod.ts";
import { PYTHON } from "./python/mod.ts";
import { RUST } from "./rust/mod.ts";

const BY_EXTENSION = new Map(
  [JAVASCRIPT, PYTHON, GO, RUST, JAVA].flatMap((language) =>
    language.extensions.map((extension) => [extension, language] as const)
  ),
);

/** The language of a file, if signals know it. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}
