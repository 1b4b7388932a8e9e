// A tenant's facts as a model, or a program, is shown them.
import { plain } from "../facts/claim.ts";
import { namesOf } from "../facts/names.ts";
import { enAgeLimit } from "../../locales/en/authority.ts";
import { type Opening, openingsOf } from "./openings.ts";
import { PERIODS, showHours, showRange } from "./ranges.ts";
import { sharedAndOwn, type Term } from "./shown_terms.ts";
import type { Shop, Tenant } from "./tenant.ts";

/** A large chain would fill a small model's window, so a prompt gives this many shops in full. */
const MAX_SHOPS = 20;

function termsOf(opening: Opening): Record<Term, unknown> {
  const { pay, hours_per_day: hours, days_per_week: days, age } = opening;
  const filled = (items: string[]): string[] | undefined => items.length > 0 ? items : undefined;
  return {
    pay: filled(
      PERIODS.flatMap((period) =>
        pay[period] ? `${showRange(pay[period])} yuan per ${period}` : []
      ),
    ),
    allowances: filled(
      opening.allowances.map(({ name, amount }) => `${name}: ${showRange(amount)} yuan`),
    ),
    benefits: filled(opening.benefits),
    shifts: filled(opening.shifts.map(showHours)),
    interviews: filled(opening.interviews.map(showHours)),
    hours_per_day: hours && showRange(hours),
    days_per_week: days && showRange(days),
    weekends_off: opening.weekends_off,
    age: age && enAgeLimit(age),
    payday: opening.payday?.text,
  };
}

function placeOf({ name, city, district, address, aliases }: Shop): object {
  return { name, city, district, address, aliases: aliases.length > 0 ? aliases : undefined };
}

/** The shops that `texts` name, the most exactly named first, and then the others. */
function byRelevance(tenant: Tenant, texts: string[]): Shop[] {
  const { places, anyPlace } = namesOf(tenant);
  const names = new Set(plain(texts.join("\n")).match(anyPlace));
  const named = [...names].map((name) => [...places.get(name)!]).sort((a, b) =>
    a.length - b.length
  );
  return [...new Set([...named.flat(), ...tenant.shops])];
}

/** The facts for a prompt about `texts`. What holds everywhere is said once. */
export function factSheet(tenant: Tenant, texts: string[]): object {
  const isLarge = tenant.shops.length > MAX_SHOPS;
  const shops = isLarge ? byRelevance(tenant, texts).slice(0, MAX_SHOPS) : tenant.shops;
  const openings = openingsOf(tenant);
  const { shared, own } = sharedAndOwn(openings.map(termsOf));
  const jobsAt = (shop: Shop | undefined): object[] =>
    openings.flatMap((opening, at) =>
      opening.shop === shop ? [{ job: opening.job, ...own[at] }] : []
    );
  return {
    employer: tenant.name,
    everywhere: shared,
    jobs: tenant.shops.length === 0 ? jobsAt(undefined) : undefined,
    shops: shops.map((shop) => ({ ...placeOf(shop), jobs: jobsAt(shop) })),
    shopsNotShown: isLarge ? tenant.shops.length - MAX_SHOPS : undefined,
  };
}

/** Every job at every shop, each with all of its terms. */
export function openingsAsJson(tenant: Tenant): object[] {
  return openingsOf(tenant).map((opening) => ({
    shop: opening.shop && placeOf(opening.shop),
    job: opening.job,
    ...termsOf(opening),
  }));
}
