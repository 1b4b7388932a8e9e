import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { loadTenant } from "../../../lib/app/tenants.ts";
import { tenantBlocks } from "../../../lib/tuner/authority/tenants/blocks.ts";
import { TEXTS } from "../../../lib/tuner/locales/authority_words.ts";
import { scratch } from "../../support/scratch.ts";
import { ENGLISH } from "./client.ts";
import { CHAINS, tenantFromSheet } from "./sheets.ts";

const IDENTITY = ["--id", "yujian", "--name", "屿见咖啡", "--recruiter", "赵敏，李娜"];
const COFFEE = `${CHAINS}/coffee.csv`;

function operator(s, env = {}) {
  return (...args) => s.cli(["tenant", ...args], { env: { COUNTERSIGN_HOME: s.dir, ...env } });
}

Deno.test("an imported chain is listed, shown, and checks a reply against the shop that it names", async (t) => {
  using s = scratch();
  const tenant = operator(s);
  const runs = [await tenant("import", COFFEE, ...IDENTITY)];
  runs.push(
    ...await Promise.all([
      tenant("list"),
      tenant("show", "yujian"),
      tenant("check", "yujian", "--reply", "仙林店时薪28元"),
      tenant("show", "yujain"),
    ]),
  );
  assert.deepEqual(runs.map(({ code }) => code), [0, 0, 0, 1, 2]);
  const screens = runs.map(({ stdout, stderr }) => stdout + stderr);
  await t.assertSnapshot(screens.join("\n").replaceAll(s.dir, "HOME"));
});

Deno.test("a sheet with mistakes lists each by row and column, and imports nothing", async (t) => {
  using s = scratch();
  s.write({ "shops.csv": "门店,时薪,班次\n一店,22,9点-14点\n\n二店,二十多,9-5\n,25,\n" });
  const runs = await Promise.all(
    [{}, ENGLISH].map((env) => operator(s, env)("import", "shops.csv", ...IDENTITY)),
  );
  assert.deepEqual(runs.map(({ code }) => code), [2, 2]);
  assert.equal(existsSync(s.path("tenants")), false);
  await t.assertSnapshot(runs.map(({ stderr }) => stderr).join("\n"));
});

Deno.test("nothing is overwritten unasked, and --force keeps the old file", async () => {
  using s = scratch();
  const tenant = operator(s);
  const read = (path) => readFileSync(path, "utf8");
  const { path } = (await tenant("init", ...IDENTITY, "--json")).json;
  const first = read(path);
  const [again, rival, dry, check] = await Promise.all([
    tenant("import", COFFEE, ...IDENTITY),
    tenant("init", "other", "--recruiter", "李娜"),
    tenant("import", COFFEE, ...IDENTITY, "--force", "--dry-run"),
    tenant("check"),
  ]);
  assert.deepEqual([again.code, rival.code, dry.code, check.code], [1, 1, 0, 0]);
  assert.match(again.stderr, /--force/);
  assert.match(rival.stderr, /“李娜”已经属于租户“yujian”/);
  assert.deepEqual([readdirSync(s.path("tenants")), read(path)], [["yujian.yaml"], first]);

  const { backup, shops } = (await tenant("import", COFFEE, ...IDENTITY, "--force", "--json")).json;
  assert.deepEqual([read(backup), shops], [first, 3]);
});

Deno.test("a new import keeps what no sheet gives, even from a file with a mistake elsewhere", async () => {
  using s = scratch();
  const tenant = operator(s, ENGLISH);
  const byHand = "status: disabled\nnotes: 试用期1个月\ncriteria:\n  - 先问好\n  - 不催促\n";
  for (const rest of ["", "age: 很年轻\n"]) {
    s.write({ "tenants/yujian.yaml": `name: 旧名\nrecruiters: 赵敏\n${byHand}${rest}` });
    const { stdout } = await tenant("import", COFFEE, ...IDENTITY, "--force");
    assert.match(stdout, /Carried over .*: status, notes, criteria/);
    const { name, status, notes, criteria, sheet } = await loadTenant(
      { COUNTERSIGN_HOME: s.dir },
      "yujian",
    );
    assert.deepEqual(
      [name, status, notes, criteria, sheet.isOutdated],
      ["屿见咖啡", "disabled", ["试用期1个月"], ["先问好", "不催促"], false],
    );
  }
});

Deno.test("a mistake in its notes does not turn a disabled tenant on at a new import", async () => {
  using s = scratch();
  const old = "name: 旧名\nrecruiters: 赵敏\nstatus: disabled\nnotes: { a: [] }\n";
  s.write({ "tenants/yujian.yaml": old });
  const { stdout } = await operator(s, ENGLISH)("import", COFFEE, ...IDENTITY, "--force");
  assert.match(stdout, /Carried over .*: status\./);
  assert.equal((await loadTenant({ COUNTERSIGN_HOME: s.dir }, "yujian")).status, "disabled");
});

Deno.test("check names the line of a mistake in a tenant file, in the operator's language", async () => {
  using s = scratch();
  s.write({ "tenants/maple.yaml": "name: 枫叶\nrecruiters: 赵敏\nage: 很年轻\n" });
  const { code, stderr } = await operator(s)("check");
  assert.equal(code, 2);
  assert.match(stderr, /maple\.yaml:3: .*年龄范围.*很年轻/);
});

Deno.test("jobs that differ in many terms are shown in tables narrow enough to read", async () => {
  const blocks = tenantBlocks(await tenantFromSheet(`${CHAINS}/cinema.csv`), TEXTS.zh);
  assert.deepEqual(blocks.flatMap(({ columns }) => columns?.join(" ") ?? []), [
    "门店 岗位 薪资 补贴 福利 班次",
    "门店 岗位 每周天数 周末休息 年龄 发薪时间",
    "门店 城市 区 地址",
  ]);
});
