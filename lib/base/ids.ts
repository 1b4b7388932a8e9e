// Every id and secret that is made by chance.
import { randomBytes, randomUUID } from "node:crypto";

/** A UUID, for records and for files that must not collide. */
export function newId(): string {
  return randomUUID();
}

/** Random hex digits, two for each byte. With 16 bytes or more it can serve as a secret. */
export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString("hex");
}

/** An id that sorts by time and is short enough to type, such as `20261225-171640-20cf75`. */
export function datedId(isoTime: string): string {
  const time = isoTime.slice(0, 19).replace(/[-:]/g, "").replace("T", "-");
  return `${time}-${randomHex(3)}`;
}
