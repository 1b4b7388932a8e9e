import { Buffer } from "node:buffer";
import { type FileHandle, mkdir, open } from "node:fs/promises";
import { dirname } from "node:path";
import { CountersignError } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import { type Change, diffTree } from "./changes.ts";
import { gitStream } from "./git.ts";
import type { PrivateGit } from "./private_git.ts";

/** A diff as a reviewer is shown it. */
export interface Diff {
  /** The diff, or within the limit the start of each file's part, with a line at each cut. */
  excerpt: string;
  /** The size of the whole diff. */
  bytes: number;
  /** The files that the excerpt shows in part or not at all. */
  cut: string[];
  /** Every changed file. */
  changes: Change[];
}

/** Two trees and the files that differ between them. */
export interface ComparedTrees {
  from: string;
  to: string;
  changes: Change[];
}

const HEADER = "\ndiff --git ";
const CUT_NOTE = "[cut: the rest of this file's diff is left out]\n";
/** Less of a file than this shows little but its name. */
const LEAST_SHARE = 512;

/**
 * The patch in pieces, each with its change. Every line of content has a prefix, so only git can
 * start a line with `diff --git`. A change of type has two parts under the same header.
 */
async function* pieces(
  privateGit: PrivateGit,
  { from, to, changes }: ComparedTrees,
  ...format: string[]
): AsyncGenerator<[Change, Buffer]> {
  let at = -1;
  let header = "";
  // Starts with the last byte given out, so that a header at the start of a chunk is found.
  let held = Buffer.from("\n");
  function piece(bytes: Buffer): [Change, Buffer] {
    const change = changes[at];
    if (!change) throw mismatch();
    return [change, bytes];
  }
  for await (const chunk of gitStream(diffTree(from, to, "-p", ...format), privateGit.own)) {
    held = Buffer.concat([held, chunk]);
    while (true) {
      const start = held.indexOf(HEADER);
      const end = start < 0 ? held.length - HEADER.length : start;
      if (end > 0) {
        yield piece(held.subarray(1, end + 1));
        held = held.subarray(end);
      }
      const lineEnd = start < 0 ? -1 : held.indexOf("\n", 1);
      if (lineEnd < 0) break;
      const line = held.toString("latin1", 1, lineEnd);
      if (line !== header) at++;
      header = line;
      yield piece(held.subarray(1, lineEnd + 1));
      held = held.subarray(lineEnd);
    }
  }
  if (held.length > 1) yield piece(held.subarray(1));
  if (at !== changes.length - 1) throw mismatch();
}

function mismatch(): Error {
  return new CountersignError("failed", "git_failed", "git's patch and its list of files differ");
}

/** A patch that `git apply` accepts, binary files included and secret files left out. */
export async function applicablePatch(
  privateGit: PrivateGit,
  trees: ComparedTrees,
): Promise<Uint8Array> {
  const kept = [];
  for await (const [change, bytes] of pieces(privateGit, trees, "--binary", "--full-index")) {
    if (!change.secret) kept.push(bytes);
  }
  return Buffer.concat(kept);
}

/** The most that each part may take so that all fit in `room`: small parts stay whole. */
function fairShare(sizes: readonly number[], room: number): number {
  const ascending = sizes.toSorted((a, b) => a - b);
  for (const [at, size] of ascending.entries()) {
    const share = Math.floor(room / (ascending.length - at));
    if (size > share) return share;
    room -= size;
  }
  return Infinity;
}

/** The whole lines of `bytes` that fit in `room` together with the note that says so. */
function cutToFit(bytes: Buffer, room: number): string {
  const lastPlace = Math.max(room - CUT_NOTE.length - 1, 0);
  const end = bytes.lastIndexOf("\n", lastPlace) + 1;
  return end > 0 ? bytes.toString("utf8", 0, end) + CUT_NOTE : "";
}

/** As much as fits in `room` of one file's part, which is `size` bytes at `position`. */
async function readPart(
  file: FileHandle,
  { position, size, room }: { position: number; size: number; room: number },
): Promise<{ text: string; isWhole: boolean }> {
  if (size > room && room < LEAST_SHARE) return { text: "", isWhole: false };
  const wanted = Math.min(size, room);
  const { buffer } = await file.read(Buffer.alloc(wanted), 0, wanted, position);
  // It is measured after decoding, since a byte that is not UTF-8 grows to three.
  const bytes = Buffer.from(buffer.toString());
  const isWhole = size <= room && bytes.length <= room;
  return { text: isWhole ? bytes.toString() : cutToFit(bytes, room), isWhole };
}

async function excerptOf(
  file: FileHandle,
  sizes: Map<Change, number>,
  limit: number,
): Promise<Pick<Diff, "excerpt" | "cut">> {
  const share = Math.max(fairShare([...sizes.values()], limit), LEAST_SHARE);
  const cut = [];
  let excerpt = "";
  let position = 0;
  let left = limit;
  for (const [{ path }, size] of sizes) {
    const { text, isWhole } = await readPart(file, { position, size, room: Math.min(share, left) });
    if (!isWhole) cut.push(path);
    excerpt += text;
    left -= Buffer.byteLength(text);
    position += size;
  }
  return { excerpt, cut };
}

/** Writes the whole diff to `path`, less secret files' contents, and takes an excerpt from it. */
export async function writeDiff(
  privateGit: PrivateGit,
  trees: ComparedTrees,
  path: string,
  limit: number,
): Promise<Diff> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const file = await open(path, "w+", 0o600);
  try {
    const sizes = new Map<Change, number>();
    let total = 0;
    for await (const [change, piece] of pieces(privateGit, trees)) {
      if (change.secret && sizes.has(change)) continue;
      const bytes = change.secret ? Buffer.from(withheld(change)) : piece;
      await file.appendFile(bytes);
      sizes.set(change, (sizes.get(change) ?? 0) + bytes.length);
      total += bytes.length;
    }
    return { ...await excerptOf(file, sizes, limit), bytes: total, changes: trees.changes };
  } finally {
    await file.close();
  }
}

function withheld({ path, oldPath = path, status }: Change): string {
  return `diff --git a/${oneLine(oldPath)} b/${oneLine(path)}\n` +
    `[secret file ${status}: its contents are withheld]\n`;
}
