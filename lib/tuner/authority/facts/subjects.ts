// Finds the shops and jobs that a text speaks of, and which of them a place in the text is about.
import type { Shop } from "../tenants/tenant.ts";
import { type Mention, mentions } from "./claim.ts";
import { masked, type Names } from "./names.ts";

/** One subject or a list of them, such as 春熙路店和太古里店. */
export interface Subjects<Thing> {
  first: Mention;
  start: number;
  end: number;
  /** What each item of the list covers. A city covers several shops. */
  items: ReadonlySet<Thing>[];
}

/** How near a subject stands to a claim. */
export type Nearness = "clause" | "sentence" | "earlier";

const LISTED =
  /^ ?(?:店|stores?|shops?)? ?(?:[和与及跟或、/]|或者|还有|以及|,? ?(?:and|or) (?:the )?) ?$/;
/** Words between two names of one place, as in 春熙路店的地址是红星路. */
const SAME_PLACE = new RegExp(
  "^(?:[ ,:(□]|的|那[家边个]|这[家边个]|[门分]?店|站点|就|是|开?在|位于|属于|坐落[在于]|具体|地[址点]|位置|为|" +
    String.raw`\b(?:store|shop|branch|is|located|at|in|on|address)\b|['’]s){0,12}$`,
);
const NAMES_IT_LAST = /^(?:就?是?在|(?:说的|这)是|地[点址][是在:]*)$/;
/** What follows a subject that the next clause goes on about, as in 住宿不用担心, 湖滨店有. */
const ONLY_A_TOPIC =
  /^(?:的话|方面|这块|的?问题)?[你您]?(?:不用[担操]心|放心)$|^(?:的话|方面|这块)$/;
/** What follows a shop that adds no claim of its own, as in 吃饭不花钱, 湖滨店全管. */
const ONLY_CONFIRMS = /^店?(?:那边|这边)?[都全就是会给]*(?:有|管|包|提供|安排|这样)[的了好]*$/;
const EMPLOYMENT = /(兼职|小时工|[暑寒]假工|part[- ]time)|全职|正式工|full[- ]time/g;

/** Whether the clause says that there is no shop there. */
export function absent({ before, after }: Mention): boolean {
  const deniedBefore =
    /((?<!在)不是?在|(?<![有是非])没有?在?|\b(not|no (shops?|stores?|branch\w*)( yet)?) in )$|n['’]t have (a|any) \w+ in $/;
  const deniedAfter =
    /^[市区县]?(那边|这边|的话|我们|目前|现在|暂时|暂|还|是)*(没有?|无|未)(开设?)?(我们的)?(门店|分店|店|岗位)?[的哦呢啊哈呀~]*$/;
  return deniedBefore.test(before) || deniedAfter.test(after);
}

/** Whether the place is where the candidate is, rather than where the work is. */
export function aboutCandidate({ before, after }: Mention): boolean {
  const isHome = /(?:^|如果|要是|[你您])(?:家?住在?|家在|老家[在是]?)$/.test(before);
  const isStartOfTrip = /从$/.test(before) && /^.{0,4}(?:过[来去]|出发|[坐骑走打开到])/.test(after);
  if (isHome || isStartOfTrip || /^的?(?:朋友|同学|小伙伴|老乡|人)/.test(after)) return true;
  if (/上班|工作|面试|报到|店/.test(after)) return false;
  return /([你您](现在|目前)?是?(住在?|在|来自|从)|\b(are you|you are|you['’]re|you live)( based| living)? (in|near|from) )$/
    .test(before);
}

function endOf({ match }: Mention): number {
  return match.index + match[0].length;
}

/** One of the tenant's places in a text. */
export interface PlaceMention {
  mention: Mention;
  /** The shops that fit it and the names joined to it. None fits 杭州徐家汇店. */
  shops: ReadonlySet<Shop>;
  /** Whether it names the same place as the mention before it. */
  isJoined: boolean;
}

/** The tenant's own places in a plain text. Quotes come from `source`. */
export function placeMentions(text: string, source: string, names: Names): PlaceMention[] {
  const spoken = masked(text, names.employer);
  const found: PlaceMention[] = [];
  for (const mention of mentions(spoken, names.anyPlace, source)) {
    if (aboutCandidate(mention)) continue;
    const name = mention.match[0];
    const own = names.places.get(name)!;
    const previous = found.at(-1);
    const gap = previous ? spoken.slice(endOf(previous.mention), mention.match.index) : "。";
    const previousName = previous?.mention.match[0] ?? "";
    // 上海杭州都有店 and "徐家汇店, 五角场店" are lists, although nothing but a comma parts their items.
    const isBareList = /^[ ,]*$/.test(gap) && (
      names.cities.has(name) && names.cities.has(previousName) ||
      gap !== "" && ![...previous!.shops].some((shop) => own.has(shop))
    );
    const startsClause = gap.includes(",") && !/地[址点]|位[置于]|在|address/.test(gap);
    const isJoined = gap.length < 40 && SAME_PLACE.test(gap) && !isBareList &&
      !(startsClause && gap.length > 2);
    const shops = isJoined ? new Set([...previous!.shops].filter((shop) => own.has(shop))) : own;
    found.push({ mention, shops, isJoined });
  }
  return found;
}

function gathered<Thing>(
  text: string,
  found: { mention: Mention; covers: ReadonlySet<Thing>; narrowsLast?: boolean }[],
): Subjects<Thing>[] {
  const all: Subjects<Thing>[] = [];
  for (const { mention, covers, narrowsLast } of found) {
    const last = all.at(-1);
    const start = mention.match.index;
    const end = endOf(mention);
    const gap = last && start - last.end < 20 ? text.slice(last.end, start) : "。";
    if (last && narrowsLast) last.items[last.items.length - 1] = covers;
    else if (last && (gap === "" || LISTED.test(gap))) last.items.push(covers);
    else all.push({ first: mention, start, end, items: [covers] });
    all.at(-1)!.end = end;
  }
  return all;
}

/** The shops that a plain text speaks of, in order. */
export function shopSubjects(text: string, places: PlaceMention[]): Subjects<Shop>[] {
  // In 离春熙路不远 and 比犀浦店高 the place is only a point of comparison.
  const isAside = ({ before, after }: Mention): boolean =>
    /[离比]起?$|\b(?:than|near|same as) $/.test(before) ||
    (/[跟和与]$/.test(before) && /^.{0,3}(?:一样|差不多|相比|不同)/.test(after));
  const spokenOf = places.filter(({ mention, shops }) => shops.size > 0 && !isAside(mention));
  return gathered(
    text,
    spokenOf.map(({ mention, shops, isJoined }) => ({
      mention,
      covers: shops,
      narrowsLast: isJoined,
    })),
  );
}

/** The jobs that a plain text speaks of, in order. */
export function jobSubjects(text: string, source: string, names: Names): Subjects<string>[] {
  // A manager who will be asked, or will call, is a person and not the job on offer.
  const isPerson = ({ match, before, after }: Mention): boolean =>
    /^(店长|manager)$/.test(match[0]) &&
    (/[找问请跟和由让给系下]$|\b(?:ask|with|by|call|see) (?:the|our) $/.test(before) ||
      /^(?:会|说|来|面试|联系|安排|确认|沟通|微信|电话| will)/.test(after));
  const found = mentions(masked(text, names.employer), names.anyJob, source)
    .filter((mention) => !isPerson(mention));
  return gathered(
    text,
    found.map((mention) => ({ mention, covers: names.jobs.get(mention.match[0])! })),
  );
}

/** Where a plain text speaks of part-time or full-time work, in order. */
export function employmentSubjects(text: string): Subjects<"part" | "full">[] {
  const found = mentions(text, EMPLOYMENT).filter(({ isAsked }) => !isAsked);
  return gathered(
    text,
    found.map((mention) => ({
      mention,
      covers: new Set([mention.match[1] ? "part" : "full"] as const),
    })),
  );
}

/** How many of `all` start before `at`. It halves the list, so that a long text stays cheap. */
function countBefore(all: readonly { start: number }[], at: number): number {
  let low = 0;
  let high = all.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (all[middle]!.start < at) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The subjects that a mention is about: those in its clause, its sentence, or else before it. */
export function nearest<Thing>(
  all: readonly Subjects<Thing>[],
  mention: Mention,
): { subjects: Subjects<Thing>; nearness: Nearness } | undefined {
  const start = mention.match.index;
  const end = endOf(mention);
  const count = countBefore(all, start + 1);
  const previous = all[count - 1];
  const next = all[count];
  if (previous && previous.end > start - mention.before.length) {
    return { subjects: previous, nearness: "clause" };
  }
  const follows = next && next.start < end + mention.after.length;
  const leads = previous && previous.end > start - mention.lead.length;
  // In "A店缺人, 时薪22 B店24" the next subject begins a statement of its own.
  if (follows && !(leads && /\d/.test(next.first.after))) {
    return { subjects: next, nearness: "clause" };
  }
  if (leads) return { subjects: previous, nearness: "sentence" };
  // 时薪24元, 在太古里店 names its shop last.
  const trails = next && next.start < end + mention.rest.length &&
    (NAMES_IT_LAST.test(next.first.before) || ONLY_A_TOPIC.test(mention.after) ||
      ONLY_CONFIRMS.test(next.first.after));
  if (trails) return { subjects: next, nearness: "sentence" };
  return previous && { subjects: previous, nearness: "earlier" };
}
