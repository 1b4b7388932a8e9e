import type { Language } from "./language.ts";
import { GO } from "./languages/go.ts";
import { JAVA } from "./languages/java.ts";
import { JAVASCRIPT } from "./languages/javascript.ts";
import { PYTHON } from "./languages/python.ts";
import { RUST } from "./languages/rust.ts";

const BY_EXTENSION = new Map(
  [JAVASCRIPT, PYTHON, GO, RUST, JAVA].flatMap((language) =>
    language.extensions.map((extension) => [extension, language] as const)
  ),
);

/** The language of a file, if signals know it. */
export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}
