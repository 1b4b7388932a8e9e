import { CountersignError, messageOf } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { clip } from "../../base/text/escape.ts";
import type { TunerContext } from "../policy/context.ts";

/** Anything thrown, for the operator and with no secret in it. */
export function troubleInWords({ text, env }: TunerContext, error: unknown): string {
  const redact = redactor(secretsIn(env));
  if (error instanceof CountersignError) return redact(error.message);
  return text.aside(text.errors.internal, clip(redact(messageOf(error)), 300));
}
