// Masks secrets in a record that will be read again.
import type { Redact } from "../../base/redact.ts";

/**
 * Members that hold our own names and digests. A password can be as plain as `postgres`, and a
 * record whose Role or tree was masked with it could never be matched again.
 */
const IDENTIFIERS = new Set([
  "at",
  "code",
  "commit",
  "decision",
  "effect",
  "id",
  "kind",
  "profile",
  "reproduction",
  "role",
  "severity",
  "snapshot_digest",
  "status",
  "tree",
  "verdict",
]);

/** A copy of a JSON value with its free text masked. */
export function maskRecord<Value>(value: Value, redact: Redact): Value {
  const mask = (key: string, inner: unknown): unknown =>
    typeof inner === "string" && !IDENTIFIERS.has(key) ? redact(inner) : inner;
  return JSON.parse(JSON.stringify(value, mask));
}
