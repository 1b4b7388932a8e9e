// Every language that signals can read. To add one, write its folder and add it here.
import { GO } from "./go/mod.ts";
import { JAVA } from "./java/mod.ts";
import { JAVASCRIPT } from "./javascript/mod.ts";
import type { Language } from "./language.ts";
import { PHP } from "./php/mod.ts";
import { PYTHON } from "./python/mod.ts";
import { RUBY } from "./ruby/mod.ts";
import { RUST } from "./rust/mod.ts";

export const LANGUAGES: Language[] = [JAVASCRIPT, PYTHON, GO, RUST, JAVA, RUBY, PHP];

/** A path's extension, in lower case and without its dot. */
export function extensionOf(path: string): string {
  return path.slice(path.lastIndexOf(".") + 1).toLowerCase();
}

/** The language of a file, if signals know it. */
export function languageOf(path: string): Language | undefined {
  const extension = extensionOf(path);
  return LANGUAGES.find(({ grammars }) => Object.hasOwn(grammars, extension));
}
