import { Buffer } from "node:buffer";

const NEWLINE = 10;

/**
 * The lines of a stream, split on LF only: `readline` also splits on U+2028, which JSON leaves
 * unescaped. A line over `maxBytes` yields one `undefined` at once, and is skipped unread.
 */
export async function* linesOf(
  stream: AsyncIterable<Uint8Array>,
  maxBytes = Infinity,
): AsyncGenerator<string | undefined> {
  let parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    for (let start = 0; start < chunk.length;) {
      const at = chunk.indexOf(NEWLINE, start);
      const end = at < 0 ? chunk.length : at;
      const fitted = size <= maxBytes;
      size += end - start;
      if (size <= maxBytes) parts.push(chunk.subarray(start, end));
      else if (fitted) yield undefined;
      start = end + 1;
      if (at < 0) break;
      if (size <= maxBytes) yield Buffer.concat(parts).toString();
      [parts, size] = [[], 0];
    }
  }
  if (size > 0 && size <= maxBytes) yield Buffer.concat(parts).toString();
}

/** A stream's bytes, or undefined as soon as there are more than `limit`. */
export async function bytesUpTo(
  stream: AsyncIterable<Uint8Array> | null | undefined,
  limit: number,
): Promise<Uint8Array | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream ?? []) {
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
