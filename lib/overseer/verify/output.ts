// What is kept of a command's output.
import { Buffer } from "node:buffer";
import type { Redact } from "../../base/redact.ts";

/** How much of each end the log holds. */
const LOG_END_BYTES = 1024 * 1024;
/** How much of the start is kept, for the runners whose results are read from what they print. */
const HEAD_BYTES = 32 * LOG_END_BYTES;
/** The most that is given up to make a cut fall between lines. */
const MARGIN_BYTES = 4096;

/** The start and the end of a stream, in bounded memory. */
export class Output {
  readonly #head: Buffer[] = [];
  /** A ring, whose oldest byte is where the next one goes. */
  readonly #tail = Buffer.alloc(LOG_END_BYTES);
  #total = 0;

  add(chunk: Buffer): void {
    if (this.#total < HEAD_BYTES) this.#head.push(Buffer.from(chunk));
    while (chunk.length > 0) {
      const copied = chunk.copy(this.#tail, this.#total % LOG_END_BYTES);
      this.#total += copied;
      chunk = chunk.subarray(copied);
    }
  }

  /** The start of the stream, unmasked, and whether that is all of it. */
  start(): { text: string; isWhole: boolean } {
    const bytes = Buffer.concat(this.#head);
    return { text: bytes.toString(), isWhole: bytes.length === this.#total };
  }

  /** Both ends, masked. The line on each side of a cut goes too: half a secret escapes its mask. */
  log(redact: Redact): { log: string; cutBytes: number } {
    if (this.#total <= 2 * LOG_END_BYTES) return { log: redact(this.start().text), cutBytes: 0 };

    const head = Buffer.concat(this.#head, LOG_END_BYTES);
    const headEnd = Math.max(head.lastIndexOf("\n") + 1, LOG_END_BYTES - MARGIN_BYTES);
    const oldest = this.#total % LOG_END_BYTES;
    const tail = Buffer.concat([this.#tail.subarray(oldest), this.#tail.subarray(0, oldest)]);
    const tailStart = tail.subarray(0, MARGIN_BYTES).indexOf("\n") + 1 || MARGIN_BYTES;

    const cutBytes = this.#total - headEnd - (LOG_END_BYTES - tailStart);
    const notice = `\n[cut: ${cutBytes} bytes of output]\n`;
    const log = redact(`${head.subarray(0, headEnd)}${notice}${tail.subarray(tailStart)}`);
    return { log, cutBytes };
  }
}
