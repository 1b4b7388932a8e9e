import { Buffer } from "node:buffer";
import { type GitOptions, gitStream } from "./git.ts";

/** An object by id or as `TREE:PATH`, and the most of it that is worth holding. */
export interface BlobRequest {
  name: string;
  maxBytes: number;
}

/**
 * Hands over each requested file in order, from one git process, holding one at a time. One that is
 * missing or is not a file is undefined; one over its limit is empty.
 */
export async function readBlobs(
  requests: readonly BlobRequest[],
  options: GitOptions,
  take: (bytes: Buffer | undefined, index: number) => void,
): Promise<void> {
  if (requests.length === 0) return;
  const input = requests.map(({ name }) => `${name}\n`).join("");
  let index = 0;
  let header = "";
  let body: { bytes: Buffer | undefined; size: number; read: number } | undefined;
  for await (const chunk of gitStream(["cat-file", "--batch", "--buffer"], { ...options, input })) {
    for (let at = 0; at < chunk.length;) {
      if (body) {
        // The contents are followed by a line break.
        const count = Math.min(body.size + 1 - body.read, chunk.length - at);
        if (body.bytes && body.read < body.bytes.length) {
          chunk.copy(body.bytes, body.read, at, at + count);
        }
        at += count;
        if ((body.read += count) <= body.size) continue;
        take(body.bytes, index++);
        body = undefined;
        continue;
      }
      const end = chunk.indexOf(0x0a, at);
      header += chunk.toString("latin1", at, end < 0 ? chunk.length : end);
      if (end < 0) break;
      at = end + 1;
      const [, type, digits] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(header) ?? [];
      header = "";
      const size = Number(digits);
      const kept = size <= requests[index]!.maxBytes ? size : 0;
      if (type) body = { bytes: type === "blob" ? Buffer.alloc(kept) : undefined, size, read: 0 };
      else take(undefined, index++);
    }
  }
}
