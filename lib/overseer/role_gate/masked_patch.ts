// A patch with its secrets masked, which must still apply to files that hold them.
import { Buffer } from "node:buffer";
import { MASK, type Redact } from "../../base/redact.ts";
import { patchLines, splitPatch } from "../git/diff_parser.ts";

/** A patch's bytes as latin1, one character a byte. */
export type RawText = string;

/** {@link Redact} for raw text. Text that holds no secret keeps its bytes, UTF-8 or not. */
export function maskRaw(raw: RawText, redact: Redact): RawText {
  const text = Buffer.from(raw, "latin1").toString();
  const masked = redact(text);
  return masked === text ? raw : Buffer.from(masked).toString("latin1");
}

/** One file's part of a patch, masked, and less what `git apply` can do without. */
export function slimPart(part: RawText, redact: Redact): RawText {
  // The second block of a binary patch is the way back, and holds the old contents.
  const forward = /^[^]*?\nGIT binary patch\n[^]*?\n\n/.exec(part)?.[0];
  if (forward) return forward;
  // Git reads an empty line as a blank line of context. A blob's id could confirm a guessed secret.
  return part.split("\n").filter((line) => !line.startsWith("index "))
    .map((line) => line === " " ? "" : maskRaw(line, redact)).join("\n");
}

/**
 * Puts back the masked lines that a patch keeps or removes, from the files that it applies to. The
 * lines that it adds stay masked. `read` is given a raw path, and answers "" for no such file.
 */
export async function unmaskOldLines(
  patch: RawText,
  read: (path: RawText) => Promise<RawText>,
): Promise<RawText> {
  if (!patch.includes(MASK)) return patch;
  const parts = [];
  for (const part of splitPatch(patch)) {
    const path = /^--- a\/([^\t\n]+)/m.exec(part)?.[1] ?? "";
    const old = part.includes(MASK) ? (await read(path)).split("\n") : [];
    const lines = patchLines(part).map(({ text, oldLine }) => {
      const real = oldLine && text.includes(MASK) ? old[oldLine - 1] : undefined;
      return real?.startsWith(text.slice(1, text.indexOf(MASK))) ? text[0] + real : text;
    });
    parts.push(`${lines.join("\n")}\n`);
  }
  return parts.join("");
}
