// Decides which openings a claim is about, and holds it against them.
import { groupBy } from "../../../base/group.ts";
import { type Opening, openingsOf } from "../tenants/openings.ts";
import type { Shop, Tenant } from "../tenants/tenant.ts";
import { type ClaimStatus, type Mention, plain, tidy } from "./claim.ts";
import { namesOf } from "./names.ts";
import {
  employmentSubjects,
  jobSubjects,
  nearest,
  type PlaceMention,
  placeMentions,
  shopSubjects,
  type Subjects,
} from "./subjects.ts";

/** The openings that a claim is about. */
export interface Scope {
  openings: Opening[];
  /** The claim must hold for some opening in each group. "A和B都…" makes two groups. */
  groups: Opening[][];
  /** Whether the words insist that it holds alike for every group. */
  isUniform: boolean;
  /** The one shop, or else the one job, that the openings share. It is named with the facts. */
  label: string | undefined;
}

/** A reply that is being checked. */
export interface Reading {
  tenant: Tenant;
  /** The reply in {@link plain} form. */
  text: string;
  /** The reply with its capitals, for quotes. It is as long as `text`. */
  source: string;
  places: PlaceMention[];
  shops: Subjects<Shop>[];
  jobs: Subjects<string>[];
  scopeOf(mention: Mention): Scope;
}

const EVERY_SHOP =
  /(?:所有|全部|每一?[家个]|各个?|任何|哪[家个])的?(?:门|分)?店.{0,12}(?:都|均|统一)|(?:所有|全部)的?门?店|\b(?:every|each|all)(?: of)?(?: our| the)? (?:shop|store|branch|location)/;
/** What makes a claim of each shop in a city, as in 深圳两家店都包住. */
const EACH_OF_THEM = /(?:[两几三四五六\d]家[门分]?店?|的门?店)全?都.{0,2}$/;
/** A later clause that extends a claim to every shop. */
const SAME_EVERYWHERE =
  /,(?:所有|每一?[家个]|各个?|哪[家个])的?[门分]?店都(?:一样|有|是这样|是)[的哦]*$/;
const OTHER_SHOPS =
  /(?:其[他它余]|别的|有的|有些|部分|个别|不同)的?(?:几家|门?店|地方|城市)|\b(?:other|some) (?:shops|stores|branches)|elsewhere/;
const OTHER_JOBS =
  /(?:其[他它余]|别的|有的|有些|部分|不同)的?(?:岗|职位)|\b(?:other|some) (?:jobs|roles|positions)/;
/** A sentence that speaks of the chain, whatever shop was named before it. */
const CHAIN_WIDE = /各店|各门店|看.{0,6}店|[因按依].{0,2}店|整体|总体|depend|across/;
const PART_TIME = /兼职|小时工|[暑寒]假工|part[- ]time/i;
const FULL_TIME = /全职|正式工|full[- ]time/i;

/** `openings` without those that fail `test`, unless that would leave none. */
function narrowed(openings: Opening[], test: (opening: Opening) => boolean): Opening[] {
  const left = openings.filter(test);
  return left.length > 0 ? left : openings;
}

function atShops(openings: Opening[], shops: ReadonlySet<Shop>): Opening[] {
  return narrowed(openings, ({ shop }) => shop !== undefined && shops.has(shop));
}

function inJobs(openings: Opening[], jobs: ReadonlySet<string>): Opening[] {
  return narrowed(openings, ({ job }) => job !== undefined && jobs.has(job));
}

function inEmployment(openings: Opening[], kinds: ReadonlySet<"part" | "full">[]): Opening[] {
  if (kinds.length !== 1) return openings;
  const isPart = kinds[0]!.has("part");
  const [wanted, other] = isPart ? [PART_TIME, FULL_TIME] : [FULL_TIME, PART_TIME];
  // A job that does not say which it is, and is paid only by the month, is no part-time job.
  const mayBe = ({ job = "", pay }: Opening): boolean =>
    !other.test(job) && !(isPart && pay.month && !pay.hour && !pay.day);
  return narrowed(openings, (opening) => wanted.test(opening.job ?? "") || mayBe(opening));
}

function byShop(openings: Opening[]): Opening[][] {
  return [...groupBy(openings, ({ shop }) => shop).values()];
}

function labelOf(openings: Opening[], all: Opening[]): string | undefined {
  const shared = (name: (opening: Opening) => string | undefined): string | undefined => {
    const isOnlyOne = (among: Opening[]): boolean => new Set(among.map(name)).size === 1;
    return isOnlyOne(openings) && !isOnlyOne(all) ? name(openings[0]!) : undefined;
  };
  const parts = [shared(({ shop }) => shop?.name), shared(({ job }) => job)];
  return parts.filter(Boolean).join(" ") || undefined;
}

function union<Thing>(all: Subjects<Thing>[]): Set<Thing> {
  return new Set(all.flatMap(({ items }) => items.flatMap((item) => [...item])));
}

/** The openings that a candidate's message asks about: all, unless it names a shop or a job. */
export function openingsAskedAbout(message: string, tenant: Tenant): Opening[] {
  const names = namesOf(tenant);
  const text = plain(message);
  // A city or a district in a question is as likely to be where the candidate lives.
  const places = placeMentions(text, text, names)
    .filter(({ mention }) => !names.areas.has(mention.match[0]));
  const there = atShops(openingsOf(tenant), union(shopSubjects(text, places)));
  const speaksOfPast = /做过|干过|以前|之前|\b(?:was|worked|used to)\b/.test(text);
  return speaksOfPast ? there : inJobs(there, union(jobSubjects(text, text, names)));
}

/** Prepares a reply for the check. What it leaves unsaid is taken from the candidate's `question`. */
export function readingOf(reply: string, tenant: Tenant, question: string): Reading {
  const names = namesOf(tenant);
  const all = openingsOf(tenant);
  const text = plain(reply);
  const source = tidy(reply);
  const places = placeMentions(text, source, names);
  const shops = shopSubjects(text, places);
  const jobs = jobSubjects(text, source, names);
  const employments = employmentSubjects(text);
  const asked = question ? openingsAskedAbout(question, tenant) : all;
  const askedShops = new Set(asked.flatMap(({ shop }) => shop ?? []));
  const askedJobs = new Set(asked.flatMap(({ job }) => job ?? []));
  const asksOfJob = atShops(all, askedShops).length > asked.length;

  function shopGroups(mention: Mention): Opening[][] {
    const { before, after, lead, rest } = mention;
    const found = nearest(shops, mention);
    const items = found?.subjects.items ?? [];
    // What follows the subject, up to the claim. An earlier "other shops" is not about this claim.
    const since = found
      ? lead.slice(Math.max(0, lead.length - (mention.match.index - found.subjects.end)))
      : lead;
    const sayingEvery = EVERY_SHOP.test(before + after) || EVERY_SHOP.test(since) ||
      SAME_EVERYWHERE.test(rest);
    if (OTHER_SHOPS.test(since)) return [all];
    if (found && found.nearness !== "earlier") {
      const groups = items.map((item) => atShops(all, item));
      if (found.nearness === "clause" && EACH_OF_THEM.test(before)) return byShop(groups.flat());
      if (sayingEvery) return byShop(found.nearness === "clause" ? groups.flat() : all);
      return /分别|respectively/.test(lead + rest) ? [groups.flat()] : groups;
    }
    if (sayingEvery) return byShop(all);
    if (CHAIN_WIDE.test(lead + rest) || items.length > 1) return [all];
    return [atShops(all, items[0] ?? askedShops)];
  }

  function scopeOf(mention: Mention): Scope {
    const job = nearest(jobs, mention);
    const employment = nearest(employments, mention);
    const isCarriedList = job?.nearness === "earlier" && job.subjects.items.length > 1;
    const named = job?.subjects.items ?? (asksOfJob ? [askedJobs] : []);
    const titles = isCarriedList || OTHER_JOBS.test(mention.lead) ? [] : named;
    const anyTitle = new Set(titles.flatMap((title) => [...title]));
    const groups = shopGroups(mention)
      .map((group) => inJobs(group, anyTitle))
      .map((group) => inEmployment(group, employment?.subjects.items ?? []));
    const openings = groups.length === 1 ? groups[0]! : [...new Set(groups.flat())];
    return {
      openings,
      groups,
      isUniform: /都|均|统一|一样|\b(?:both|all|every|each)\b/.test(mention.before),
      label: labelOf(openings, all),
    };
  }

  return { tenant, text, source, places, shops, jobs, scopeOf };
}

/**
 * How a claim stands in a scope. `factsOf` gives an opening's facts that bear on the claim, and
 * `fits` says whether one of them bears it out.
 */
export function statusIn<Fact>(
  { groups }: Scope,
  factsOf: (opening: Opening) => readonly Fact[],
  fits: (fact: Fact) => boolean,
): ClaimStatus {
  const failing = groups.map((group) => group.flatMap(factsOf)).filter((facts) =>
    !facts.some(fits)
  );
  if (failing.length === 0) return "supported";
  return failing.some((facts) => facts.length > 0) ? "contradicted" : "unsupported";
}

const MAX_FACTS_SHOWN = 8;

/** The facts of a scope in words, each once, the first with the name of its shop or job. */
export function factsShown(scope: Scope, wordsOf: (opening: Opening) => string[]): string[] {
  const [first, ...others] = new Set(scope.openings.flatMap(wordsOf));
  if (first === undefined) return [];
  const shown = [scope.label ? `${scope.label} ${first}` : first, ...others];
  return shown.length > MAX_FACTS_SHOWN ? [...shown.slice(0, MAX_FACTS_SHOWN), "…"] : shown;
}
