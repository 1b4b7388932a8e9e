// Finds places in a reply and holds them against the tenant's shops.
import type { Shop } from "../tenants/tenant.ts";
import { anyOf, type Claim, type ClaimStatus, type Mention, mentions, plain } from "./claim.ts";
import { CITIES, DISTRICTS, SMALLER_CITIES } from "./gazetteer.ts";
import { masked, namesOf } from "./names.ts";
import { valueOf } from "./numerals.ts";
import type { Reading } from "./scope.ts";
import { aboutCandidate, absent, nearest } from "./subjects.ts";

const MAX_SHOPS_SHOWN = 8;

const LISTED = anyOf([...CITIES, ...DISTRICTS].flat().map(plain));
const SMALLER_CITY = new RegExp(
  `(?:${anyOf(SMALLER_CITIES).source})(?![治瓜装]|[东西南北中]?[路街])`,
  "g",
);
const SPEAKS_OF_WORK = /店|招|岗|上班|工作|[一两几][家个]|地[点址]|(?:我们|也|都)[在有]/;
/** Characters of ordinary speech that a place's name is taken not to hold. */
const NAME = String
  .raw`(?:(?![的了你您我他这那哪个家些每各附近离在到去来候有是和或与及们一就也都很可以吗□])\p{sc=Han}|(?<=[三五六七八十])一|一(?=[环号]))`;
const PLACE_FOLLOWS = "(?<=(?:在|位于|地址[是:]?|地点[是:]?|还有|□[的、和]?) ?)";
/** What is said of a shop, and not of its manager or its inside, as in 店长 and 店里. */
const SAID_OF_SHOP =
  "(?=[也还正在招缺包有是]|现在|目前|那边|这边|的?(?:[时日月]薪|工资|待遇|班次|地址))";
/** Says of the place before it that there is a shop, as in 德阳也有门店 and 宽窄巷子那边有一家. */
const HAS_SHOP = String
  .raw`[也都还]?(?:有|[刚新]{0,2}开了?)(?:[一两几\d]{1,3}[家个](?!\p{sc=Han})|[一两几\d]{0,3}[家个](?:新开的|[门分新])?店(?![长员])|我们的[门分]?店|[门分新]?店(?![长员]))`;
/** Words that stand where a place could, and name none. */
const NO_PLACE =
  /^(?:全[国市省城]|[市城郊]区|市[里内]|城[里东西南北]|市中心|周[边围]|旁边|[本当外各]地|多地|.*地方|.*城市|目前|暂时|以后|后面|马上|其实|确实|当然|公司|品牌|总共|最近|今年|另外|同时|商场里?|地铁[站口]|如果|同城|同区)$/;
const UNLISTED = new RegExp(
  [
    `${PLACE_FOLLOWS}${NAME}{2,6}?(?:[市区县镇路街]|店(?![长员])|大道|广场|大厦)`,
    `(?<=[去到来])${NAME}{2,4}店(?![长员里内])`,
    `(?<=^|[,。!?;、 ]|我们的?|咱们的?)${NAME}{2,5}店${SAID_OF_SHOP}`,
    `(?<=^|[,。!?;、 ]|我们的?)${NAME}{2,4}(?=(?:[站仓馆]|[校小园厂]区|项目|影[城院])(?:[也还正]+在?[招缺]|在招))`,
    `(?<=^|[,。!?;、 ]|我们)${NAME}{2,4}[区县镇市](?=${HAS_SHOP})`,
    `(?<=店.{0,3}在.{0,10}的)${NAME}{2,6}?(?:广场|大厦|商场)`,
    "(?:全国各地|各大城市|每个城市)(?=都有)",
    `(?<=在|□[和、])${NAME}{2,6}(?=(?:那边|这边|附近)?${HAS_SHOP})`,
    `(?<=^|[,。!?;、 ]|[我咱]们)${NAME}{2,6}(?=(?:那边|这边|附近|(?=也))${HAS_SHOP})`,
    String.raw`${NAME}{2,4}(?:路|街|大道)(?:.段)? ?\d{1,6} ?号`,
    String.raw`(?<=□)[东西南北中]?(?:路|街|大道) ?\d{1,6} ?号`,
    String.raw`(?<=□(?:.段)? ?)\d{1,6} ?号(?![线发结])`,
  ].join("|"),
  "gu",
);
const UNLISTED_ENGLISH =
  /\b(?:\d{1,6} )?(?:[A-Z][a-z]{1,20} ){1,3}(?:Road|Street|Avenue|District|Plaza|Mall)\b|(?<=\b(?:shops?|stores?|branch(?:es)?|located|based)(?: is| are)? (?:in|at|on) )[A-Z][a-z]+(?: [A-Z][a-z]+)?|\b\d{1,6}(?= □{1,30} ?(?:[,.]|$))(?<=\bat \d+)/g;
const COMMON_NOUN =
  /(门|[本分总到进开新老全同]|连锁|奶茶|茶饮|饮品|餐饮|咖啡|便利|实体|直营|加盟|火锅|烧烤|快餐|小吃|面包|蛋糕|零售|品牌|其[他它余]|所有|部分|不同|[两几多]家|[看该饭酒药书商网])店$|[地社小园校片商城市辖]区$|[城超]市$|[走思线马顺道]路$|[逛上]街$/;

const FLOOR = /(负|地下|b)?(\d{1,2}|[一二三四五六七八九十]{1,3}) ?[楼层]/g;

/** A storey as a number, below zero for a basement. */
function floorOf([, below, number]: RegExpExecArray): number {
  return valueOf(number!) * (below ? -1 : 1);
}

function whereIs({ city, district, address, name }: Shop): string {
  return [city, district, address, name].filter(Boolean).join(" ");
}

/** The places that a reply states. */
export function locationClaims(reading: Reading): Claim[] {
  const { text, source, tenant, places } = reading;
  const names = namesOf(tenant);

  function claim(mention: Mention, status: ClaimStatus): Claim {
    return {
      kind: "location",
      quote: mention.quote,
      status: tenant.shops.length > 0 ? status : "unsupported",
      expected(t): string[] {
        const near = nearest(reading.shops, mention);
        const named = near?.nearness === "clause" ? near.subjects.items[0] : undefined;
        const shops = named ? [...named] : tenant.shops;
        const shown = shops.slice(0, MAX_SHOPS_SHOWN).map(whereIs);
        if (shops.length > MAX_SHOPS_SHOWN) shown.push("…");
        return shown.length > 0 ? [t.list(shown)] : [];
      },
    };
  }

  const own = places.map(({ mention, shops }, index) => {
    // 湖滨店不在上海 denies the city of one shop, and not that the city has any.
    const subject = places[index - 1];
    const subjectName = subject?.mention.match[0] ?? "";
    const deniesOfShop = subject &&
      /^.{0,2}不是?在$/.test(mention.before.split(subjectName).at(-1)!) &&
      mention.before.includes(subjectName);
    if (deniesOfShop) {
      const isThere = [...subject.shops].every((shop) => shops.has(shop));
      return claim(mention, isThere ? "contradicted" : "supported");
    }
    return claim(mention, shops.size > 0 && !absent(mention) ? "supported" : "contradicted");
  });

  const asserted = (mention: Mention): boolean => !absent(mention) && !aboutCandidate(mention);
  const withoutOurs = masked(masked(text, names.employer), names.anyPlace);
  const smallerCities = mentions(withoutOurs, SMALLER_CITY, source)
    .filter(({ before, after }) => SPEAKS_OF_WORK.test(before + after));
  const elsewhere = mentions(withoutOurs, LISTED, source).concat(smallerCities)
    .filter((mention) => asserted(mention) && !mention.after.startsWith("时间"));

  const withoutListed = masked(withoutOurs, LISTED);
  const withCapitals = withoutListed.replace(/[a-z]/g, (_letter, at: number) => source[at]!);
  const refuted = new Set(elsewhere.map(({ quote }) => quote));
  const unknown = mentions(withoutListed, UNLISTED, source)
    .concat(mentions(withCapitals, UNLISTED_ENGLISH, source))
    .filter((mention) => asserted(mention) && !COMMON_NOUN.test(mention.match[0]))
    .filter(({ match }) => !NO_PLACE.test(match[0]))
    .filter(({ quote }) => !refuted.has(quote));

  // A storey is checked only straight after one of our places, and only where its address has one.
  const floors = mentions(text, FLOOR, source).flatMap((mention) => {
    if (!/□店?[就是在的]*$/.test(masked(mention.before, names.anyPlace))) return [];
    const known = reading.scopeOf(mention).openings
      .map(({ shop }) => [...plain(shop?.address ?? "").matchAll(FLOOR)].map(floorOf));
    const isWrong = known.every((each) =>
      each.length > 0 && !each.includes(floorOf(mention.match))
    );
    return isWrong ? [claim(mention, "contradicted")] : [];
  });
  return [
    ...own,
    ...floors,
    ...elsewhere.map((mention) => claim(mention, "contradicted")),
    ...unknown.map((mention) => claim(mention, "unsupported")),
  ];
}
