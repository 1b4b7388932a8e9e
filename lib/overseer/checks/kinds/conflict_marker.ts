import type { Signal } from "../../git/signal.ts";
import { type Facts, type Mark, marked } from "../../languages/facts.ts";
import { conflictsOf, mayConflict } from "../../languages/source/conflicts.ts";
import type { Check, ParsedChange } from "../check.ts";
import { addedMarks, placeOf } from "../marks.ts";
import { raise } from "../raise.ts";

function conflictsIn(file: Facts): Mark[] {
  if (!mayConflict(file.text)) return [];
  return conflictsOf(file.path, file.source).map((marker) => marked(file, marker));
}

function find({ files }: ParsedChange): Signal[] {
  const detail = "a merge conflict is not resolved";
  return addedMarks(files, conflictsIn).map((mark) =>
    raise("conflict_marker", { file: mark.file, at: mark.at, detail, concerns: placeOf(mark) })
  );
}

export const CONFLICT_MARKER: Check = {
  kind: "conflict_marker",
  title: "A conflict marker was left in",
  class: "fault",
  fix: "Resolve the conflict.",
  raisedWhen: "a line of `<<<<<<<` or `>>>>>>>` is added to a text file",
  notRaisedWhen: "it is in a string, a comment, a code fence, a patch or a snapshot",
  find,
};
