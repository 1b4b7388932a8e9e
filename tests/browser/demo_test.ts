import assert from "node:assert/strict";
import { scrollsSideways, startBrowser } from "../support/browser.ts";
import { denoRun, scratch } from "../support/scratch.ts";
import { press, shows, startConsole } from "./support.ts";

Deno.test("the demo fills all four screens, which fit a narrow window, and saves on a yes", async () => {
  using s = scratch();
  await using demo = await startConsole(s, {}, ["--no-open"], denoRun("scripts/demo_console.ts"));
  await using browser = await startBrowser();
  const page = await browser.open(demo.link, { viewport: { width: 320, height: 700 } });
  const screens = {
    当前策略: "门店和岗位信息",
    历史记录: "评估未通过",
    批量重放: "各对话阶段",
    待批准: "高风险",
  };
  for (const [name, content] of Object.entries(screens)) {
    await page.getByRole("link", { name, exact: true }).click();
    await shows(page, content);
    assert.equal(await scrollsSideways(page), false, name);
  }
  await page.getByLabel("您的姓名").fill("店长");
  await page.getByRole("checkbox").check();
  await press(page, "批准");
  await shows(page, "修改已经生效");
  assert.deepEqual(browser.faults, []);
  assert.equal((await demo.stop())[0].code, 0);
});
