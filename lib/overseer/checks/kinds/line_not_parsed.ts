import type { Signal } from "../../git/signal.ts";
import {
  type Facts,
  type FileChange,
  lineOf,
  lineStartsOf,
  wasThere,
} from "../../languages/facts.ts";
import { mayConflict } from "../../languages/source/conflicts.ts";
import type { Check, ParsedChange } from "../check.ts";
import { quoted, raise } from "../raise.ts";

/** The first new line of a file that the grammar could not read. */
function firstUnparsed(change: FileChange, file: Facts): { at: number; line: string } | undefined {
  const starts = lineStartsOf(file);
  let number = 0;
  for (const { start, end } of file.source.errors) {
    number = Math.max(number, lineOf(file, start) - 1);
    for (; number < lineOf(file, end); number++) {
      const line = file.text.slice(starts[number], starts[number + 1]).trim();
      if (line && !wasThere(change, line)) return { at: starts[number]!, line };
    }
  }
  return undefined;
}

function find({ files }: ParsedChange): Signal[] {
  return files.flatMap((change) => {
    const file = change.after;
    // A conflict has a signal of its own.
    if (!file || !(file.isProduct || file.isTestCode) || mayConflict(file.text)) return [];
    const found = firstUnparsed(change, file);
    if (!found) return [];
    const detail = `${quoted(found.line)} does not parse as ${file.language!.name}, ` +
      "so a signal there may be missed";
    return raise("line_not_parsed", { file, at: found.at, detail, concerns: "" });
  });
}

export const LINE_NOT_PARSED: Check = {
  kind: "line_not_parsed",
  title: "A changed line does not parse",
  class: "note",
  neverBlocks: true,
  fix: "Fix the syntax, if it is wrong.",
  raisedWhen:
    "a changed line of code or tests has a syntax error, or syntax newer than the grammar. One for each file",
  find,
};
