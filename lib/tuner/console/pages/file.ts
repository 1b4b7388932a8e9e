// What every page of the tuner shares, and the frame of one that is saved as a file.
import { setting } from "../../../base/env.ts";
import { LEAST_SECRET, redactJson, redactor } from "../../../base/redact.ts";
import { type Content, markup } from "../../../base/text/html/markup.ts";
import { renderPage } from "../../../base/text/html/page.ts";
import { facts } from "../../../base/text/html/parts.ts";
import type { Catalogue } from "../../locales/catalogue.ts";
import { callIn, type TunerContext } from "../../policy/context.ts";
import { tenantNameOf } from "../../tools/tenants.ts";
import { timeInWords } from "../../locales/settings_in_words.ts";
import { PAGES_STYLE } from "./style.ts";
import { auditWords } from "../../locales/audit_words.ts";
import { pageWords } from "../../locales/page_words.ts";

/** A copy of stored data with the service's token masked: a caller may have typed it anywhere. */
export function withoutToken<Value>({ env }: TunerContext, value: Value): Value {
  const token = setting(env, "REPLY_AUTHORITY_BEARER_TOKEN") ?? "";
  return token.length < LEAST_SECRET ? value : redactJson(value, redactor([token]));
}

/** Where a change ran, in words: an operator must not take a local trial for the live service. */
export function serviceInWords(service: string, text: Catalogue): string {
  return /^local(:|$)/.test(service) ? pageWords(text).waiting.localService : service;
}

/** A page to send or to print, and a name for it. */
export interface EvidenceFile {
  name: string;
  html: string;
}

/** One self-contained page about a tenant. `at` is the time that its name carries. */
export async function evidenceFile(
  context: TunerContext,
  { tenantId, kind, at }: {
    tenantId: string;
    kind: "history" | "replays" | "audits";
    at: string | number;
  },
  content: Content,
): Promise<EvidenceFile> {
  const { text } = context;
  const words = pageWords(text);
  const employer = await tenantNameOf(callIn(context), tenantId);
  const title = (kind === "audits" ? auditWords(text).page : words[kind]).title(employer);
  const about = facts([
    [words.tenant, employer === tenantId ? tenantId : text.aside(employer, tenantId)],
    [text.terminal.service, serviceInWords(context.service(), text)],
    [words.madeAt, timeInWords(context.now())],
  ]);
  const body = markup`<main><h1>${title}</h1>${about}${content}</main>`;
  // Some browsers and mail programs drop a name that is not ASCII.
  const stem = [tenantId, kind, timeInWords(at).replace(":", "")].join("-");
  return {
    name: `${stem.replace(/\W+/g, "-").replace(/^-/, "")}.html`,
    html: renderPage({ title, language: words.language, body, style: PAGES_STYLE }),
  };
}
