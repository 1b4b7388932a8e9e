import { CountersignError, messageOf } from "../../core/errors.ts";
import { redactor, secretsIn } from "../../core/redact.ts";
import { clip } from "../../text/escape.ts";
import type { TunerContext } from "../context.ts";

/** Anything thrown, for the operator and with no secret in it. */
export function troubleInWords({ text, env }: TunerContext, error: unknown): string {
  const redact = redactor(secretsIn(env));
  if (error instanceof CountersignError) return redact(error.message);
  return text.aside(text.errors.internal, clip(redact(messageOf(error)), 300));
}
