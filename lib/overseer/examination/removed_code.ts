// What a change took out of the code. A check of something that is gone may rightly go with it.
import { testOnlyPartsOf } from "../languages/facts.ts";
import { literalsOf } from "../languages/source/literals.ts";
import { oncePer, spanAt } from "../languages/source/lookup.ts";
import { isProgram } from "./file_kinds.ts";
import type { SortedChange } from "./sort.ts";
import type { Version } from "./version.ts";

const WORD = /[A-Za-z_$][\w$]{2,}/g;
/** A string that is one word, or a flag. */
const QUOTED_WORD = /^-{0,2}([\w$]{3,})$/;
/** Words that a program loses by chance when a few lines go. */
const COMMON = new Set(
  `and assert async await bool break case catch class const continue def elif else err error Error
  except export false False fmt for from func function import int length len let map match mut new
  nil None not null pub raise range return self Some str string String test this throw true True try
  type typeof undefined use value var while with`.split(/\s+/),
);

/** The names and quoted words in the changed programs of one version. Comments do not count. */
function wordsInCode(version: Version, { code }: SortedChange): Set<string> {
  return new Set(
    code.filter(isProgram).flatMap((path) => {
      const file = version.facts(path);
      if (!file?.language) return version.text(path)?.match(WORD) ?? [];
      const names = file.source.matchesOf(WORD).map(({ start, found: [word] }) => ({
        start,
        word,
      }));
      const quoted = literalsOf(file.source).filter(({ type }) => type === "string")
        .map(({ start, value }) => ({ start, word: QUOTED_WORD.exec(value)?.[1] }));
      return [...names, ...quoted].filter(({ start }) => !spanAt(testOnlyPartsOf(file), start))
        .flatMap(({ word }) => word ?? []);
    }),
  );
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
