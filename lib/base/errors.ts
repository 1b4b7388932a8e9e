/**
 * Whose turn it is after an error: `refused` (a gate said no), `invalid` (the caller's input),
 * `failed` (the environment, or work that did not finish) or `cancelled`.
 */
export type ErrorKind = "refused" | "invalid" | "failed" | "cancelled";

/** Every error that Countersign raises on purpose. Branch on `code`; show `message` to a person. */
export class CountersignError extends Error {
  /** Always `"CountersignError"`. */
  override readonly name: string = "CountersignError";
  /** The broad class, which decides a command's exit code. */
  readonly kind: ErrorKind;
  /** A stable identifier such as `needs_confirmation`. */
  readonly code: string;
  /** Facts for a program; which ones depends on `code`. */
  readonly details: Record<string, unknown>;

  /** `message` says what failed and what to do next. */
  constructor(
    kind: ErrorKind,
    code: string,
    message: string,
    details: Record<string, unknown> = {},
  ) {
    super(message);
    this.kind = kind;
    this.code = code;
    this.details = details;
  }

  /** The form in which tools and `--json` report an error. */
  toJSON(): { code: string; message: string; details: Record<string, unknown> } {
    return { code: this.code, message: this.message, details: this.details };
  }
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A system error's code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | null | undefined)?.code;
}
