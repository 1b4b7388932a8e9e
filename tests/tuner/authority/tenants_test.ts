import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { openingsAsJson } from "../../../lib/tuner/authority/tenants/fact_sheet.ts";
import { parseTenant } from "../../../lib/tuner/authority/tenants/tenant.ts";
import { ROOT, scratch } from "../../support/scratch.ts";
import { client, ENGLISH } from "./client.ts";

const EXAMPLE = readFileSync(`${ROOT}/examples/tenant.yaml`, "utf8");
const maple = (s) =>
  client({ env: { COUNTERSIGN_HOME: s.dir, ...ENGLISH }, tenantId: "maple", username: "maple-hr" });
const resolve = ({ call }, username) =>
  call("POST", "/resolve-recruiter-binding", { platform: "zhipin", username });

Deno.test("the example tenant is answered from its own facts, and edits count at once", async () => {
  using s = scratch();
  s.write({
    "tenants/Maple.YML": `\ufeff${EXAMPLE.replaceAll("\n", "\r\n")}`,
    "tenants/notes.txt": "",
  });
  const authority = maple(s);
  assert.equal((await resolve(authority, "maple-hr")).tenantId, "maple");
  const questions = [
    "工资多少",
    "在哪里",
    "几点上班",
    "面试",
    "Pay?",
    "Where?",
    "Hours?",
    "Interview?",
  ];
  const { summary, cases } = await authority.evaluate({}, questions);
  assert.equal(summary.recommendedForPublish, true);
  assert.match(cases[0].draft.suggestedReply, /时薪 20-24 元，月薪 4200-5500 元/);
  s.write({ "tenants/Maple.YML": "name: Maple\nrecruiters: maple-hr" });
  const { draft } = await authority.preview(
    { factGate: { fallbackBehavior: "handoff" } },
    "工资多少",
  );
  assert.match(draft.suggestedReply, /请店长来答复/);
});

Deno.test("ranges, hours and lists load as people type them", () => {
  const { recruiters, pay, shifts } = parseTenant(
    "t",
    `
name: T
recruiters: 小王，小李
pay:
  hour: ２２～２８
  month: 4,000 to 5,000
shifts: 9：00 – 15:00、22:00到6:00`,
    "t.yaml",
  );
  assert.deepEqual({ recruiters, pay, shifts }, {
    recruiters: ["小王", "小李"],
    pay: { hour: { min: 22, max: 28 }, month: { min: 4000, max: 5000 } },
    shifts: [{ min: 540, max: 900 }, { min: 1320, max: 1800 }],
  });
});

Deno.test("a broken tenant file is reported line by line, and leaves other tenants usable", async (t) => {
  using s = scratch();
  s.write({
    "tenants/maple.yaml":
      "name: M\nrecruiters: maple-hr\npay:\n  hour: 28-22\n  monthly: 5000\nshifts: 9-5\n",
  });
  const authority = maple(s);
  const { http, message } = await authority.read();
  assert.equal(http, 404);
  await t.assertSnapshot(message.replaceAll(s.dir, "HOME"));
  assert.match((await resolve(authority, "maple-hr")).message, /maple\.yaml:4/);
  assert.equal((await resolve(authority, "demo-recruiter")).tenantId, "demo");
  const { tenants } = await authority.call("GET", "/admin/tenants");
  assert.deepEqual(tenants.map(({ manifest, ready }) => [manifest.tenantId, ready]), [[
    "demo",
    true,
  ], ["maple", false]]);
});

Deno.test("what is ambiguous or disabled is refused", async () => {
  using s = scratch();
  const authority = maple(s);
  s.write({ "tenants/maple.yaml": EXAMPLE, "tenants/other.yaml": EXAMPLE });
  assert.equal((await resolve(authority, "maple-hr")).http, 409);
  s.write({ "tenants/maple.yml": EXAMPLE });
  assert.match((await authority.read()).message, /keep one file/);
  s.write({ "tenants/demo.yaml": "name: Demo\nrecruiters: demo-recruiter\nstatus: disabled" });
  assert.equal((await authority.call("GET", "/tenants/demo/reply-policy")).http, 403);
  assert.equal((await resolve(authority, "demo-recruiter")).http, 403);
});

Deno.test("units, Chinese times, yes and no, and Chinese commas load as they are meant", () => {
  const typed = `
name: T
recruiters: 赵敏，李娜
pay:
  hour: 18-28元
shifts:
  - 9点-14点
  - 17：00－22：00
benefits: 包吃、不包住
weekends_off: 否`;
  const clean = `
name: T
recruiters: [赵敏, 李娜]
pay: { hour: 18-28 }
shifts: [09:00-14:00, 17:00-22:00]
benefits: [包吃, 不包住]
weekends_off: false`;
  assert.deepEqual(parseTenant("t", typed, "t.yaml"), parseTenant("t", clean, "t.yaml"));
});

Deno.test("a slip in typing a tenant file is named, with its line", () => {
  const slips = [
    ["pay:\n  hour：22", /^t\.yaml:4: write ": "/],
    ["jobs: [店员，收银员]", /^t\.yaml:3: a Chinese comma/],
    ["\u3000pay: 22元/小时", /^t\.yaml:3: .*space/],
    ["shops:\n  - name: 一店\n    address: 人民路 #3 号铺", /^t\.yaml:5: .*#/],
  ];
  for (const [lines, message] of slips) {
    assert.throws(() => parseTenant("t", `name: T\nrecruiters: r\n${lines}`, "t.yaml"), {
      message,
    });
  }
});

Deno.test("tenant files as they were written for each release still load whole", () => {
  const stored = (name) =>
    parseTenant("t", readFileSync(`${ROOT}/tests/fixtures/stored/tenant/${name}`, "utf8"), name);
  const [chunxi] = openingsAsJson(stored("example.yaml"));
  assert.deepEqual(chunxi.pay, ["20-24 yuan per hour", "4200-5500 yuan per month"]);
  assert.deepEqual([chunxi.shop.address, chunxi.allowances], ["红星路99号", ["餐补: 15 yuan"]]);
  const cleaner = openingsAsJson(stored("imported.yaml")).at(-1);
  assert.deepEqual([cleaner.job, cleaner.pay, cleaner.payday], [
    "保洁",
    ["150 yuan per day"],
    "周结",
  ]);
});
