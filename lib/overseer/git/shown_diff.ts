// A diff as rows with line numbers, for a page that people read.
import type { Redact } from "../../base/redact.ts";
import type { Change, Workspace } from "./workspace.ts";

/** The most of a diff that a page holds. Each file gets a fair share. */
const MOST_BYTES = 1024 * 1024;
const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const ESCAPES: Record<string, string> = { '"': '"', "\\": "\\", "\t": "t", "\n": "n", "\r": "r" };

/** One line of a diff. A `note` is git's own: the start of a hunk, or a change of mode. */
export interface DiffRow {
  type: "same" | "added" | "removed" | "note";
  text: string;
  oldLine?: number;
  newLine?: number;
}

/** One changed file. */
export interface FileDiff extends Change {
  rows: DiffRow[];
  /** Whether rows were left out for their size. */
  isCut: boolean;
}

/** A path as git writes it in a header. */
function asGitQuotes(path: string): string {
  const escaped = path.replace(/["\\]|[^ -~\P{ASCII}]/gu, (character) => {
    const octal = character.charCodeAt(0).toString(8).padStart(3, "0");
    return `\\${ESCAPES[character] ?? octal}`;
  });
  return escaped === path ? path : `"${escaped}"`;
}

function headerOf({ path, oldPath = path }: Change): string {
  return `diff --git ${asGitQuotes(`a/${oldPath}`)} ${asGitQuotes(`b/${path}`)}`;
}

/** The rows under each `diff --git` line. Content always has a prefix, so it cannot pose as one. */
function rowsByHeader(diff: string, redact: Redact): Map<string, DiffRow[]> {
  const files = new Map<string, DiffRow[]>();
  let rows: DiffRow[] = [];
  let next: { old: number; new: number } | undefined;
  for (const line of diff.split("\n")) {
    const hunk = HUNK.exec(line);
    const text = redact(line.slice(1)).replace(/\r$/, "");
    if (line.startsWith("diff --git ")) {
      // A change of type has two parts under the same header.
      rows = files.get(line) ?? [];
      files.set(line, rows);
      next = undefined;
    } else if (hunk) {
      next = { old: Number(hunk[1]), new: Number(hunk[2]) };
      rows.push({ type: "note", text: redact(line) });
    } else if (!next) {
      if (/^(old|new) mode /.test(line)) rows.push({ type: "note", text: line });
    } else if (line[0] === "+") rows.push({ type: "added", text, newLine: next.new++ });
    else if (line[0] === "-") rows.push({ type: "removed", text, oldLine: next.old++ });
    else if (line[0] === " ") {
      rows.push({ type: "same", text, oldLine: next.old++, newLine: next.new++ });
    } else if (line[0] === "\\") rows.push({ type: "note", text: line });
  }
  return files;
}

/** The files that differ between two trees, with their rows. A secret file has none. */
export async function shownDiff(
  workspace: Workspace,
  { from, to }: { from: string; to: string },
  redact: Redact,
): Promise<FileDiff[]> {
  const { excerpt, changes, cut } = await workspace.diff(from, to, { maxBytes: MOST_BYTES });
  const rows = rowsByHeader(excerpt, redact);
  const cutPaths = new Set(cut);
  return changes.map((change) => ({
    ...change,
    path: redact(change.path),
    oldPath: change.oldPath && redact(change.oldPath),
    rows: rows.get(headerOf(change)) ?? [],
    isCut: cutPaths.has(change.path),
  }));
}
