import type { Env } from "../../base/env.ts";
import { catalogueFor } from "./catalogue.ts";
import { enAuthority } from "./en/authority.ts";
import { zhAuthority } from "./zh/authority.ts";

/** What the embedded authority says to an operator, in one language. */
export type Text = typeof zhAuthority;

/** The authority's words in each language. */
export const TEXTS: Record<Text["locale"], Text> = { zh: zhAuthority, en: enAuthority };

/** The words that `REPLY_POLICY_TUNER_LOCALE` selects. */
export function textFor(env: Env): Text {
  return TEXTS[catalogueFor(env).locale];
}
