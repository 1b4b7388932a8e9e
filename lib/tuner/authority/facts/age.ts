// Finds age limits in a reply and holds them against the tenant's.
import { openingsOf } from "../tenants/openings.ts";
import { type Range, spanOf, within } from "../tenants/ranges.ts";
import { type Claim, denied, type Mention, mentions, oneOfGroups, TO } from "./claim.ts";
import { valueOf } from "./numerals.ts";
import { factsShown, type Reading, statusIn } from "./scope.ts";

const ADULT = 18;
/** "No limit" is said of work for any adult, so a lower limit of 18 does not make it false. */
const ANY_ADULT = { min: ADULT, max: Infinity };

const YEARS = String.raw`(?<![\d.:])[1-9]\d(?![\d:])|[二三四五六七八]?十[一二三四五六七八九]?`;
const FIGURES = new RegExp(
  `(${YEARS})(?: ?周?岁)?(?:(?:${TO}| and )(${YEARS}))?(多? ?周?岁| ?(?:years?|yrs?)[- ](?:old|of age))?`,
  "g",
);
const NO_LIMIT = oneOfGroups([
  /年[龄纪](?:上|方面|这块)?(?:我们)?(?:都|是|也)?(?:不限|不卡|无所谓|(?:无|没有?|不[做设作])(?:啥|什么|任何)?(?:限制|要求)|不是问题)/,
  /(?:不限制?|不看|不卡)年[龄纪]|(?:没有?|无)(?:啥|什么|任何)?年[龄纪](?:限制|要求|上限)|多大(?:年[龄纪])?都(?:可以|行|能|要|收)/,
  /\bno (?:upper )?age (?:limit|restriction|requirement)|\bany age\b/,
]);
const RETIRED = /退休/g;
/** Few retire before this age. */
const RETIREMENT = 55;
const MINORS = /未成年人?|\bminors\b/g;

const SAYS_AGE =
  /年[龄纪][^\d]{0,6}$|年满$|\b(?:aged?|ages)\b[^\d]{0,16}$|\b(?:must|need to|have to) be (?:at least |between |over |under )?$/;
/** 满18就行 is an age, and 做满30 is not. */
const HAS_TURNED = { before: /(?<![做干上住])满$/, after: /^(?:$|[就即了也才]|以上|的话)/ };
const HIRES_UP_TO = /(?:招|放宽)到$/;
const OTHER_UNIT = /^ ?(?:[元块点号个天分人家名位%k千万]|小时|yuan|hours?|days?|min)/;
const LEAST_BEFORE =
  /(?:满|至少|最[小低少]|不[低小]于|下限)[^\d,]{0,4}$|\b(?:at least|minimum(?: age)?(?: is| of)?) $/;
const MOST_BEFORE =
  /(?:不能?超过|最[大高多]|不[高大]于|上限|放宽到|招到)[^\d,]{0,4}$|\b(?:up to|at most|no older than|maximum(?: age)?(?: is| of)?|limit is) $/;
const ABOVE = {
  before: /(?:超过|大于|\bover |\bolder than )$/,
  after: /^ ?(?:及?以上|往上|起|\+|or (?:older|over|above)|and (?:over|above|up))/,
};
const BELOW = {
  before: /(?:未满|不满|不到|[低小]于|\bunder |\byounger than )$/,
  after: /^ ?(?:及?[以之][下内]|or (?:younger|under)|and (?:under|below))/,
};
const REFUSES =
  /不(?:行|可以|能|招|要|收|符合|合适|太合适|考虑)|[做干招收]不了|没法|超龄|超了|超[出过].{0,4}(?:要求|范围|上限)|太[大小]|\b(?:too (?:old|young)|cannot|can['’]t|not (?:eligible|accept|hire))/;
const WELCOMES =
  /可以|[也都就还]行|没问题|没关系|不要紧|不影响|[即均皆]可|能(?:[做干来报上当进]|应聘|入职|面试)|[也都][能要招收用]|符合|合适|欢迎|\bok\b|\b(?:fine|welcome|can (?:apply|work|join)|no problem|eligible)\b/;

/** Tells whether an age limit bears a claim out. */
type AgeTest = (limit: Range) => boolean;

function holds(limit: Range, age: number): boolean {
  return within({ min: age, max: age }, limit);
}

/** What the words around one age say, or undefined when they say nothing of who is taken. */
function testOfOne(age: number, mention: Mention, verdict: string): AgeTest | undefined {
  const { before, after } = mention;
  const isAbove = ABOVE.before.test(before) || ABOVE.after.test(after);
  const isBelow = BELOW.before.test(before) || BELOW.after.test(after);
  const refuses = REFUSES.test(verdict) || /不[招要收]$/.test(before);
  // Where the tenant names no lower limit, the law's will do.
  const startsHere: AgeTest = ({ min }) => min === age || (min === 0 && age === ADULT);
  const endsHere: AgeTest = ({ max }) => max === age;
  if (MOST_BEFORE.test(before)) return endsHere;
  if (isAbove && refuses) return endsHere;
  if (isBelow && refuses) return startsHere;
  if (isAbove && /也/.test(after)) return (limit) => holds(limit, age + 1);
  if (isBelow && /也/.test(after)) return (limit) => holds(limit, age - 1);
  if (isBelow) return /都/.test(after) ? (limit) => holds(limit, age) : endsHere;
  // 刚满20 is one person's age, and no lower limit.
  const isLeast = LEAST_BEFORE.test(before) && !/[刚已你您]经?满$/.test(before);
  if (isAbove || isLeast) return startsHere;
  if (refuses) return (limit) => !holds(limit, age);
  return WELCOMES.test(verdict) ? (limit) => holds(limit, age) : undefined;
}

function testOf(mention: Mention): AgeTest | undefined {
  const { match: [, low = "", high, unit], before, after, rest } = mention;
  const isAge = unit !== undefined || mention.match[0].includes("岁") ||
    ((SAYS_AGE.test(before) || HIRES_UP_TO.test(before)) && !OTHER_UNIT.test(after)) ||
    (HAS_TURNED.before.test(before) && HAS_TURNED.after.test(after)) ||
    (/[你您]$|^$/.test(before) && /^(?:了|也|还|完全|当然)/.test(after)) ||
    /^(?:多|几|出头|来岁)(?:的(?:阿姨|大[叔姐哥爷妈]|师傅|人)|了|也)/.test(after) ||
    (!/[薪资给拿价]/.test(before) &&
      /^以[下内上]的?[都也](?:可以|行|能[做干来]|[要招收])/.test(after)) ||
    (before === "" && /^以[下内上][都也]/.test(after)) ||
    /^ or (?:older|younger)/.test(after);
  // The ages of those who work there already are no rule.
  const describesStaff = /同事|之前有|大多|多数|平均|居多|\b(?:most|average)\b/.test(
    before + after,
  );
  if (!isAge || describesStaff || denied(mention)) return undefined;
  // In 45岁的话, 可以的 the verdict comes in the next clause.
  const verdict = /^(?:了|的话|啊|呀)*$/.test(after) ? rest.split(",", 2).join(",") : after;
  if (high === undefined) return testOfOne(valueOf(low), mention, verdict);
  const said = { min: valueOf(low), max: valueOf(high) };
  if (/[都也]/.test(verdict) && WELCOMES.test(verdict)) return (limit) => within(said, limit);
  return ({ min, max }) =>
    max === said.max && (min === said.min || (min === 0 && said.min === ADULT));
}

function testOfMinors({ before, rest }: Mention): AgeTest | undefined {
  if (REFUSES.test(before + rest)) return undefined;
  return WELCOMES.test(rest) ? ({ min }) => min > 0 && min < ADULT : undefined;
}

function testOfRetired({ before, after }: Mention): AgeTest | undefined {
  const isWelcome = WELCOMES.test(after) && !REFUSES.test(before + after);
  return isWelcome ? (limit) => holds(limit, RETIREMENT) : undefined;
}

/** 十五六岁 is fifteen or sixteen. The text stays as long, and says the lower age. */
function withoutOrSo(text: string): string {
  return text.replace(/(十[一二三四五六七八])[二三四五六七八九]岁/g, "$1周岁");
}

/** The age limits that a reply states. */
export function ageClaims({ text, source, tenant, scopeOf }: Reading): Claim[] {
  const readers: [RegExp, (mention: Mention) => AgeTest | undefined][] = [
    [FIGURES, testOf],
    [MINORS, testOfMinors],
    [RETIRED, testOfRetired],
    [NO_LIMIT, (mention) => denied(mention) ? undefined : (limit) => within(ANY_ADULT, limit)],
  ];
  return readers.flatMap(([pattern, read]) =>
    mentions(withoutOrSo(text), pattern, source).flatMap((mention): Claim[] => {
      const test = mention.isAsked ? undefined : read(mention);
      if (!test) return [];
      const scope = scopeOf(mention);
      const widest = spanOf(scope.openings.flatMap(({ age }) => age ?? []));
      // "Any age" promises something of every job, so one job with no limit does not bear it out.
      const groups = pattern === NO_LIMIT
        ? scope.openings.map((opening) => [opening])
        : scope.groups;
      const fitsChain = pattern !== NO_LIMIT && groups.length === 1 && widest && test(widest);
      return [{
        kind: "age",
        quote: mention.quote,
        status: fitsChain
          ? "supported"
          : statusIn({ ...scope, groups }, ({ age }) => age ? [age] : [], test),
        onlyNoted: openingsOf(tenant).every(({ age }) => age === undefined),
        expected: (t) => factsShown(scope, ({ age }) => age ? [t.age(age)] : []),
      }];
    })
  );
}
