// What every page of the tuner shares, and the frame of one that is saved as a file.
import { setting } from "../../../base/env.ts";
import { LEAST_SECRET, redactJson, redactor } from "../../../base/redact.ts";
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { renderPage } from "../../../base/text/html/page.ts";
import type { TunerContext } from "../../policy/context.ts";
import { timeInWords } from "../../locales/settings_in_words.ts";
import { PAGES_STYLE } from "./style.ts";
import { pageWords } from "../../locales/page_words.ts";

/** A copy of stored data with the service's token masked: a caller may have typed it anywhere. */
export function withoutToken<Value>({ env }: TunerContext, value: Value): Value {
  const token = setting(env, "REPLY_AUTHORITY_BEARER_TOKEN") ?? "";
  return token.length < LEAST_SECRET ? value : redactJson(value, redactor([token]));
}

/** One self-contained page, to send or to print. */
export function evidenceFile({ text, now }: TunerContext, title: string, content: Content): string {
  const words = pageWords(text);
  const madeAt = text.pair(words.madeAt, timeInWords(now()));
  const body = markup`<main><h1>${title}</h1><p class="muted">${madeAt}</p>${content}</main>`;
  return renderPage({ title, language: words.language, body, style: PAGES_STYLE });
}
