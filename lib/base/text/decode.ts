import { readFile } from "node:fs/promises";

/**
 * The text of a project's file, with no BOM and with LF line ends. It is UTF-8 unless a BOM says
 * UTF-16, which PowerShell writes. Bytes that are not valid become U+FFFD.
 */
export function decodeText(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8";
  return new TextDecoder(encoding).decode(bytes).replaceAll("\r\n", "\n");
}

/** Another program's settings file, decoded as above. It is empty if it cannot be read. */
export function readSettingsText(path: string): Promise<string> {
  return readFile(path).then(decodeText, () => "");
}
