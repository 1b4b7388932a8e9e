import { type Env, setting } from "../../base/env.ts";
import { en } from "./en/tools.ts";
import { zh } from "./zh/tools.ts";

/** Everything that an operator reads, in one language. The Chinese one gives the type. */
export type Catalogue = typeof zh;

/** English when `REPLY_POLICY_TUNER_LOCALE` is `en` (or `en-GB` and the like), else Chinese. */
export function catalogueFor(env: Env, otherwise = "zh"): Catalogue {
  const locale = setting(env, "REPLY_POLICY_TUNER_LOCALE") ?? otherwise;
  return /^en(glish|[-_].*)?$/i.test(locale) ? en : zh;
}

/** A table's word for a key that comes from outside. */
export function wordFor(table: Record<string, string>, key: string): string | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}
