import type { Text } from "../locales/authority_words.ts";

/** A request that the authority turns down. It is worded only once the language is known. */
export class Rejection extends Error {
  readonly status: number;
  readonly wording: (text: Text) => string;
  /** Tells a client more exactly than the status what went wrong. */
  readonly code: "broken_tenant_file" | undefined;

  constructor(status: number, wording: (text: Text) => string, code?: Rejection["code"]) {
    super(`rejected with status ${status}`);
    this.status = status;
    this.wording = wording;
    this.code = code;
  }
}

/** A rejection's cause in the operator's words. Any other error is thrown on. */
export function causeOf(error: unknown, text: Text): string {
  if (error instanceof Rejection) return error.wording(text);
  throw error;
}
