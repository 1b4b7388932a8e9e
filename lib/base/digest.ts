import { createHash } from "node:crypto";
import { canonicalJson } from "./json.ts";

/** SHA-256 in hex. */
export function sha256(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

/** A digest of JSON values. Parts cannot run into each other, and key order does not count. */
export function digestOf(...parts: unknown[]): string {
  return sha256(canonicalJson(parts));
}
