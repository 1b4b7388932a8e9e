import { isUtf8 } from "node:buffer";
import { readFile, stat } from "node:fs/promises";
import { codeOf, messageOf } from "../errors.ts";
import { FILE_WORDS, type FileWords } from "./file_words.ts";
import { invalidFile } from "./problems.ts";

/** The most that a file written by a person (Role, Profile, change, cases, tenant) may hold. */
export const MAX_FILE_BYTES = 256 * 1024;

/** Throws `invalid_file` for a file past {@link MAX_FILE_BYTES}, before any of it is read. */
export function checkSize(bytes: number, path: string, words: FileWords = FILE_WORDS): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw invalidFile({ path, message: words.tooLarge });
}

/** The text of a person's file, without a BOM and with LF line ends. Throws `invalid_file`. */
export function decodeUserFile(
  bytes: Uint8Array,
  path: string,
  words: FileWords = FILE_WORDS,
): string {
  checkSize(bytes.length, path, words);
  // UTF-16 with no BOM is valid UTF-8 but for its zero bytes.
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw invalidFile({ path, message: words.notText });
  }
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** Reads a person's file as {@link decodeUserFile} does. Errors name it as `shownAs`. */
export async function readUserFile(
  path: string,
  shownAs: string = path,
  words: FileWords = FILE_WORDS,
): Promise<string> {
  function unreadable(error: unknown): never {
    const message = codeOf(error) === "ENOENT" ? words.noFile : messageOf(error);
    throw invalidFile({ path: shownAs, message });
  }
  const info = await stat(path).catch(unreadable);
  if (!info.isFile()) throw invalidFile({ path: shownAs, message: words.notFile });
  checkSize(info.size, shownAs, words);
  return decodeUserFile(await readFile(path).catch(unreadable), shownAs, words);
}
