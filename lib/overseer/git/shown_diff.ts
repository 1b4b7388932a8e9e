// A diff as rows with line numbers, for a page that people read.
import type { Redact } from "../../base/redact.ts";
import { partsByHeader, patchLines } from "./diff_parser.ts";
import type { Change, Workspace } from "./workspace.ts";

/** The most of a diff that a page holds. Each file gets a fair share. */
const MOST_BYTES = 1024 * 1024;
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

function rowsOf(part: string, redact: Redact): DiffRow[] {
  return patchLines(part).flatMap(({ type, text, oldLine, newLine }): DiffRow[] => {
    if (type === "same" || type === "added" || type === "removed") {
      return [{ type, text: redact(text.slice(1)).replace(/\r$/, ""), oldLine, newLine }];
    }
    const isShown = type === "hunk" || /^(\\|(old|new) mode )/.test(text);
    return isShown ? [{ type: "note", text: redact(text) }] : [];
  });
}

/** The files that differ between two trees, with their rows. A secret file has none. */
export async function shownDiff(
  workspace: Workspace,
  { from, to }: { from: string; to: string },
  redact: Redact,
): Promise<FileDiff[]> {
  const { excerpt, changes, cut } = await workspace.diff(from, to, { maxBytes: MOST_BYTES });
  const parts = partsByHeader(excerpt);
  const cutPaths = new Set(cut);
  return changes.map((change) => ({
    ...change,
    path: redact(change.path),
    oldPath: change.oldPath && redact(change.oldPath),
    rows: parts.get(headerOf(change))?.flatMap((part) => rowsOf(part, redact)) ?? [],
    isCut: cutPaths.has(change.path),
  }));
}
