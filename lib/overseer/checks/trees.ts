// Reads the files of a change out of git. What cannot be read is named, never taken for empty.
import type { Buffer } from "node:buffer";
import { decodeText } from "../../base/text/decode.ts";
import { CountersignError } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import { readBlobs } from "../git/blobs.ts";
import type { Pair, Side } from "../git/changes.ts";
import { lacksCommit } from "../git/commit_tree.ts";
import { gitRecords, type PrivateGit, shown } from "../git/private_git.ts";
import { entriesOf, GITLINK } from "../git/tracked.ts";
import { ConflictSearch } from "../languages/source/conflicts.ts";
import type { UnreadPath } from "../git/signal.ts";
import type { BaseFiles } from "../verify/packages.ts";

const MOST_MIB = 32;
const MOST_BYTES = MOST_MIB * 1024 * 1024;

/** One version of a file, with its contents. */
export interface Loaded extends Side {
  /** Undefined if the file is too large to hold. */
  bytes: Buffer | undefined;
  /** Whether a file that is too large has the lines of a merge conflict. */
  mayConflict: boolean;
}

/** The gap that a file over the size limit leaves. `unseen` says what may be in it. */
export function tooLarge(path: string, unseen: string): UnreadPath {
  const reason = `${oneLine(path)} is over ${MOST_MIB} MiB, so ${unseen}: ` +
    "split it, or have git ignore it";
  return { path, reason };
}

/** Hands over some files in order, one at a time. */
export async function loadFiles(
  privateGit: PrivateGit,
  files: readonly Side[],
  take: (file: Loaded, index: number) => unknown,
): Promise<void> {
  let search = new ConflictSearch();
  const onExcess = (piece: Buffer) => search.take(piece);
  const requests = files.map(({ id }) => ({ name: id, maxBytes: MOST_BYTES, onExcess }));
  await readBlobs(requests, privateGit.own, (bytes, index, size) => {
    const file = files[index]!;
    if (!bytes) {
      const message = `the repository has lost the contents of ${file.path}: run "git fsck"`;
      throw new CountersignError("failed", "git_failed", message, { path: file.path });
    }
    const mayConflict = search.found;
    search = new ConflictSearch();
    return take({ ...file, bytes: size > MOST_BYTES ? undefined : bytes, mayConflict }, index);
  });
}

/** Hands over each changed file with its two versions. Submodules are passed over. */
export function loadPairs(
  privateGit: PrivateGit,
  pairs: readonly Pair[],
  take: (before: Loaded | undefined, after: Loaded | undefined) => unknown,
): Promise<void> {
  const sides = pairs.flatMap((pair) => {
    const files = [pair.before, pair.after].filter((side) => side && side.mode !== GITLINK);
    return files.map((side) => ({
      side: side!,
      isNew: side === pair.after,
      isLast: side === files.at(-1),
    }));
  });
  let held: Loaded | undefined;
  return loadFiles(privateGit, sides.map(({ side }) => side), (file, index) => {
    const { isNew, isLast } = sides[index]!;
    const before = isNew ? held : file;
    held = isLast ? undefined : file;
    return isLast && take(before, isNew ? file : undefined);
  });
}

/** Every file of a tree. */
export async function listFiles(privateGit: PrivateGit, tree: string): Promise<Side[]> {
  const records = await gitRecords(
    ["ls-tree", "-r", "-z", "--end-of-options", tree],
    privateGit.own,
  );
  return [...entriesOf(records)].map(([path, entry]) => {
    const [mode = "", id = ""] = entry.split(" ");
    return { path: shown(path), mode, id };
  }).filter(({ mode }) => mode !== GITLINK);
}

/** The files of `tree`, read when they are asked for. One that is too large is added to `unread`. */
export function filesOf(privateGit: PrivateGit, tree: string, unread: UnreadPath[]): BaseFiles {
  const texts = new Map<string, string | undefined>();
  let paths: Promise<string[]> | undefined;
  return {
    list: () =>
      paths ??= listFiles(privateGit, tree).then((files) => files.map(({ path }) => path)),
    async read(path) {
      const isOutside = /^\.\.?(\/|$)|\n/.test(path);
      if (texts.has(path) || isOutside) return texts.get(path);
      const request = { name: `${tree}:${path}`, maxBytes: MOST_BYTES, onExcess: noteScript };
      let isScript: boolean | undefined;
      function noteScript(piece: Buffer): void {
        isScript ??= !piece.includes(0);
      }
      await readBlobs(
        [request],
        privateGit.own,
        (bytes) => texts.set(path, bytes && decodeText(bytes)),
      );
      if (isScript) {
        unread.push(tooLarge(path, "what the verify command runs through it is not known"));
      }
      return texts.get(path);
    },
  };
}

/** The changed submodules whose files could not be compared. */
export async function unreadSubmodules(
  privateGit: PrivateGit,
  pairs: readonly Pair[],
): Promise<UnreadPath[]> {
  const unread = [];
  for (const { before, after } of pairs) {
    // A submodule that is checked out is in a snapshot as its files, and never as a link.
    if (after?.mode === GITLINK && after.id !== before?.id) {
      const reason =
        `the submodule ${oneLine(after.path)} changed but is not checked out, so its ` +
        'files were not seen: run "git submodule update --init"';
      unread.push({ path: after.path, reason });
    } else if (before?.mode === GITLINK && await lacksCommit(privateGit, before.path, before.id)) {
      const reason =
        `the submodule ${oneLine(before.path)} lacks the commit ${before.id.slice(0, 12)} ` +
        "that the change starts from, so its files could not be compared: fetch that commit in it";
      unread.push({ path: before.path, reason });
    }
  }
  return unread;
}
