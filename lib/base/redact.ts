import type { Env } from "./env.ts";

/** What stands in a secret's place. */
export const MASK = "[redacted]";
/** A shorter value is a flag or a count, and no secret. */
export const LEAST_SECRET = 8;

const URL_CREDENTIALS = /(?<=:\/\/)[^\s/"]*:[^\s/"]*(?=@)/g;
const SECRET_NAME =
  /(^|_)(PASS|CREDENTIALS?|(API)?KEY)($|_)|(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|_PWD)($|_)/i;

/** Removes secrets from a text. */
export type Redact = (text: string) => string;

/** Masks each secret (as it is, and URL- or JSON-encoded) and the credentials of any URL. */
export function redactor(secrets: readonly (string | undefined)[]): Redact {
  const all = secrets.filter((secret): secret is string => Boolean(secret))
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)]);
  const forms = [...new Set(all)].sort((a, b) => b.length - a.length);
  return (text) =>
    forms.reduce((rest, form) => rest.replaceAll(form, MASK), text).replace(URL_CREDENTIALS, MASK);
}

/** Values of variables named like secrets. */
export function secretsIn(env: Env): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.trim().length >= LEAST_SECRET ? [value.trim()] : []
  );
}

/** How many secrets `redact` finds in a text. */
export function countSecrets(text: string, redact: Redact): number {
  return redact(text).split(MASK).length - text.split(MASK).length;
}

/** A copy of a JSON value with every string in it redacted. */
export function redactJson<T>(value: T, redact: Redact): T {
  return JSON.parse(
    JSON.stringify(
      value,
      (_key, inner: unknown) => typeof inner === "string" ? redact(inner) : inner,
    ),
  );
}
