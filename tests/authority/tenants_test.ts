import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseTenant } from "../../lib/authority/tenants/tenant.ts";
import { ROOT, scratch } from "../support/scratch.ts";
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
