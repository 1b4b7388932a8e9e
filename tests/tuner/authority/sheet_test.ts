import assert from "node:assert/strict";
import { openingsAsJson } from "../../../lib/tuner/authority/tenants/fact_sheet.ts";
import { scratch } from "../../support/scratch.ts";
import { workbook } from "../../support/workbook.ts";
import { tenantFromSheet } from "./sheets.ts";

/** Each job at each shop in a sheet, without the terms that it does not state. */
async function jobsIn(content) {
  using s = scratch();
  s.write({ shops: content });
  return JSON.parse(JSON.stringify(openingsAsJson(await tenantFromSheet(s.path("shops")))));
}

/** The terms that one cell gives. */
async function termsOf(heading, cell) {
  const [{ shop: _shop, job: _job, ...terms }] = await jobsIn(`门店,${heading}\n一店,"${cell}"`);
  return terms;
}

const hourly = (range) => ({ pay: [`${range} yuan per hour`] });
const monthly = (range) => ({ pay: [`${range} yuan per month`] });
const shifts = (...spans) => ({ shifts: spans });

Deno.test("a cell is read as people type it", async () => {
  const cells = [
    ["时薪", "22-26元/小时", hourly("22-26")],
    ["薪资", "２２～２６ 元／时", hourly("22-26")],
    ["Pay (CNY/hour)", "22 to 26", hourly("22-26")],
    ["时薪 Hourly", "￥22.5", hourly("22.5")],
    ["工资", "4-5K", monthly("4000-5000")],
    ["月薪", "四千到五千五", monthly("4000-5500")],
    ["薪资", "4k-5k·13薪", { ...monthly("4000-5000"), benefits: ["13薪"] }],
    ["薪资", "180元/班", { pay: ["180 yuan per day"] }],
    ["薪资", "面议", {}],
    ["薪资", "试用期3500，转正4000", monthly("3500-4000")],
    ["薪资", "无责底薪3000，综合6000-8000", monthly("3000-8000")],
    ["薪资", "4500（含200全勤）", monthly("4500")],
    ["时薪", "白班20 夜班23", hourly("20-23")],
    ["薪资单位", "元/小时", {}],
    ["班次", "两班倒", {}],
    ["工作时间", "8小时制", { hours_per_day: "8" }],
    ["作息时间", "9:00-18:00，每天8小时", { ...shifts("09:00-18:00"), hours_per_day: "8" }],
    ["每周天数", "至少3天", { days_per_week: "3" }],
    ["休息", "4天/月", { days_per_week: "6", weekends_off: false }],
    ["休息", "周日休息", { days_per_week: "6", weekends_off: false }],
    ["餐补", "每餐10元", { allowances: ["餐补: 10 yuan per 餐"] }],
    ["福利", "夜班补贴30元/次", { allowances: ["夜班补贴: 30 yuan per 次"] }],
    ["年龄", "50岁以内，身体健康", await termsOf("年龄", "50以下")],
    ["班次", "9点-14点、17：00－22：00", shifts("09:00-14:00", "17:00-22:00")],
    ["上班时间", "朝九晚五", shifts("09:00-17:00")],
    ["工作时间", "9.30-18.30（午休1小时）", shifts("09:30-18:30")],
    ["排班", "2200-0600", shifts("22:00-06:00")],
    ["Shifts", "9am-5pm", shifts("09:00-17:00")],
    ["餐补", "15元/天", { allowances: ["餐补: 15 yuan per 天"] }],
    ["加班费", "20元/小时", { allowances: ["加班费: 20 yuan per 小时"] }],
    ["薪资", "底薪3000+计件，综合4500-6000", { ...monthly("3000-6000"), benefits: ["计件"] }],
    ["面试时间", "工作日14:00-17:00", { interviews: ["工作日 14:00-17:00"] }],
    ["是否包住", "否", { benefits: ["不包住"] }],
    ["餐食", "自理", { benefits: ["不包吃"] }],
    ["休息", "单休", { days_per_week: "6", weekends_off: false }],
    ["休息安排", "做五休二", { days_per_week: "5" }],
    ["月休", "4-6天", { days_per_week: "5.5-6", weekends_off: false }],
    ["休息", "轮休", {}],
    ["休息", "只上周六周日", {}],
    ["班次", "全天", {}],
    ["年龄", "退休人员也可以", {}],
    ["薪资", "按单结算，每单5-8元", {}],
    ["福利", "周末双休", { benefits: ["周末双休"], days_per_week: "5", weekends_off: true }],
    ["福利", "非双休", { benefits: ["非双休"] }],
    ["工资日", "15", { payday: "15" }],
    ["年龄", "18岁以上，50岁以下", await termsOf("年龄", "18-50")],
    ["年龄要求", "18-50周岁，男女不限", await termsOf("Age", "18 to 50")],
  ];
  for (const [heading, cell, terms] of cells) {
    assert.deepEqual(await termsOf(heading, cell), terms, `${heading}: ${cell}`);
  }
});

Deno.test("a rate for special days, or a remark on pay, does not widen the pay", async () => {
  const [{ pay }] = await jobsIn(
    "门店,时薪,节假日时薪,加班时薪,薪资备注\n一店,22,66,33,做满3个月涨薪",
  );
  assert.deepEqual(pay, ["22 yuan per hour"]);
});

Deno.test("a cell that could mean two things is refused, with its row and column", async () => {
  const cells = [
    ["时薪", "26-22"],
    ["时薪", "20-18元/小时"],
    ["时薪", "4500"],
    ["时薪", "22/25"],
    ["时薪", "22,5"],
    ["地址", "#REF!"],
    ["时薪", "2026-10-12"],
    ["薪资", "200"],
    ["班次", "9-5"],
    ["班次", "9:00-25:00"],
    ["年龄", "45"],
    ["发薪日", "32号"],
  ];
  for (const [heading, cell] of cells) {
    const message = new RegExp(`第 2 行 B 列（${heading}）.*${cell}`);
    await assert.rejects(termsOf(heading, cell), { code: "invalid_file", message });
  }
});

Deno.test("a workbook with a title, merged cells and a total reads as the plain sheet does", async () => {
  const rows = [
    ["门店招聘一览"],
    [],
    ["门店", "地址", "岗位", "时薪"],
    ["一店", "成都市锦江区人民路1号", "服务员", 22],
    ["", "", "收银员", "20-21"],
    [],
    ["合计", "", 2],
  ];
  const sheets = [{ name: "说明", rows: [["请勿外传"]] }, {
    name: "门店",
    rows,
    merged: ["A4:A5"],
  }];
  const plain = await jobsIn(
    "门店,城市,区,地址,岗位,时薪\n一店,成都,锦江区,人民路1号,服务员,22\n一店,成都,锦江区,人民路1号,收银员,20-21",
  );
  assert.equal(plain.length, 2);
  assert.deepEqual(await jobsIn(workbook(...sheets)), plain);
});

Deno.test("shops may go by another trade's word, where only one column can be meant", async () => {
  const shopsIn = async (csv) => (await jobsIn(csv)).map(({ shop }) => shop.name);
  for (const heading of ["影城名称", "项目", "所在仓库", "名称"]) {
    assert.deepEqual(await shopsIn(`品牌名称,${heading},岗位,时薪\n星河,东城,场务,20`), ["东城"]);
  }
  assert.deepEqual(await shopsIn("项目,门店,岗位,时薪\n一期,东城,场务,20"), ["东城"]);
  for (const csv of ["项目,仓库,岗位,时薪\n一期,东城,场务,20", "名称,时薪\n东城,20"]) {
    await assert.rejects(jobsIn(csv), /表头改成“门店”/);
  }
});

Deno.test("a starred shop is a shop, and a footnote or a rule is not", async () => {
  const jobs = await jobsIn("门店,城市,时薪\n*湖滨店,杭州,22\n---,---,---\n*为新开门店,,\n```");
  assert.deepEqual(jobs.map(({ shop }) => shop.name), ["湖滨店"]);
});

Deno.test("a total is no shop, in whichever column the shops stand", async () => {
  const jobs = await jobsIn("岗位,门店\n店员,湖滨店\n1个岗位,合计");
  assert.deepEqual(jobs.map(({ shop }) => shop.name), ["湖滨店"]);
});

Deno.test("a failed formula in a workbook is a mistake, not an empty cell", async () => {
  const rows = [["门店", "时薪", "城市"], ["湖滨店", { error: "#DIV/0!" }, "杭州"]];
  await assert.rejects(jobsIn(workbook({ name: "门店", rows })), /第 2 行 B 列.*#DIV\/0!/);
});
