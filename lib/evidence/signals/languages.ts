import { GO, JAVA, RUST } from "./compiled.ts";
import { JAVASCRIPT } from "./javascript.ts";
import type { Language } from "./language.ts";
import { PYTHON } from "./python.ts";

const BY_EXTENSION = new Map(
  [JAVASCRIPT, PYTHON, GO, RUST, JAVA].flatMap((language) =>
    language.extensions.map((extension) => [extension, language] as const)
  ),
);

/** The language of a file, if signals know it. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}
