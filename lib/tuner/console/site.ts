// What every screen of the console shares: its links, its frame and its small parts.
import { sha256 } from "../../base/digest.ts";
import type { Block } from "../../base/text/blocks.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { policyOf, renderPage } from "../../base/text/html/page.ts";
import { notice } from "../../base/text/html/parts.ts";
import type { TunerContext } from "../policy/context.ts";
import { pageWords } from "../locales/page_words.ts";
import { SECRET_PARAMETER } from "./guard.ts";
import { SCRIPT } from "./script.ts";
import { CONSOLE_STYLE } from "./style.ts";

/** What the screens work with. */
export interface Site {
  context: TunerContext;
  secret: string;
  /** A tenant's facts. Only the embedded authority has them to show. */
  factsOf?(tenantId: string): Promise<Block[]>;
}

/** A request's query or form. */
export type Fields = Record<string, string | undefined>;

const TAB_PATHS = {
  waiting: "/",
  policy: "/policy",
  history: "/history",
  replays: "/replays",
  audits: "/audits",
};

/** One of the tabs. */
export type Tab = keyof typeof TAB_PATHS;

/** One screen. */
export interface Screen {
  /** An error page belongs to no tab. */
  tab?: Tab;
  title?: string;
  /** The tenant that the other tabs then open on. */
  tenant?: string;
  content?: Content;
  /** Whether it updates by itself. All of its content must then be made with {@link livePart}. */
  live?: boolean;
  /** What is wrong, shown above everything else. */
  trouble?: string;
}

/** The policy that every answer carries. No other page may frame the console. */
export const CONSOLE_POLICY = `${
  policyOf({ style: CONSOLE_STYLE, script: SCRIPT })
}; frame-ancestors 'none'`;

/** The address of a page of the console, with the secret. Empty fields are left out. */
export function linkTo({ secret }: Site, path: string, fields: Fields = {}): string {
  const query = new URLSearchParams({ [SECRET_PARAMETER]: secret });
  for (const [name, value] of Object.entries(fields)) if (value) query.set(name, value);
  return `${path}?${query}`;
}

/** Fields that a form sends without showing them. */
export function hiddenFields(fields: Fields): Content {
  return Object.entries(fields).map(([name, value]) =>
    markup`<input type="hidden" name="${name}" value="${value}">`
  );
}

/** A part of a live screen. The browser replaces it when `version` changes. */
export function livePart(id: string, content: Content, version?: string): Content {
  const digest = sha256(version ?? String(markup`${content}`)).slice(0, 16);
  return markup`<div id="${id}" data-version="${digest}">${content}</div>`;
}

/** Says that there is nothing to show, and what would bring something. */
export function emptyState(title: string, ...hints: Content[]): Content {
  const lines = hints.filter(Boolean).map((hint) => markup`<div class="muted">${hint}</div>`);
  return markup`<div class="card empty"><h2>${title}</h2>${lines}</div>`;
}

/** A link that saves what is shown as one file. */
export function fileButton({ context }: Site, link: string): Content {
  return markup`<a class="button end" href="${link}">${pageWords(context.text).file}</a>`;
}

/** Marks the link to the page that is shown. */
export function currentIf(isCurrent: boolean): Content {
  return isCurrent && markup`aria-current="page"`;
}

/** A screen as a whole document. */
export function renderScreen(site: Site, screen: Screen): string {
  const words = pageWords(site.context.text);
  const tabs = (Object.keys(TAB_PATHS) as Tab[]).map((tab) => {
    const link = linkTo(site, TAB_PATHS[tab], { tenant: screen.tenant });
    return markup`<a href="${link}" ${currentIf(tab === screen.tab)}>${words.tabs[tab]}</a>`;
  });
  const body = markup`<a class="skip" href="#content">${words.skip}</a>
    <header><div class="row">
      <strong>${words.product}</strong><nav class="tabs">${tabs}</nav>
    </div></header>
    <div class="alerts" role="alert">
      <div id="offline" hidden>${notice(words.offline, "bad")}</div>
      <div id="trouble">${screen.trouble && notice(screen.trouble, "bad")}</div>
    </div>
    <main id="content" ${screen.live && markup`data-live`}>${screen.content}</main>`;
  const name = screen.title ?? (screen.tab && words.tabs[screen.tab]);
  return renderPage({
    title: name ? `${name} · ${words.product}` : words.product,
    language: words.language,
    body,
    style: CONSOLE_STYLE,
    script: SCRIPT,
  });
}
