// The frame of a screen that is about one tenant, with the form that chooses it.
import { type Content, markup } from "../../base/text/html/markup.ts";
import { callIn, type TunerContext } from "../policy/context.ts";
import { tenantsWithHistory } from "../history/history.ts";
import { pageWords } from "../locales/page_words.ts";
import { DEMO_TENANT } from "../policy/recruiter.ts";
import { listedTenants } from "../tools/tenants.ts";
import { SECRET_PARAMETER } from "./guard.ts";
import { emptyState, type Fields, hiddenFields, type Screen, type Site, type Tab } from "./site.ts";
import { troubleInWords } from "./trouble.ts";

const NAMES_MS = 30_000;

/** Tenants' names by their ids. `isWhole` is false when the token may reach others too. */
interface KnownTenants {
  names: Map<string, string>;
  isWhole: boolean;
}

async function knownTenants(context: TunerContext): Promise<KnownTenants> {
  const [listed, recorded] = await Promise.all([
    listedTenants(callIn(context)).catch(() => undefined),
    tenantsWithHistory(context).catch((): string[] => []),
  ]);
  const names = new Map(listed);
  for (const id of recorded) if (!names.has(id)) names.set(id, id);
  return { names, isWhole: Boolean(listed?.size) };
}

function tenantField({ names, isWhole }: KnownTenants, chosen: string, site: Site): Content {
  const { text } = site.context;
  const ids = [...new Set([...names.keys(), chosen])].filter(Boolean);
  const options = ids.map((id) => {
    const name = names.get(id) ?? id;
    const label = name === id ? id : `${name} · ${id}`;
    return markup`<option value="${id}" ${id === chosen && markup`selected`}>${label}</option>`;
  });
  const field = isWhole
    ? markup`<select name="tenant">${options}</select>`
    : markup`<input name="tenant" value="${chosen}" list="tenants" required>
      <datalist id="tenants">${options}</datalist>`;
  return markup`<label>${pageWords(text).tenant}${field}</label>`;
}

/** Looks names up for the Waiting screen, which asks every second and must never wait long. */
export function rememberedNames(context: TunerContext): (tenantId: string) => Promise<string> {
  let names: Promise<Map<string, string> | undefined> | undefined;
  let askedAt = -Infinity;
  return async (tenantId) => {
    if (Date.now() - askedAt > NAMES_MS) {
      askedAt = Date.now();
      const fresh = listedTenants(callIn(context)).catch(() => undefined);
      // The old names serve until the new ones have come.
      if (names) fresh.then((found) => found && (names = fresh));
      else names = fresh;
    }
    return (await names)?.get(tenantId) ?? tenantId;
  };
}

/** What a screen about one tenant adds to the frame. */
export interface TenantView {
  /** More fields for the form that chooses the tenant. */
  filters?: Content;
  contentFor(tenantId: string): Promise<Content>;
}

/** A screen about the tenant that the query names or, with none, the first of the user's own. */
export async function tenantScreen(
  site: Site,
  tab: Tab,
  query: Fields,
  view: TenantView,
): Promise<Screen> {
  const { context } = site;
  const words = pageWords(context.text);
  const title = markup`<h1>${words.tabs[tab]}</h1>`;
  try {
    context.service();
  } catch (error) {
    // A console with no service set up says so, and does not ask for a tenant in vain.
    return { tab, content: title, trouble: troubleInWords(context, error) };
  }
  const known = await knownTenants(context);
  const ids = [...known.names.keys()];
  const tenant = query.tenant?.trim() || (ids.find((id) => id !== DEMO_TENANT) ?? ids[0] ?? "");
  const head = markup`${title}
    <form class="row choose">
      ${hiddenFields({ [SECRET_PARAMETER]: site.secret })}
      ${tenantField(known, tenant, site)}${view.filters}
      <button>${words.show}</button>
    </form>`;
  if (!tenant) return { tab, content: [head, emptyState(words.noTenant)] };
  try {
    return { tab, tenant, content: [head, await view.contentFor(tenant)] };
  } catch (error) {
    // The form stays, so that another tenant or other dates can be tried.
    return { tab, tenant, content: head, trouble: troubleInWords(context, error) };
  }
}
