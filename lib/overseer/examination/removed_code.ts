// What a change took out of the code. A check of something that is gone may rightly go with it.
import { languageOf } from "../languages/languages.ts";
import { oncePer } from "../languages/source/lookup.ts";
import { mask } from "../languages/source/mask.ts";
import { isProgram } from "./file_kinds.ts";
import type { SortedChange } from "./sort.ts";
import type { Version } from "./version.ts";

const WORD = /[A-Za-z_$][\w$]{2,}/g;
/** Words that a program loses by chance when a few lines go. */
const COMMON = new Set(
  `and assert async await bool break case catch class const continue def elif else err error Error
  except export false False fmt for from func function import int length len let map match mut new
  nil None not null pub raise range return self Some str string String test this throw true True try
  type typeof undefined use value var while with`.split(/\s+/),
);

/** The names and quoted words in the changed programs of one version. Comments do not count. */
function wordsInCode(version: Version, { code, tests }: SortedChange): Set<string> {
  const words = new Set<string>();
  for (const path of code.filter(isProgram)) {
    const text = version.bytes(path)?.toString("latin1") ?? "";
    const language = languageOf(path);
    const masked = language && mask(text, language.syntax);
    const holdsTests = masked && tests.includes(path);
    const end = holdsTests ? language.testCodeStart?.(path, masked.code) : undefined;
    const names = (masked?.code ?? text).slice(0, end).match(WORD) ?? [];
    const quoted = text.slice(0, end).match(/(?<=["']-{0,2})[\w$]{3,}(?=["'])/g) ?? [];
    for (const word of [...names, ...quoted]) words.add(word);
  }
  return words;
}

/** A program that was not read may still hold whatever seems to be gone. */
function hasUnreadCode({ code, now }: SortedChange): boolean {
  return code.some((path) => isProgram(path) && now.unread.has(path));
}

/** The words that the change took out of the code altogether. */
const removedWords = oncePer((change: SortedChange) => {
  if (hasUnreadCode(change)) return new Set<string>();
  const kept = wordsInCode(change.now, change);
  const words = [...wordsInCode(change.old, change)];
  return new Set(words.filter((word) => !kept.has(word) && !COMMON.has(word)));
});

/** A name that some test code uses and does not itself define, and that the code no longer has. */
export function lostSubject(text: string, change: SortedChange): string | undefined {
  const isOwn = (word: string) =>
    new RegExp(String.raw`\b(const|let|var) ${word.replaceAll("$", "\\$")}\b`).test(text);
  return text.match(WORD)?.find((word) => removedWords(change).has(word) && !isOwn(word));
}

function sizeOfCode(version: Version, { code, now }: SortedChange): number {
  const sizes = code.filter((path) => !now.unread.has(path))
    .map((path) => version.text(path)?.match(/\w+/g)?.length ?? 0);
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Whether there is less code after the change than before, as when a feature is dropped. */
export const shrinksCode: (change: SortedChange) => boolean = oncePer((change) =>
  !hasUnreadCode(change) && sizeOfCode(change.now, change) < sizeOfCode(change.old, change)
);
