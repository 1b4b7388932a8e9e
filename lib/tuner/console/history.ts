// The History screen: a tenant's entries between two dates.
import { type Content, markup } from "../../text/html/markup.ts";
import { boundOf, HISTORY_LIMITS, type HistoryQuery } from "../history_search.ts";
import type { HistoryEntry } from "../outputs.ts";
import { historyFile, historyPart } from "../pages/history.ts";
import { pageWords } from "../pages/words.ts";
import { requireTenant } from "../tenants.ts";
import { callIn } from "../tools/mod.ts";
import {
  emptyState,
  type Fields,
  fileButton,
  hiddenFields,
  linkTo,
  type Screen,
  type Site,
} from "./site.ts";
import { tenantScreen } from "./tenants.ts";

const ENTRIES_ON_SCREEN = 100;

function periodIn({ context }: Site, query: Fields): HistoryQuery {
  return {
    since: boundOf(context, "since", query.since || undefined),
    until: boundOf(context, "until", query.until || undefined),
  };
}

function undoButton(site: Site, tenant: string, entry: HistoryEntry): Content {
  const canUndo = entry.kind === "write" && Object.keys(entry.undoPatch ?? {}).length > 0;
  if (!canUndo) return undefined;
  return markup`<form class="row" method="post" action="${linkTo(site, "/undo")}">
    ${hiddenFields({ tenant, entry: entry.id })}
    <button>${pageWords(site.context.text).undo.start}</button>
    <span class="muted">${site.context.text.history.canUndo}</span>
  </form>`;
}

async function entriesOf(site: Site, tenant: string, query: Fields): Promise<Content> {
  const { context } = site;
  const words = pageWords(context.text).history;
  const wanted = { ...periodIn(site, query), limit: ENTRIES_ON_SCREEN };
  const entries = await historyPart(context, tenant, wanted, {
    open: false,
    controls: (entry) => undoButton(site, tenant, entry),
  });
  if (!entries) {
    await requireTenant(callIn(context), tenant);
    const isFiltered = Boolean(query.since || query.until);
    return emptyState(isFiltered ? words.none : context.text.history.empty, words.noneHint);
  }
  const file = linkTo(site, "/history/file", { tenant, since: query.since, until: query.until });
  return markup`<div class="row tools">${fileButton(site, file)}</div>${entries}`;
}

/** The screen for the tenant and the dates that the query names. */
export function historyScreen(site: Site, query: Fields): Promise<Screen> {
  const words = pageWords(site.context.text).history;
  const filters = (["since", "until"] as const).map((edge) =>
    markup`<label>${words[edge]}<input type="date" name="${edge}" value="${query[edge]}"></label>`
  );
  const contentFor = (tenant: string): Promise<Content> => entriesOf(site, tenant, query);
  return tenantScreen(site, "history", query, { filters, contentFor });
}

/** The same entries as one self-contained page, which holds no link to the console. */
export function historyDownload(site: Site, query: Fields): Promise<string> {
  const wanted = { ...periodIn(site, query), limit: HISTORY_LIMITS.most };
  return historyFile(site.context, query.tenant ?? "", wanted);
}
