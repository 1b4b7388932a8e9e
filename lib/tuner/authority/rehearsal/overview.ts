// What a rehearsed reply can truly say of all the openings that a candidate asks about.
import { sameJson } from "../../../base/json.ts";
import { openingsAskedAbout } from "../facts/scope.ts";
import type { Opening } from "../tenants/openings.ts";
import { PERIODS, type Range, spanOf } from "../tenants/ranges.ts";
import type { Shop, Tenant, Terms } from "../tenants/tenant.ts";

/** A chat message lists no more jobs or shifts than this. */
const MAX_LISTED = 4;

/** Pay and hours from the lowest to the highest, and other terms only where all openings agree. */
export interface Overview extends Omit<Terms, "allowances" | "weekends_off"> {
  shops: Shop[];
  jobs: string[];
}

function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()].slice(
    0,
    MAX_LISTED,
  );
}

/** The facts that answer `message`. */
export function overviewFor(message: string, tenant: Tenant): Overview {
  const openings = openingsAskedAbout(message, tenant);
  const first = openings[0]!;
  const span = (rangeOf: (opening: Opening) => Range | undefined): Range | undefined =>
    spanOf(openings.flatMap((opening) => rangeOf(opening) ?? []));
  const agreed = <Key extends "age" | "payday">(key: Key): Opening[Key] | undefined =>
    openings.every((opening) => sameJson(opening[key], first[key])) ? first[key] : undefined;
  return {
    shops: [...new Set(openings.flatMap(({ shop }) => shop ?? []))],
    jobs: distinct(openings.flatMap(({ job }) => job ?? [])),
    pay: Object.fromEntries(PERIODS.map((period) => [period, span(({ pay }) => pay[period])])),
    shifts: distinct(openings.flatMap(({ shifts }) => shifts)),
    interviews: distinct(openings.flatMap(({ interviews }) => interviews)),
    hours_per_day: span((opening) => opening.hours_per_day),
    days_per_week: span((opening) => opening.days_per_week),
    benefits: first.benefits.filter((benefit) =>
      openings.every(({ benefits }) => benefits.includes(benefit))
    ),
    age: agreed("age"),
    payday: agreed("payday"),
  };
}
