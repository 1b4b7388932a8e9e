// The History screen: a tenant's entries between two dates.
import { callIn } from "../policy/context.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { boundOf, HISTORY_LIMITS, type HistoryQuery } from "../history/search.ts";
import type { HistoryEntry } from "../ras/outputs.ts";
import { recordExpired } from "../change/decisions.ts";
import type { EvidenceFile } from "./pages/file.ts";
import { historyFile, historyPart } from "./pages/history.ts";
import { pageWords } from "../locales/page_words.ts";
import { requireTenant } from "../tools/tenants.ts";
import { callTool, tools } from "../tools/mod.ts";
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

/** Calling the tool checks the tenant's id, and that the administrator allows reading. */
async function requireReadable({ context }: Site, tenantId: string): Promise<void> {
  // The history is worth reading even while the approvals cannot be.
  await recordExpired(context).catch(() => {});
  const { output } = await callTool(context, tools.getPolicyHistory, { tenantId, limit: 1 });
  if (output.entries.length === 0) await requireTenant(callIn(context), tenantId);
}

function undoButton(site: Site, tenant: string, entry: HistoryEntry): Content {
  const canUndo = entry.kind === "write" && Object.keys(entry.undoPatch ?? {}).length > 0;
  if (!canUndo || entry.undone) return undefined;
  return markup`<form class="row" method="post" action="${linkTo(site, "/undo")}">
    ${hiddenFields({ tenant, entry: entry.id })}
    <button>${pageWords(site.context.text).undo.start}</button>
    <span class="muted">${site.context.text.history.canUndo}</span>
  </form>`;
}

async function entriesOf(site: Site, tenant: string, query: Fields): Promise<Content> {
  const { context } = site;
  const words = pageWords(context.text).history;
  await requireReadable(site, tenant);
  const shown = { tenant, since: query.since, until: query.until };
  // A later page ends at the moment in `before`, and the form keeps the dates as they were chosen.
  const period = periodIn(site, { ...query, until: query.before || query.until });
  const wanted = { ...period, limit: ENTRIES_ON_SCREEN };
  function more({ at }: HistoryEntry): Content {
    const link = linkTo(site, "/history", { ...shown, before: at });
    return markup`<p><a class="button" href="${link}">${words.earlier}</a></p>`;
  }
  const entries = await historyPart(context, tenant, wanted, {
    open: false,
    controls: (entry) => undoButton(site, tenant, entry),
    more,
  });
  if (!entries) {
    const isFiltered = Boolean(query.since || query.until);
    return emptyState(isFiltered ? words.none : context.text.history.empty, words.noneHint);
  }
  const file = linkTo(site, "/history/file", shown);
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
export async function historyDownload(site: Site, query: Fields): Promise<EvidenceFile> {
  const { tenant = "" } = query;
  await requireReadable(site, tenant);
  const wanted = { ...periodIn(site, query), limit: HISTORY_LIMITS.most };
  return await historyFile(site.context, tenant, wanted);
}
