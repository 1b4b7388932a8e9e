// The operator's guide from a chat export to a saved change, with the last steps in the console.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { auditedChain, CURE, exportOf, weakChats } from "../support/audit.ts";
import { scrollsSideways, startBrowser } from "../support/browser.ts";
import { ROOT } from "../support/scratch.ts";
import { servedConsole } from "../tuner/console/support.ts";
import { press, shows } from "./support.ts";

const GUIDE = readFileSync(join(ROOT, "README.zh-CN.md"), "utf8");
const SECTION = /^## 找出答得不好的回复\n[^]*?(?=^## |$(?![^]))/m.exec(GUIDE)[0];
const MARKUP = "<img src=x onerror=alert(1)>";

Deno.test("an operator goes from a chat export to a saved change", async () => {
  await using o = await auditedChain();
  o.s.write({
    "chats.csv": exportOf([...weakChats(), [`店员给多少${MARKUP}`, "你好，时薪35元。"]]),
    "wants.txt": /^```text\n([^]*?)^```/m.exec(SECTION)[1],
  });
  const [audit, improve, _tune, imports, again] = SECTION.match(/(?<=^countersign )[^#\n]*\w/gm);
  await using site = servedConsole({ env: { ...o.s.env, ...o.env } });
  await using browser = await startBrowser();
  const page = await browser.open(site.link("/?tenant=chain"));
  const openAudits = () => page.getByRole("link", { name: "回复体检" }).first().click();
  const read = (selector) => page.locator(selector).first().innerText();
  await openAudits();
  await shows(page, "还没有做过体检");

  assert.equal((await o.run(audit)).code, 1);
  await openAudits();
  await shows(page, "还没有草稿");
  assert.match(await read("table"), /1\. 没有回答候选人的问题\s+8\s+2\. 说法不实（薪资）\s+1/);
  assert.equal(await read("mark"), "时薪35元");
  await shows(page, MARKUP);

  await o.ok(improve);
  await openAudits();
  const before = await o.policy("chain");
  assert.ok(SECTION.includes("预览这份草稿") && SECTION.includes("确认保存"));
  await press(page, "预览这份草稿…");
  await press(page, "开始评估");
  await page.getByLabel("您的姓名").fill("赵敏");
  assert.deepEqual(await o.policy("chain"), before);
  await press(page, "确认保存");
  await shows(page, "已保存，新的策略已经生效");
  assert.equal((await o.policy("chain")).stageGoals.job_consultation.ctaStrategy, CURE);
  assert.equal((await o.history())[0].approvedBy, "赵敏");
  await openAudits();
  await shows(page, "起草之后策略已经变了");

  await o.ok(imports);
  await o.ok(again);
  await openAudits();
  await shows(page, "策略版本 2");
  assert.match(await read(".chart"), /版本 1[^]*13 位中的 10 位[^]*版本 2[^]*13 位中的 0 位/);
  await page.setViewportSize({ width: 360, height: 740 });
  assert.equal(await scrollsSideways(page), false);

  await page.goto(`file://${o.s.path("next.html")}`);
  assert.match(await read("main"), /枫叶烘焙[^]*没见过的 12 段对话[^]*有停车位吗/);
  assert.doesNotMatch(await page.content(), /key=|127\.0\.0\.1/);
  assert.deepEqual(browser.faults.filter((fault) => !fault.startsWith("file:")), []);
});
