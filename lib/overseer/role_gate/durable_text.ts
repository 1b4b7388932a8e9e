// Bytes as text that people can read, and that git's line-end conversion and editors leave alone.
import { Buffer, isUtf8 } from "node:buffer";

/** `\x{0D}` is one byte, and `\x{}` is none. */
const ESCAPE = /\\x\{([0-9A-F]{2})?\}/g;
/** What looks like an escape, controls but the tab, what is not seen, and a line's last space. */
const FRAGILE = /\\(?=x\{)|[^\P{Cc}\t]|[\p{Cf}\p{Zl}\p{Zp}\ufffe\uffff]|\s$/gu;

function escaped(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("hex").toUpperCase().replace(/../g, "\\x{$&}");
}

function durableLine(raw: string): string {
  const bytes = Buffer.from(raw, "latin1");
  return isUtf8(bytes)
    ? bytes.toString().replace(FRAGILE, (found) => escaped(Buffer.from(found)))
    : raw.replace(/\\(?=x\{)|[^\t -~]|\s$/g, (found) => escaped(Buffer.from(found, "latin1")));
}

/** UTF-8 text with no carriage return, no space at a line's end and no blank line at its own. */
export function toDurable(bytes: Uint8Array): string {
  const lines = Buffer.from(bytes).toString("latin1").split("\n");
  return lines.map(durableLine).join("\n").replace(/(?<=^|\n)\n$/, "\\x{}\n");
}

/** The bytes that {@link toDurable} was given. */
export function fromDurable(text: string): Buffer {
  const raw = Buffer.from(text).toString("latin1")
    .replace(ESCAPE, (_, hex?: string) => hex ? String.fromCharCode(parseInt(hex, 16)) : "");
  return Buffer.from(raw, "latin1");
}
