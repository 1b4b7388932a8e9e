// The names by which a reply can point at a tenant's shops and jobs.
import { type Opening, openingsOf, perTenant } from "../tenants/openings.ts";
import type { Shop, Tenant } from "../tenants/tenant.ts";
import { anyOf, plain } from "./claim.ts";
import { DISTRICTS, stem, translated } from "./gazetteer.ts";

/** Stands in for each character of a name that is already accounted for. */
export const MASK = "□";

/** What is left of some shops' names without 店, and is too common a word to point at one. */
const TOO_COMMON = /^(中心|广场|旗舰|大学|社区|形象|体验|直营|加盟|一号|二号|main|central|new)$/;
/** The brand before a shop's own name, as in 栖云酒店·洱海店, or the English word after it. */
const BRAND_OR_KIND = /^.*[ ·•|-](?=\p{sc=Han}{2,}店$)|^[ ·-]+| (?:store|shop|branch)$/gu;
/** Parts of a job's title that point at no job by themselves. */
const NO_TITLE =
  /^(?:.班|[高初中]级|资深|门店|餐厅|储备|实习|见习|执业|长期|短期|周末|临时|人员|员工|.{0,1}专员)$/;
const EMPLOYMENT = /[兼全]职|小时工|[暑寒]假工|(?:part|full)[- ]time/g;

/** Titles that mean the same work. A tenant's job answers to the others in its group. */
const SAME_WORK = [
  "服务员 服务生 店员 前厅 营业员 waiter waitress server",
  "收银员 收银 cashier",
  "厨师 炒锅 后厨 cook chef",
  "帮厨 后厨 厨工 打荷",
  "洗碗工 洗碗 洗碗阿姨 dishwasher",
  "保洁 保洁员 清洁工 cleaner",
  "传菜员 传菜",
  "理货员 理货 stocker",
  "咖啡师 barista",
  "配送员 骑手 外卖员 送餐员 rider courier",
  "分拣员 分拣 picker",
  "导购 导购员 销售",
  "店长 门店经理 manager",
  "保安 guard",
  "司机 driver",
].map((group) => group.split(" "));

/** Common job titles, whether or not the tenant has them. */
export const COMMON_JOBS: readonly string[] = SAME_WORK.flat();

/** What a tenant's names stand for. Every name is in {@link plain} form. */
export interface Names {
  /** The shops that each name of a shop, address, district or city covers. */
  places: ReadonlyMap<string, ReadonlySet<Shop>>;
  /** Those of the names that are a district's or a city's. */
  areas: ReadonlySet<string>;
  cities: ReadonlySet<string>;
  /** The tenant's job titles that each word stands for. */
  jobs: ReadonlyMap<string, ReadonlySet<string>>;
  anyPlace: RegExp;
  anyJob: RegExp;
  employer: RegExp;
}

/** `text` with every match blanked out, and just as long. */
export function masked(text: string, pattern: RegExp): string {
  return text.replace(pattern, (name) => MASK.repeat(name.length));
}

function spellings(name: string | undefined): string[] {
  return name ? [name, stem(name), translated(name) ?? name].map(plain) : [];
}

/** Parts of a place that people use for its shop: 张江店 for 浦东张江, and 望京 for 望京SOHO. */
function partsOf(place: string, district: string | undefined): string[] {
  const districts = [...DISTRICTS.keys(), ...district ? [district, stem(district)] : []];
  const area = districts.find((name) => place.startsWith(name) && place.length > name.length + 1);
  if (area) return [area, place.slice(area.length), `${place.slice(area.length)}店`];
  const beforeBrand = /^(\p{sc=Han}{2,})[a-z]+$/u.exec(place)?.[1];
  if (beforeBrand) return [beforeBrand, `${beforeBrand}店`];
  const isHalved = /^\p{sc=Han}{4}$/u.test(place) && !TOO_COMMON.test(place.slice(2));
  return isHalved ? [`${place.slice(2)}店`] : [];
}

/** 屿见咖啡（万达广场店） is also 万达广场店, 万达广场 and 万达店. */
function shopNames({ name, city, district, aliases }: Shop, employer: string): string[] {
  const whole = plain(name);
  const branch = /\(([^()]{2,}店)\)/.exec(whole)?.[1] ??
    whole.replace(employer, "").replace(/\(.*\)/, "").replace(BRAND_OR_KIND, "");
  const local = city
    ? branch.replace(new RegExp(`^(?:${anyOf(spellings(city)).source})(?=...)`), "")
    : branch;
  const place = local.replace(/(?<=..)(?:旗舰|分|门)?店$/, "");
  const short = place.replace(/(?<=..)(?:购物中心|广场|中心|商场|大厦|天街|[路街站])$/, "");
  const chinese = /\p{sc=Han}$/u.test(place) && !place.endsWith("店")
    ? [`${place}店`, `${short}店`]
    : [];
  const forms = [branch, local, place, ...chinese, ...partsOf(place, district)]
    .filter((form) => !TOO_COMMON.test(form));
  return [whole, ...forms, ...aliases.flatMap(spellings)].filter((form) => !/^\d*$|^.$/.test(form));
}

/** An address in full, without its city and district, up to its house number, and as its road. */
function addressNames({ address, city, district }: Shop): string[] {
  if (!address) return [];
  const whole = plain(address);
  const areas = anyOf([city, `${stem(city ?? "")}市`, district].map((area) => plain(area ?? "")));
  const street = whole.replace(new RegExp(`^(?:.{2,3}省)?(?:${areas.source})*`), "").trim();
  const numbered = /^.*?\d+ ?号/.exec(street)?.[0];
  const road = /^\D{2,}?(?:路|街|大道|巷)|(?<=^\d+ )[a-z' ]+/.exec(street)?.[0];
  const building = street.slice(numbered?.length ?? street.length).match(/^\p{sc=Han}{3,}/u)?.[0];
  const forms = [street, numbered, road, building].filter((form) => form !== undefined);
  const spaced = forms.map((form) => form.replace(/(?<=\p{sc=Han})\d+(?=\p{sc=Han})/gu, " $& "));
  return [...forms, ...spaced];
}

function withPlural(title: string): string[] {
  return /[a-z]$/.test(title) ? [title, `${title}s`] : [title];
}

/** A job's title without 兼职 or a remark in brackets. */
function bareTitle(job: string): string {
  return plain(job).replace(/\(.*\)/, "").replace(EMPLOYMENT, "").trim();
}

/** What people call a job for short: 药师 for 执业药师, 前台 and 点单 for 前台点单, 收银岗 for 收银员. */
function shortTitles(title: string): string[] {
  if (!/^\p{sc=Han}{3,}$/u.test(title)) return [];
  const halves = title.length >= 4 ? [title.slice(0, 2), title.slice(2)] : [];
  const posts = [title, ...halves].map((name) => `${name.replace(/(?<=..)[员师工]$/, "")}岗`);
  return [...halves.filter((half) => !NO_TITLE.test(half)), ...posts];
}

/** The words that every shop's name begins with, which are the brand. */
function brandOf(shops: Shop[]): string {
  const names = [...new Set(shops.map(({ name }) => plain(name)))];
  let brand = names.length > 1 ? names[0]! : "";
  for (const name of names) {
    while (brand && !name.startsWith(brand)) brand = brand.slice(0, -1);
  }
  return /^\p{sc=Han}{3,}/u.test(brand) && names.every((name) => name.length > brand.length + 2)
    ? brand
    : "";
}

function add<Value>(index: Map<string, Set<Value>>, names: string[], value: Value): void {
  for (const name of names.filter(Boolean)) {
    index.set(name, (index.get(name) ?? new Set()).add(value));
  }
}

function jobIndex(openings: Opening[]): Map<string, Set<string>> {
  const titles = new Set(openings.flatMap(({ job }) => job ?? []));
  const exact = new Map<string, Set<string>>();
  const loose = new Map<string, Set<string>>();
  for (const title of titles) {
    const bare = bareTitle(title);
    add(exact, bare.split("/").flatMap(withPlural), title);
    const groups = SAME_WORK.filter((group) => group.some((word) => bare.includes(word)));
    add(loose, [...groups.flat().flatMap(withPlural), ...shortTitles(bare)], title);
  }
  return new Map([...loose, ...exact]);
}

/** A tenant's names. */
export const namesOf: (tenant: Tenant) => Names = perTenant((tenant) => {
  const employer = plain(tenant.name);
  const brand = brandOf(tenant.shops);
  const places = new Map<string, Set<Shop>>();
  const areas = new Set<string>();
  const cities = new Set<string>();
  for (const shop of tenant.shops) {
    const city = shop.city ? [...spellings(shop.city), plain(`${stem(shop.city)}市`)] : [];
    const area = [...city, ...spellings(shop.district)];
    for (const name of city) cities.add(name);
    for (const name of area) areas.add(name);
    const ownNames = [employer, brand].flatMap((prefix) => shopNames(shop, prefix));
    add(places, [...ownNames, ...addressNames(shop), ...area], shop);
  }
  const jobs = jobIndex(openingsOf(tenant));
  return {
    places,
    areas,
    cities,
    jobs,
    anyPlace: anyOf(places.keys()),
    anyJob: anyOf(jobs.keys()),
    employer: anyOf([employer]),
  };
});
