import type { Signal } from "../../git/signal.ts";
import { type Facts, type Mark, marked } from "../../languages/facts.ts";
import type { Language } from "../../languages/language.ts";
import { lineAround, oncePer } from "../../languages/source/lookup.ts";
import { either } from "../../languages/source/patterns.ts";
import { markerIn } from "../../languages/source/shapes.ts";
import type { Check, ParsedChange } from "../check.ts";
import { addedMarks, MarkChanges, placeOf } from "../marks.ts";
import { quoted, raise } from "../raise.ts";

/** Tools that read comments in any language. */
const ANY_LANGUAGE = /NOSONAR\b|nosemgrep\b|(?:L|GR)COV_EXCL_(?:BR_)?(?:LINE|START)\b/;

const patternsOf = oncePer(({ commentPragma, annotationPragma }: Language) => {
  const { source, flags } = either(
    [commentPragma ?? ANY_LANGUAGE, ANY_LANGUAGE],
    commentPragma?.flags ?? "",
  );
  return {
    anywhere: either([source, annotationPragma ?? source], flags),
    atStart: new RegExp(String.raw`(?:/[/*][/*\s]*|#\s*)(${source})`, `y${flags}`),
    // After code, one comment may follow another: `# why  # noqa`.
    afterCode: new RegExp(String.raw`(?:/[/*]|#)\s*(${source})`, flags),
  };
});

function pragmasIn(file: Facts): Mark[] {
  const patterns = file.language && patternsOf(file.language);
  if (!patterns?.anywhere.test(file.text)) return [];
  const { source, language } = file;
  const comments = source.all("comment").flatMap((comment) => {
    const words = source.textOf(comment).slice(0, 2000);
    const isAfterCode = lineAround(source.code, comment.start).trim() !== "";
    patterns.atStart.lastIndex = 0;
    const found = patterns.atStart.exec(words) ?? (isAfterCode && patterns.afterCode.exec(words));
    return found ? { at: comment.start, label: found[1]! } : [];
  });
  const pragma = language!.annotationPragma;
  const annotations = source.all("annotation")
    .flatMap((node) => pragma ? markerIn(source, node, pragma) : []);
  return [...comments, ...annotations].map((marker) => marked(file, marker));
}

function find({ files }: ParsedChange): Signal[] {
  return addedMarks(files, pragmasIn, new MarkChanges({ arePragmas: true })).map((mark) =>
    raise("check_suppressed", {
      file: mark.file,
      at: mark.at,
      detail: `${quoted(mark.label)} was added`,
      concerns: placeOf(mark),
    })
  );
}

export const CHECK_SUPPRESSED: Check = {
  kind: "check_suppressed",
  title: "A linter, type check or coverage check was suppressed",
  class: "note",
  fix: "Remove the pragma, and fix what the checker reports.",
  raisedWhen: "a type-checker, linter or coverage pragma is added, or names more rules",
  notRaisedWhen: "it moved with the line that it guards, or stayed while that line was rewritten",
  find,
};
