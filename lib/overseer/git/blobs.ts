// Reads files out of git trees, many from one process.
import { Buffer } from "node:buffer";
import { type GitOptions, gitStream } from "./git.ts";

/** An object by id or as `TREE:PATH`, and the most of it that is worth holding. */
export interface BlobRequest {
  name: string;
  maxBytes: number;
  /** Is shown a file over the limit piece by piece, since that file is never held whole. */
  onExcess?(piece: Buffer): void;
}

/** The object that git is in the middle of sending. */
interface Incoming {
  size: number;
  received: number;
  /** Where its contents go. Undefined if it is not a file, and empty if it is over its limit. */
  bytes: Buffer | undefined;
}

const LINE_BREAK = 0x0a;

/** What follows a header line. Nothing does if the object is missing. */
function announced(header: string, { maxBytes }: BlobRequest): Incoming | undefined {
  const [, type, digits] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(header) ?? [];
  if (!type) return undefined;
  const size = Number(digits);
  const bytes = type === "blob" ? Buffer.alloc(size <= maxBytes ? size : 0) : undefined;
  return { size, received: 0, bytes };
}

/**
 * Hands over each requested file in order, holding one at a time. One that is missing or is not a
 * file is undefined. One over its limit is empty, so compare `size` before taking it for empty.
 */
export async function readBlobs(
  requests: readonly BlobRequest[],
  options: GitOptions,
  take: (bytes: Buffer | undefined, index: number, size: number) => unknown,
): Promise<void> {
  if (requests.length === 0) return;
  const input = requests.map(({ name }) => `${name}\n`).join("");
  let index = 0;
  let header = "";
  let object: Incoming | undefined;
  for await (const chunk of gitStream(["cat-file", "--batch", "--buffer"], { ...options, input })) {
    for (let at = 0; at < chunk.length;) {
      if (!object) {
        const end = chunk.indexOf(LINE_BREAK, at);
        header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
        if (end < 0) break;
        at = end + 1;
        object = announced(header, requests[index]!);
        header = "";
        if (!object) await take(undefined, index++, 0);
      } else if (object.received < object.size) {
        const piece = chunk.subarray(at, at + object.size - object.received);
        if (object.bytes?.length) piece.copy(object.bytes, object.received);
        else if (object.bytes) requests[index]!.onExcess?.(piece);
        object.received += piece.length;
        at += piece.length;
      } else {
        // A line break follows the contents.
        at++;
        await take(object.bytes, index++, object.size);
        object = undefined;
      }
    }
  }
}
