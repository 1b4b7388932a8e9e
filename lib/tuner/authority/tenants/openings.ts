// A tenant's facts as one row for each job at each shop, with every term that holds there.
import { plain } from "../facts/claim.ts";
import { benefitsStatedIn } from "../facts/benefit_names.ts";
import type { Shop, Tenant, Terms } from "./tenant.ts";
import { readAllowance } from "./values.ts";

/** One job at one shop. Either is undefined when the tenant lists none. */
export interface Opening extends Terms {
  shop: Shop | undefined;
  job: string | undefined;
  /** Whether each benefit that the facts mention is offered, by its kind. */
  offers: ReadonlyMap<string, boolean>;
}

/** Lays `layers` over each other, the most particular last. Benefits add up; the rest replace. */
function merged(layers: Terms[]): Omit<Opening, "shop" | "job"> {
  function last<Key extends keyof Terms>(key: Key): Terms[Key] | undefined {
    const stated = (value: unknown): boolean =>
      Array.isArray(value) ? value.length > 0 : value !== undefined;
    return layers.map((layer) => layer[key]).findLast(stated);
  }
  const allowances = layers.flatMap((layer) => [
    ...layer.benefits.flatMap((benefit) => readAllowance(benefit) ?? []),
    ...layer.allowances,
  ]);
  const stated = layers.flatMap((
    layer,
  ) => [...layer.allowances.map(({ name }) => name), ...layer.benefits]);
  const offers = new Map(stated.flatMap(benefitsStatedIn));
  // A shop's 不包住 takes the place of the chain's 包住.
  const stands = (benefit: string): boolean => {
    const kinds = benefitsStatedIn(benefit);
    return kinds.length === 0 || kinds.some(([kind, offered]) => offers.get(kind) === offered);
  };
  const rates = layers.flatMap(({ pay }) => Object.entries(pay)).filter(([, rate]) => rate);
  return {
    pay: Object.fromEntries(rates),
    allowances: [...new Map(allowances.map((each) => [plain(each.name), each])).values()],
    benefits: [...new Set(layers.flatMap(({ benefits }) => benefits))].filter(stands),
    offers,
    shifts: last("shifts") ?? [],
    interviews: last("interviews") ?? [],
    hours_per_day: last("hours_per_day"),
    days_per_week: last("days_per_week"),
    weekends_off: last("weekends_off"),
    age: last("age"),
    payday: last("payday"),
  };
}

function openingsAt(shop: Shop | undefined, tenant: Tenant): Opening[] {
  const hasOwnJobs = shop !== undefined && shop.jobs.length > 0;
  const jobs = hasOwnJobs ? shop.jobs : tenant.jobs;
  return (jobs.length > 0 ? jobs : [undefined]).map((job) => {
    const chainWide = hasOwnJobs ? tenant.jobs.find(({ name }) => name === job?.name) : job;
    const layers = [tenant, chainWide, shop, hasOwnJobs ? job : undefined];
    return { shop, job: job?.name, ...merged(layers.filter((layer) => layer !== undefined)) };
  });
}

/** Works something out once for each tenant. A rehearsal checks each clause of a policy by itself. */
export function perTenant<T>(build: (tenant: Tenant) => T): (tenant: Tenant) => T {
  const built = new WeakMap<Tenant, T>();
  return (tenant) => {
    if (!built.has(tenant)) built.set(tenant, build(tenant));
    return built.get(tenant)!;
  };
}

/** A tenant's openings. There is always at least one. */
export const openingsOf: (tenant: Tenant) => Opening[] = perTenant((tenant) => {
  const shops = tenant.shops.length > 0 ? tenant.shops : [undefined];
  return shops.flatMap((shop) => openingsAt(shop, tenant));
});
