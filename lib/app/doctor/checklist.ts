import { CountersignError, type ErrorKind, messageOf } from "../../base/errors.ts";
import type { Block } from "../../base/text/blocks.ts";

/** One thing that was looked at. A `warning` stops no task. */
export interface Check {
  name: string;
  status: "ok" | "warning" | "failed";
  detail: string;
}

/** Collects the results of checks, so that one failure hides none of the others. */
export class Checklist {
  readonly checks: Check[] = [];
  /** The kind of the first vital check that failed. */
  fault: ErrorKind | undefined;

  /** Notes what `look` says, or what it throws. Answers whether it succeeded. */
  async check(name: string, look: () => Promise<string>, { vital = true } = {}): Promise<boolean> {
    try {
      this.checks.push({ name, status: "ok", detail: await look() });
      return true;
    } catch (error) {
      this.checks.push({ name, status: vital ? "failed" : "warning", detail: messageOf(error) });
      if (vital) this.fault ??= error instanceof CountersignError ? error.kind : "failed";
      return false;
    }
  }

  /** Notes something that the user should know, and that stops nothing. */
  warn(name: string, detail: string): void {
    this.checks.push({ name, status: "warning", detail });
  }
}

/** The checks as a table, with a row for each line of a detail. */
export function checksTable(checks: readonly Check[]): Block {
  const rows = checks.flatMap(({ name, status, detail }) =>
    detail.split("\n").map((line) => [name, status, line])
  );
  return { columns: ["Check", "Result", "Detail"], rows };
}
