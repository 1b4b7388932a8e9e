// Why the storage cannot be used, for the operator.
import { CountersignError, messageOf } from "../../base/errors.ts";
import { clip } from "../../base/text/escape.ts";
import { type Catalogue, wordFor } from "./catalogue.ts";

/** The cause of a Store's failure: in words where it is a known one, else as the system gave it. */
export function storeCauseInWords(error: unknown, text: Catalogue): string {
  const details = error instanceof CountersignError ? error.details : {};
  const known = wordFor(text.errors.storeCauses, String(details.reason));
  return known ?? clip(String(details.cause ?? messageOf(error)), 300);
}
