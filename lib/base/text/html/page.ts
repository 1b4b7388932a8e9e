// One page that needs nothing else: no network, and no file beside it.
import { Buffer } from "node:buffer";
import { sha256 } from "../../digest.ts";
import { type Content, markup } from "./markup.ts";
import { BASE_STYLE } from "./style.ts";

/** What a page is made of. `style` and `script` must be constants of ours, never built from data. */
export interface Page {
  title: string;
  /** A language tag, such as `en` or `zh-CN`. */
  language: string;
  /** All of the body. Put what is to be read in a `<main>`. */
  body: Content;
  /** Rules added to the base ones. The policy forbids `style` attributes, so use classes. */
  style?: string;
  /** Only for a page that a server gives. It may then post to and ask that server, and no other. */
  script?: string;
}

function hashOf(code: string): string {
  return `'sha256-${Buffer.from(sha256(code), "hex").toString("base64")}'`;
}

/** The content security policy of a page: its own style and script, and nothing else. */
export function policyOf({ style = "", script }: Pick<Page, "style" | "script">): string {
  const rules = [
    "default-src 'none'",
    "base-uri 'none'",
    `style-src ${hashOf(BASE_STYLE + style)}`,
  ];
  if (script === undefined) rules.push("form-action 'none'");
  else rules.push(`script-src ${hashOf(script)}`, "connect-src 'self'", "form-action 'self'");
  return rules.join("; ");
}

/** A whole HTML document, which carries its own policy. */
export function renderPage(page: Page): string {
  const { title, language, body, style = "", script } = page;
  if (/<\/(style|script)|<!--/i.test(style + script)) {
    throw new TypeError("a style or script must not end its own element");
  }
  return [
    "<!doctype html>",
    markup`<html lang="${language}">`,
    "<head>",
    '<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${policyOf(page)}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    markup`<title>${title}</title>`,
    `<style>${BASE_STYLE}${style}</style>`,
    "</head>",
    markup`<body>${body}`,
    script === undefined ? "" : `<script>${script}</script>`,
    "</body></html>\n",
  ].join("\n");
}
