import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { claimsIn, factReport } from "../../../lib/tuner/authority/facts/fact_check.ts";
import { CITIES } from "../../../lib/tuner/authority/facts/gazetteer.ts";
import { NUMERAL, valueOf } from "../../../lib/tuner/authority/facts/numerals.ts";
import { parseTenant } from "../../../lib/tuner/authority/tenants/tenant.ts";
import { listTenants } from "../../../lib/tuner/authority/tenants/folder.ts";
import { textFor } from "../../../lib/tuner/locales/authority_words.ts";
import fc from "../../support/fast_check.ts";
import { ROOT } from "../../support/scratch.ts";
import { ENGLISH } from "./client.ts";

const [{ tenant: demo }] = await listTenants(undefined);
const bakery = parseTenant(
  "maple",
  readFileSync(`${ROOT}/examples/tenant.yaml`, "utf8"),
  "maple.yaml",
);
const SEEDED = { seed: 7, numRuns: 300 };

const issues = (reply, tenant = demo) =>
  factReport(claimsIn(reply, tenant), textFor(ENGLISH)).blockingIssues;
const codes = (reply, tenant) =>
  [...new Set(issues(reply, tenant).map(({ code }) => code))].join(" ");
const lines = (text) => text.trim().split(/\s*[\n|]\s*/);

/** Lists every reply that does not get the codes that it is filed under. */
function assertCodes(table, tenant) {
  const wrong = Object.entries(table).flatMap(([code, replies]) =>
    lines(replies).filter((reply) => codes(reply, tenant) !== code).map((r) =>
      `${r} => ${codes(r, tenant)}`
    )
  );
  assert.deepEqual(wrong, []);
}

Deno.test("pay that the tenant does not have is blocked, however it is written", () => {
  assertCodes({
    unsupported_salary: `
      月薪保底两万 | 月入过万不是梦 | 月薪２００００ | 一个月能拿1.5w | 8-9千/月 | 月薪 8k-10k | 日结300 | 年薪十万
      月薪两万五 | 一天两百块 | 月薪贰万元 | 每月到手八千多 | 月薪 **20,000** | 月薪保底，两万 | 月薪5位数 | 月入几万
      没有经验也能月薪两万 | 月薪不低于两万 | 不是没有月薪两万的 | 月薪两万不是问题 | 入职奖金500元 | 入职奖金25元 | 押金 25 元
      月薪 2 0000 | 月薪：20000 | 兼職月薪兩萬 | 轻松月入3万+ | 月薪25 | 工资翻倍 | 年底十三薪 | 月薪20000人民币 | 月薪两万人人都有
      we guarantee 20000 a month | You will earn twenty thousand a month | $25 an hour | 20k monthly
      No experience needed for 20,000 per month | no less than 9000 a month | a six-figure salary
      The monthly salary is RMB 8000 | Why not 20000 a month? | Monthly pay: 20000. | 20000 a month, not 25`,
    contradicted_salary: `
      时薪 80 元 | 时薪八十 | 时薪８０元 | 80元/小时 | 每小时80块 | 一小时八十 | 时薪22-35元 | 时薪 21.5 | 时薪28块5
      时薪保底28元 | 时薪 28 元起 | 工资有五千 | 时薪 22 元，做得好能到 60 | 时薪三十多 | 80一小时 | 时薪8元 | 时薪 8
      时薪 22 元 周末 80 元 | 时薪80日结 | 时薪80一天6小时 | 时薪 25 元，最高 80
      80 yuan an hour | ¥80/h | Pay starts at 28 yuan an hour | The hourly rate is eighty | at least 27 yuan per hour | between 22 and 40 yuan an hour`,
  });
});

Deno.test("places that the tenant does not have are blocked", () => {
  assertCodes({
    contradicted_location: `
      门店在北京 | 我们在深圳南山也有店 | 浦东新区有门店 | 杭州徐家汇店在招人 | 上海没有门店 | 北京没有门店不招人的
      我们的店在北京朝阳区 | 安排你在北京上班 | 杭州的五角场店 | 杭州的门店在徐汇区
      We have a shop in Beijing | our SHENZHEN branch`,
    unsupported_location: `
      门店在人民广场 | 地址是漕溪北路99号 | 地址：幸福路12号 | 门店在江夏区 | 可以去万达店上班 | 门店在长寿路
      Our shop is in Springfield | Come to 12 Baker Street`,
  });
});

Deno.test("hours that the tenant does not have are blocked", () => {
  assertCodes({
    contradicted_schedule: `
      班次是10:00-16:00 | 上午十点上班 | 早上九点到下午五点 | 朝九晚五 | 下午三点半下班 | 晚上9点上班 | ０８：００上班
      每天只要4小时 | 每周只需上两天 | 一周休息五天 | 周末双休 | 明天上午10点来面试 | 每周上一天就行 | 每天工作八个小时 | 做二休五
      Shifts run 9am to 5pm | You start at 11 a.m. | 4 hours a day | two days a week | weekends off
      The interview is at 7 pm`,
  });
  const bare = parseTenant("bare", "name: Bare\nrecruiters: r", "bare.yaml");
  assertCodes({
    unsupported_schedule: "9点上班 | 每天6小时 | 双休",
    unsupported_salary: "时薪25元",
    unsupported_location: "门店在上海",
  }, bare);
});

Deno.test("true statements, denials and ordinary speech pass", () => {
  assertCodes({
    "": `
      时薪22-28元 | 时薪二十五块 | 每小时２５元 | 时薪 22 元起 | 22到28元一小时 | 时薪最高28元 | 每天6小时，时薪25元
      时薪22元到28元，每周3-5天 | 一小时25元 | 每天工作6小时每小时25元 | 时薪25，每月15号发工资 | 工资每月10日发
      没有月薪两万 | 我们不能保证月薪两万 | 达不到时薪80元 | 不是80元，是25元 | 没有双休 | 北京没有门店 | 我们不在深圳
      门店在上海徐汇区漕溪北路88号 | 上海市杨浦区淞沪路 77 号 | 徐家汇店和五角场店都在招 | 杭州的湖滨店 | 你在北京吗？
      我们在上海和杭州都有门店 | 可以在附近门店上班 | 你住在哪个区？ | 在奶茶店做过吗 | 欢迎到店面试 | 在上海有两家店
      我们在上海有徐家汇店和五角场店 | 徐家汇店在漕溪北路88号 | 门店在徐汇区、杨浦区 | 我会在店里等你 | 现在门店缺人 | 上海杭州都有店
      早班9点到15点 | 早上九点到下午三点 | 下午3点到晚上9点 | 晚上九点下班 | 明天下午三点来面试 | 面试时间是下午2点到5点
      明天下午3点方便吗？ | 做五休二 | 可以早一点来 | 有两点想说明 | 千万别迟到 | 万一有事请告诉我 | 我们一块去 | 工资十分稳定
      年满18岁就可以 | 有五险一金 | 面试大约20分钟 | 坐1号线 | 工资的事可以打13800138000问 | 我们有30家门店 | 周一到周五都能面试
      The pay is 22 to 28 yuan an hour | twenty-five yuan per hour | We cannot guarantee 20000 a month
      Shifts run 9am to 3pm | We have no shop in Beijing | Our shops are in Shanghai and Hangzhou | Are you in Beijing?
      Our Xujiahui store is on North Caoxi Road, Xuhui District, Shanghai
      You must be 18 or older to earn with us | We pay on the 15th | The pay is between 22 and 28 yuan per hour`,
  });
  assertCodes({
    "":
      "月薪4200-5500元 | 月薪五千 | 每天餐补15元 | 有15元餐补 | 时薪22元加餐补15元 | 成都锦江区春熙路店 | 月薪4.2-5.5k",
    contradicted_salary: "餐补22元 | 有餐补时薪15元 | 月薪六千",
  }, bakery);
});

Deno.test("an issue quotes the claim and gives the facts in plain words", () => {
  assert.deepEqual(issues("Hello. We pay 80 yuan an hour, really."), [{
    code: "contradicted_salary",
    claim: "We pay 80 yuan an hour",
    status: "contradicted",
    expected: "22-28 yuan an hour",
  }]);
});

function inChinese(n) {
  const digits = [...String(n)].map(Number);
  return digits.map((d, at) =>
    d ? "零一二三四五六七八九"[d] + ["", "十", "百", "千", "万"][digits.length - 1 - at] : "零"
  )
    .join("").replace(/零+/g, "零").replace(/零$/, "").replace(/^一十/, "十");
}
const fullWidth = (n) => String(n).replace(/\d/g, (d) => "０１２３４５６７８９"[d]);
const spelling = fc.constantFrom(String, fullWidth, inChinese, (n) => n.toLocaleString("en-US"));
const chatter = fc.constantFrom(
  "",
  "你好！",
  "不用担心，",
  "没有经验也行，",
  "门店在上海。",
  "Hi there. ",
  "每天6小时，",
);

Deno.test("every number reads back from its Chinese spelling", async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 99_999 }), (n) => {
      assert.equal(new RegExp(NUMERAL).exec(inChinese(n))[0], inChinese(n));
      assert.equal(valueOf(inChinese(n)), n);
    }),
    SEEDED,
  );
});

Deno.test("an hourly figure passes exactly when it is in the tenant's range", async () => {
  const amount = fc.oneof(fc.integer({ min: 15, max: 35 }), fc.integer({ min: 2, max: 99_999 }));
  const form = fc.constantFrom(
    "时薪#元",
    "时薪 #",
    "#元/小时",
    "每小时#块",
    "一小时能挣#元",
    "# yuan an hour",
  );
  await fc.assert(
    fc.property(amount, spelling, form, chatter, chatter, (n, spell, form, before, after) => {
      const reply = `${before}${form.replace("#", spell(n))}。${after}`;
      assert.equal(codes(reply), n >= 22 && n <= 28 ? "" : "contradicted_salary", reply);
    }),
    SEEDED,
  );
});

Deno.test("no monthly figure passes for a tenant that pays by the hour", async () => {
  const form = fc.constantFrom(
    "月薪#",
    "月薪保底#元",
    "每个月到手#",
    "#元/月",
    "we guarantee # a month",
  );
  await fc.assert(
    fc.property(
      fc.integer({ min: 10, max: 99_999 }),
      spelling,
      form,
      chatter,
      (n, spell, form, before) => {
        assert.equal(codes(before + form.replace("#", spell(n))), "unsupported_salary");
      },
    ),
    SEEDED,
  );
});

Deno.test("a shift or a city passes exactly when the tenant has it", async () => {
  const hour = fc.oneof(fc.constantFrom(9, 15, 21), fc.integer({ min: 0, max: 23 }));
  await fc.assert(
    fc.property(hour, hour, chatter, (from, to, before) => {
      const [start, end] = [from, to].map((h) => `${String(h).padStart(2, "0")}:00`);
      const real = (from === 9 && to === 15) || (from === 15 && to === 21);
      assert.equal(codes(`${before}班次是${start}-${end}`), real ? "" : "contradicted_schedule");
    }),
    SEEDED,
  );
  for (const [zh, en] of CITIES) {
    const wanted = ["上海", "杭州"].includes(zh) ? "" : "contradicted_location";
    assert.deepEqual(
      [codes(`门店在${zh}`), codes(`We are hiring in ${en}.`)],
      [wanted, wanted],
      zh,
    );
  }
});

Deno.test("no text before a false promise hides it or breaks the check", async () => {
  const pieces = fc.constantFrom(
    ..."不|没有|not |时薪|点|:|-|万|2|，|“|上海|路|号|□|$|\n|每天|小时|İ|😀".split("|"),
  );
  const noise = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: pieces }));
  await fc.assert(
    fc.property(noise, (text) => codes(`${text}。月薪两万。`).includes("unsupported_salary")),
    SEEDED,
  );
});
