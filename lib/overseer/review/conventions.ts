// The files in which a project tells agents how to work, as the base has them.
import { decodeText } from "../../base/text/decode.ts";
import { readBlobs } from "../git/blobs.ts";
import type { Workspace } from "../git/workspace.ts";
import type { Conventions } from "../observers/evidence.ts";

const NAMES = ["AGENTS.md", "CLAUDE.md"];
const MAX_FOLDERS = 200;
const MAX_FILES = 8;
const MAX_FILE_BYTES = 1024 * 1024;

/** A link to the other file, or a line that only imports it. */
const POINTER = /^@?(\.\/)?(AGENTS|CLAUDE)\.md$/;

/** The top folder and each folder above a changed file, outermost first. Each ends in `/`. */
function foldersAbove(paths: readonly string[]): string[] {
  const folders = new Set([""]);
  for (const path of paths.filter((path) => !path.includes("\n"))) {
    for (const { index } of path.matchAll(/\//g)) folders.add(path.slice(0, index + 1));
  }
  const depthOf = (folder: string): number => folder.split("/").length;
  return [...folders].sort((a, b) => depthOf(a) - depthOf(b)).slice(0, MAX_FOLDERS);
}

/** The conventions in `baseTree` that cover the changed paths. Each text is given once. */
export async function conventionsOf(
  { privateGit }: Workspace,
  baseTree: string,
  changedPaths: readonly string[],
  withheld: readonly string[],
): Promise<Conventions[]> {
  const paths = foldersAbove(changedPaths)
    .flatMap((folder) => NAMES.map((name) => folder + name))
    .filter((path) => !withheld.includes(path));
  const requests = paths.map((path) => ({ name: `${baseTree}:${path}`, maxBytes: MAX_FILE_BYTES }));
  const found: Conventions[] = [];
  const leftOut: string[] = [];
  await readBlobs(requests, privateGit.own, (bytes, index, size) => {
    const text = bytes ? decodeText(bytes).trim() : "";
    const isNew = text && !POINTER.test(text) && !found.some((file) => file.text === text);
    if (isNew && found.length < MAX_FILES) found.push({ path: paths[index]!, text });
    else if (isNew || size > MAX_FILE_BYTES) leftOut.push(paths[index]!);
  });
  if (leftOut.length === 0) return found;
  return [...found, { path: "Other files", text: `[cut: not shown: ${leftOut.join(", ")}]` }];
}
