// Reads the text of a git patch. Every other reader of one is built on this.
import { groupBy } from "../../base/group.ts";

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** The lines of one side of a hunk. With a `count` of 0, `start` is the line before the gap. */
export interface Range {
  start: number;
  count: number;
}

/** One line of a patch. `text` is the line as git wrote it, with its sign. */
export interface PatchLine {
  /** `header` is all before a file's first hunk, and `other` is a note within a hunk. */
  type: "header" | "hunk" | "same" | "added" | "removed" | "other";
  text: string;
  oldLine?: number;
  newLine?: number;
  ranges?: { old: Range; new: Range };
}

/**
 * A patch cut at each `diff --git` line. Content always has a sign, so it cannot pose as one.
 * A change of type has two parts under the same header. Joined, the parts give the patch back.
 */
export function splitPatch(patch: string): string[] {
  return patch ? patch.split(/(?<=\n)(?=diff --git )/) : [];
}

/** The parts of a patch by their `diff --git` line, in order. */
export function partsByHeader(patch: string): Map<string, string[]> {
  return groupBy(splitPatch(patch), (part) => part.split("\n", 1)[0]!);
}

function rangeOf(start: string | undefined, count = "1"): Range {
  return { start: Number(start), count: Number(count) };
}

/** The lines of one part, numbered. Like git, it reads an empty line as a blank line of context. */
export function patchLines(part: string): PatchLine[] {
  let next: { old: number; new: number } | undefined;
  return part.replace(/\n$/, "").split("\n").map((text): PatchLine => {
    const hunk = HUNK.exec(text);
    if (hunk) {
      const ranges = { old: rangeOf(hunk[1], hunk[2]), new: rangeOf(hunk[3], hunk[4]) };
      next = { old: ranges.old.start, new: ranges.new.start };
      return { type: "hunk", text, ranges };
    }
    if (!next) return { type: "header", text };
    const sign = text[0] ?? " ";
    if (sign === "+") return { type: "added", text, newLine: next.new++ };
    if (sign === "-") return { type: "removed", text, oldLine: next.old++ };
    if (sign === " ") return { type: "same", text, oldLine: next.old++, newLine: next.new++ };
    return { type: "other", text };
  });
}
