// Writes a report to a file that the user has named.
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { CountersignError, messageOf } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import { writeWhole } from "../../platform/whole_file.ts";

function cannotSave(file: string, error: unknown): never {
  const message = `the report cannot be saved as ${oneLine(file)}: ${messageOf(error)}`;
  throw new CountersignError("failed", "not_saved", message, { file });
}

/** Makes the folder that is to hold `file`. Throws `not_saved`. */
export async function makeRoomFor(file: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true }).catch((error) => cannotSave(file, error));
}

/** Writes a report, and makes its folder if need be. Throws `not_saved`. */
export async function saveReport(file: string, text: string): Promise<void> {
  await writeWhole(file, text).catch((error) => cannotSave(file, error));
}
