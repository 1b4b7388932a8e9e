// Finds places in a reply and holds them against the tenant's shops.
import type { Tenant } from "../tenants/tenant.ts";
import { type Claim, type Mention, mentions, plain } from "./claim.ts";
import { CITIES, DISTRICTS, stem, translated } from "./gazetteer.ts";

type Shop = Tenant["shops"][number];

/** Stands in for each character of a name that is already accounted for. */
const MASK = "□";

function anyOf(names: Iterable<string>): RegExp {
  const sources = [...names].sort((a, b) => b.length - a.length).map((name) =>
    name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/^(?=[a-z])|(?<=[a-z])$/g, "\\b")
  );
  return new RegExp(sources.join("|") || "(?!)", "g");
}

const LISTED = anyOf([...CITIES, ...DISTRICTS].flat().map(plain));
/** Characters of ordinary speech that a place's name is taken not to hold. */
const NAME = String
  .raw`(?:(?![的了你您我他这那哪个家些每各附近离在到去来候有是和或与及们一就也都很可以吗□])\p{sc=Han})`;
const UNLISTED = new RegExp(
  `(?<=(?:在|位于|地址[是:]?|地点[是:]?|还有|□[的、和]?) ?)${NAME}{2,6}?(?:[市区县镇路街店]|大道|广场|大厦)|(?<=[去到来])${NAME}{2,4}店|` +
    String.raw`${NAME}{2,4}(?:路|街|大道) ?\d+ ?号|(?<=□ ?)\d+ ?号(?!线)`,
  "gu",
);
const UNLISTED_ENGLISH =
  /\b(?:\d+ )?(?:[A-Z][a-z]+ ){1,3}(?:Road|Street|Avenue|District|Plaza|Mall)\b|(?<=\b(?:shops?|stores?|branch(?:es)?|located|based)(?: is| are)? (?:in|at|on) )[A-Z][a-z]+(?: [A-Z][a-z]+)?/g;
const COMMON_NOUN =
  /(门|[本分总到进开新老全同]|连锁|奶茶|茶饮|饮品|餐饮|咖啡|便利|实体|直营|加盟)店$|[地社小园校片商城市辖]区$|[城超]市$|[走思线马顺道]路$|[逛上]街$/;

function namesOf({ name, city, district, address, aliases }: Shop): string[] {
  const road = address && /^\D{2,}?(?:路|街|大道)/.exec(address)?.[0];
  const spaced = address?.replace(/(?<=\p{sc=Han})\d+(?=\p{sc=Han})/gu, " $& ");
  return [name, city, district, address, spaced, road, ...aliases]
    .flatMap((each) => each ? [each, stem(each), translated(each) ?? each] : [])
    .concat(`${stem(city)}市`)
    .map(plain);
}

interface Places {
  /** Every name of each shop. */
  names: string[][];
  cities: string[];
  ours: RegExp;
  employer: RegExp;
}

/** A rehearsal checks each clause of a policy by itself, so a tenant's patterns are built once. */
const PLACES = new WeakMap<Tenant, Places>();

function placesOf(tenant: Tenant): Places {
  if (!PLACES.has(tenant)) {
    const names = tenant.shops.map(namesOf);
    const cities = tenant.shops.map(({ city }) => plain(stem(city)));
    PLACES.set(tenant, {
      names,
      cities,
      ours: anyOf(names.flat()),
      employer: anyOf([plain(tenant.name)]),
    });
  }
  return PLACES.get(tenant)!;
}

/** Whether the clause says that there is no shop there. */
function absent({ before, after }: Mention): boolean {
  return /((?<!在)不在|(?<![有是非])没有?在?|\b(not|no (shops?|stores?|branch\w*)( yet)?) in )$|n['’]t have (a|any) \w+ in $/
    .test(before) ||
    /^市?(那边|这边)?(目前|暂时|暂|还)*(没有?|无)开?(门店|分店|店|岗位)?[的哦呢啊]?$/.test(after);
}

/** Whether the place is where the candidate is, rather than where the work is. */
function aboutCandidate({ before, after }: Mention): boolean {
  if (/上班|工作|面试|报到|店/.test(after)) return false;
  return /([你您](现在|目前)?是?(住在?|在|来自|从)|\b(are you|you are|you['’]re|you live)( based| living)? (in|near|from) )$/
    .test(before);
}

/** The places that `text` states. It is `source` in plain form, and as long. */
export function locationClaims(text: string, source: string, tenant: Tenant): Claim[] {
  const { shops } = tenant;
  const expected: Claim["expected"] = (t) =>
    shops.length === 0 ? [] : [
      t.list(shops.map(({ city, district, address, name }) =>
        [city, district, address, name].filter(Boolean).join(" ")
      )),
    ];
  const claim = ({ quote }: Mention, status: Claim["status"]): Claim => (
    { kind: "location", quote, status: shops.length > 0 ? status : "unsupported", expected }
  );
  const hide = (words: string, pattern: RegExp): string =>
    words.replace(pattern, (name) => MASK.repeat(name.length));
  const { names, cities, ours, employer } = placesOf(tenant);
  const spoken = hide(text, employer);

  const known = mentions(spoken, ours, source).filter((mention) => !aboutCandidate(mention));
  const own = known.map((mention, index) => {
    // 杭州徐家汇店 joins two true names into a shop that does not exist.
    const [name, previous] = [mention.match[0], known[index - 1]?.match];
    const joined = previous &&
      /^的?(门?店)?就?(在|位于)?$/.test(
        text.slice(previous.index! + previous[0].length, mention.match.index),
      );
    const real = !joined || (cities.includes(name) && cities.includes(previous[0])) ||
      names.some((all) => all.includes(name) && all.includes(previous[0]));
    return claim(mention, real && !absent(mention) ? "supported" : "contradicted");
  });

  const rest = hide(spoken, ours);
  const unlisted = hide(rest, LISTED);
  const cased = unlisted.replace(/[a-z]/g, (_letter, at: number) => source[at]!);
  const asserted = (mention: Mention): boolean => !absent(mention) && !aboutCandidate(mention);
  const elsewhere = mentions(rest, LISTED, source).filter((m) =>
    asserted(m) && !m.after.startsWith("时间")
  );
  const refuted = new Set(elsewhere.map(({ quote }) => quote));
  const unknown = [
    ...mentions(unlisted, UNLISTED, source),
    ...mentions(cased, UNLISTED_ENGLISH, source),
  ]
    .filter((mention) => asserted(mention) && !COMMON_NOUN.test(mention.match[0]))
    .filter(({ quote }) => !refuted.has(quote));
  return [
    ...own,
    ...elsewhere.map((mention) => claim(mention, "contradicted")),
    ...unknown.map((mention) => claim(mention, "unsupported")),
  ];
}
