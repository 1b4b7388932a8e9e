// The text of the extensions that Pi loads with `-e`. The package may run from a URL or a bundle,
// so there is no file to point Pi at: type-checked functions are written out when they are needed.
import { type Confines, whyClosed } from "../../../observers/confines.ts";
import { confine } from "./confinement.ts";
import { decodeReport } from "./decode_report.ts";
import { deliverCorrections } from "./inbox.ts";
import { exitWithParent, requireReport, type Terms } from "./reporting.ts";

/** The title of the dialog with which a Worker asks its host for corrections. */
export const INBOX_DIALOG = "countersign:corrections";

function moduleOf(...statements: string[]): string {
  return [
    'import fs from "node:fs";',
    'import path from "node:path";',
    'import process from "node:process";',
    // A bundler that keeps names wraps inner functions in a call to this.
    "const __name = (value) => value;",
    "export default function (pi) {",
    ...statements,
    "}\n",
  ].join("\n");
}

/** An Observer's extension. */
export function observerExtension(confines: Confines, terms: Terms): string {
  return moduleOf(
    `(${exitWithParent})(process);`,
    `(${requireReport})(pi, ${JSON.stringify(terms)}, ${decodeReport});`,
    `(${confine})(pi, ${JSON.stringify(confines)}, { fs, path, whyClosed: ${whyClosed} });`,
  );
}

/** An overseen Worker's extension. */
export function workerExtension(): string {
  const take = `(context) => context.ui.input(${JSON.stringify(INBOX_DIALOG)}, "")`;
  return moduleOf(`(${deliverCorrections})(pi, ${take});`);
}
