import type { Text } from "./text.ts";

/** A request that the authority turns down. It is worded only once the language is known. */
export class Rejection extends Error {
  readonly status: number;
  readonly wording: (text: Text) => string;

  constructor(status: number, wording: (text: Text) => string) {
    super(`rejected with status ${status}`);
    this.status = status;
    this.wording = wording;
  }
}
