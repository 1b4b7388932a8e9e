// The Replays screen: one of a tenant's kept replays, with its replies filtered and in pages.
import { callIn, commandFor } from "../policy/context.ts";
import { clip } from "../../base/text/escape.ts";
import { type Content, markup } from "../../base/text/html/markup.ts";
import { notice } from "../../base/text/html/parts.ts";
import { type EvidenceFile, withoutToken } from "./pages/file.ts";
import { isNotable, replayFile, replayRows, replaySummary } from "./pages/replay.ts";
import { riskBadge } from "./pages/change.ts";
import { replayStateOf } from "./pages/replay_state.ts";
import { pageWords } from "../locales/page_words.ts";
import {
  listReplays,
  readReplay,
  type ReplayHeading,
} from "../evaluation/questions/kept_replays.ts";
import {
  outcomesIn,
  type ReplayRow,
  tallyOf,
  worstFirst,
} from "../evaluation/questions/replay_rows.ts";
import { requireTenant } from "../tools/tenants.ts";
import { commandWords } from "../locales/command_words.ts";
import { timeInWords } from "../locales/settings_in_words.ts";
import {
  currentIf,
  emptyState,
  type Fields,
  fileButton,
  linkTo,
  type Screen,
  type Site,
} from "./site.ts";
import { tenantScreen } from "./tenants.ts";

const ROWS_ON_SCREEN = 50;

/** One way to narrow the replies. */
interface Filter {
  name: string;
  label: string;
  rows: ReplayRow[];
}

/** The first filter is the usual one. */
function filtersOf(rows: readonly ReplayRow[], { context: { text } }: Site): Filter[] {
  const words = pageWords(text).replays;
  const sorted = worstFirst(rows);
  const byOutcome = outcomesIn(tallyOf(rows)).map((outcome) => ({
    name: outcome,
    label: commandWords(text).replay.outcomes[outcome],
    rows: sorted.filter((row) => row.outcome === outcome),
  }));
  return [
    { name: "notable", label: words.notable, rows: sorted.filter(isNotable) },
    ...byOutcome,
    { name: "all", label: words.all, rows: sorted },
  ];
}

/** The replies that the query's `show` and `page` ask for. The rest of it names the replay. */
function repliesPart(site: Site, rows: readonly ReplayRow[], query: Fields): Content {
  const { text } = site.context;
  const words = pageWords(text).replays;
  const filters = filtersOf(rows, site);
  const chosen = filters.find(({ name }) => name === query.show) ?? filters[0]!;
  const link = (show: string, page?: number): string =>
    `${linkTo(site, "/replays", { ...query, show, page: page?.toString() })}#replies`;
  const chips = filters.map((filter) =>
    markup`<a href="${link(filter.name)}" ${currentIf(filter === chosen)}
      >${filter.label} ${filter.rows.length}</a>`
  );

  const pages = Math.ceil(chosen.rows.length / ROWS_ON_SCREEN);
  const page = Math.max(1, Math.min(pages, Number.parseInt(query.page ?? "") || 1));
  const skipped = (page - 1) * ROWS_ON_SCREEN;
  const shown = chosen.rows.slice(skipped, skipped + ROWS_ON_SCREEN);
  const turn = (to: number, label: string): Content =>
    to >= 1 && to <= pages &&
    markup`<a class="button" href="${link(chosen.name, to)}">${label}</a>`;
  const range = words.range(skipped + 1, skipped + shown.length, chosen.rows.length);
  const pager = markup`<nav class="row">
    ${turn(page - 1, words.previous)}<span class="muted">${range}</span>${
    turn(page + 1, words.next)
  }
  </nav>`;

  return markup`<h2 id="replies">${words.replies}</h2>
    <nav class="row chips" aria-label="${words.filter}">${chips}</nav>
    ${shown.length > 0 ? replayRows(shown, text) : notice(words.nothingHere)}
    ${pages > 1 && pager}`;
}

/** Links to the tenant's other replays. */
function othersPart(site: Site, headings: readonly ReplayHeading[], shownId: string): Content {
  if (headings.length < 2) return undefined;
  const links = headings.map((heading) => {
    const { id, tenantId, at, reason } = heading;
    const link = linkTo(site, "/replays", { tenant: tenantId, id });
    return markup`<li><a href="${link}" ${currentIf(id === shownId)}
      >${timeInWords(at)} ${clip(reason, 60)}</a> ${riskBadge(heading, site.context.text)}</li>`;
  });
  const title = pageWords(site.context.text).replays.others(headings.length);
  return markup`<details class="others"><summary>${title}</summary><ul>${links}</ul></details>`;
}

/** Says how to make a first replay. */
function nothingYet({ context }: Site, tenant: string): Content {
  const words = pageWords(context.text).replays;
  const commands = [["cases", "import", "chats.xlsx"], ["replay", "change.yaml"]]
    .map((command) => commandFor(context, tenant, ...command));
  return emptyState(words.none, words.noneHint, markup`<pre>${commands.join("\n")}</pre>`);
}

async function replayOf(site: Site, tenant: string, query: Fields): Promise<Content> {
  const { context } = site;
  const headings = withoutToken(context, await listReplays(context, tenant));
  const id = query.id || headings[0]?.id;
  if (!id) {
    await requireTenant(callIn(context), tenant);
    return nothingYet(site, tenant);
  }
  const replay = withoutToken(context, await readReplay(context, tenant, id));
  const file = linkTo(site, "/replays/file", { tenant, id });
  return [
    markup`<div class="row tools">${othersPart(site, headings, id)}${fileButton(site, file)}</div>`,
    replaySummary(replay, await replayStateOf(context, replay), context.text),
    repliesPart(site, replay.rows, { tenant, id, show: query.show, page: query.page }),
  ];
}

/** The screen for the tenant and the replay that the query names. By default that is the newest. */
export function replaysScreen(site: Site, query: Fields): Promise<Screen> {
  return tenantScreen(site, "replays", query, {
    contentFor: (tenant) => replayOf(site, tenant, query),
  });
}

/** One replay as a self-contained page, which holds no link to the console. */
export async function replayDownload({ context }: Site, query: Fields): Promise<EvidenceFile> {
  return await replayFile(context, await readReplay(context, query.tenant ?? "", query.id ?? ""));
}
