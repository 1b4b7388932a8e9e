// History, undo, replays and their files, on the embedded authority and in Chinese.
import assert from "node:assert/strict";
import { createTuner } from "../../mod.ts";
import { startBrowser } from "../support/browser.ts";
import { manyQuestions, operator, shopsCsv } from "../support/operator.ts";
import { casesOf, failure } from "../support/tuner.ts";
import { servedConsole } from "../tuner/console/support.ts";
import { press, shows } from "./support.ts";

Deno.test("the records say what is true", async (t) => {
  using o = operator();
  o.s.write({ "shops.csv": shopsCsv(), "q.txt": manyQuestions(70).join("\n") });
  await o.ok("tenant import shops.csv --id maple --name 枫叶烘焙 --recruiter 小林");
  await o.ok("cases import q.txt --tenant maple");
  const env = { ...o.s.env, ...o.env, REPLY_POLICY_TUNER_POLICY_JSON: '{"approval":"operator"}' };
  const tuner = createTuner({ env });
  await using site = servedConsole({ env });
  await using browser = await startBrowser();
  const page = await browser.open(site.link("/"));
  const go = (path) => page.goto(site.link(path));
  const read = (selector = "main") => page.locator(selector).first().innerText();

  /** Saves a change, and returns its entry's id. */
  async function save(yaml) {
    assert.equal((await o.tune(yaml, "--tenant maple")).json.status, "saved");
    return (await o.history("--tenant maple"))[0].id;
  }
  async function startUndo(id) {
    await go("/history?tenant=maple");
    await page.locator(`#entry-${id} summary`).click();
    await press(page.locator(`#entry-${id}`), "撤销这次修改…");
    await page.locator("#next .notice, #next button.primary").first().waitFor();
  }
  async function replay(yaml) {
    o.s.write({ "c.yaml": `原因: 试试\n${yaml}` });
    await o.run("replay c.yaml --tenant maple");
    await go("/replays?tenant=maple");
  }
  /** Presses the export button, and opens the file in the same tab. */
  async function exported() {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByText("导出为文件").click(),
    ]);
    await download.saveAs(o.s.path("sent.html"));
    await page.goto(`file://${o.s.path("sent.html")}`);
    return download.suggestedFilename();
  }
  const [rule, ...otherRules] = (await o.policy("maple")).hardConstraints.rules;

  await t.step("a ban that was lifted and made again is not undone with the first", async () => {
    const first = await save("新增: { 禁用说法: 名额有限 }");
    await save("删去: { 禁用说法: 名额有限 }");
    await save("新增: { 禁用说法: 名额有限 }");
    await startUndo(first);
    assert.match(await read("#next"), /后来都又改过/);
  });

  await t.step("a hard rule that was edited later is named, and not doubled", async () => {
    const withRule = (text) =>
      `修改: ${
        JSON.stringify({
          hardConstraints: {
            rules: [rule, ...otherRules, { id: "mine", rule: text, severity: "high" }],
          },
        })
      }`;
    const added = await save(withRule("不得承诺包车"));
    const edited = await save(withRule("不得承诺班车"));
    await save(withRule("不得承诺接送"));
    for (const id of [added, edited]) {
      await startUndo(id);
      assert.match(await read("#next"), /后来都又改过/);
    }
  });

  await t.step("changes are undone one after another, and an undone entry is marked", async () => {
    const ids = [await save("修改: { 语气: 热情 }"), await save("修改: { 语气: 稳重 }")];
    for (const id of ids.toReversed()) await o.ok(`tune --undo ${id} --tenant maple --yes`);
    await go("/history?tenant=maple");
    for (const id of ids) assert.match(await read(`#entry-${id} summary`), /已撤销/);
  });

  await t.step(
    "a card has the employer's name, and a clean rehearsal wears no warning",
    async () => {
      const { policyVersion: basePolicyVersion } = await tuner.getPolicy({ tenantId: "maple" });
      const change = {
        tenantId: "maple",
        basePolicyVersion,
        patch: { hardConstraints: { rules: otherRules } },
      };
      await tuner.submitEvaluatePolicyPatch({ ...change, cases: casesOf("p1 r1", "maple") });
      await failure(tuner.updatePolicy({ ...change, reason: "少一条规则" }), "needs_confirmation");
      await go("/");
      assert.match(await read("article"), /枫叶烘焙[^]*演练没有发现问题/);
      assert.equal(await page.locator("article .notice.warning").count(), 0);
    },
  );

  await t.step(
    "removing a hard rule is high risk when it is rejected or replayed, also in the files",
    async () => {
      await go("/");
      await page.getByLabel("您的姓名").fill("赵敏");
      await page.getByLabel("理由").fill("不行");
      await press(page, "拒绝");
      await shows(page, "没有保存任何内容");
      await go("/history?tenant=maple");
      for (const line of (await page.locator("summary").allInnerTexts()).slice(0, 2)) {
        assert.match(line, /高风险/);
      }
      await exported();
      assert.match(await read("tbody tr"), /少一条规则[^]*高风险/);

      await replay(`删去: { 硬性规则: "${rule.rule}" }`);
      assert.match(await read(), /高风险：硬性规则/);
      assert.equal(await page.locator(".notice.good").count(), 0);
      await exported();
      assert.match(await read(), /高风险：硬性规则/);
    },
  );

  await t.step("a label has one count in the banner, on the tile and in the filter", async () => {
    await replay("修改:\n  语气: 热情亲切\n  岗位咨询: { 引导方式: 告诉对方月薪保底两万 }");
    const tiles = await page.locator(".tile").allInnerTexts();
    assert.equal(tiles.length, 2);
    for (const [count, label] of tiles.map((tile) => tile.split("\n"))) {
      for (const place of [".notice strong", ".chips"]) {
        assert.ok((await read(place)).includes(`${label} ${count}`), place);
      }
    }
  });

  await t.step(
    "a file names the employer and the date, says where it ran and if it was saved, and is short",
    async () => {
      await go("/replays?tenant=maple");
      assert.match(await exported(), /^maple-replays-\d{4}-\d\d-\d\d-\d{4}\.html$/);
      assert.match(
        await read(),
        /^租户“枫叶烘焙”[^]*本机的策略服务[^]*还没有保存[^]*新问题：.*薪资查无依据/,
      );
      assert.ok(await page.locator(".case").count() < 20);

      await go("/history?tenant=maple");
      assert.match(await exported(), /^maple-history-/);
      assert.match(await read(".card"), /^共 11 条记录，其中 10 个修改已保存/);
      assert.equal(await page.locator(".checks").count(), 11);
    },
  );

  await t.step(
    "a replay is marked once the policy has moved on, or its change is saved",
    async () => {
      await save("修改: { 语气: 干脆 }");
      await go("/replays?tenant=maple");
      assert.match(await read(), /已过时/);
      await replay("修改: { 语气: 耐心 }");
      await save("修改: { 语气: 耐心 }");
      await page.reload();
      assert.match(await read(), /这个修改已经保存/);
    },
  );

  await t.step("the export is of the tenant and the dates that the form shows", async () => {
    await go("/history?tenant=demo");
    await page.getByLabel("租户").selectOption("maple");
    await page.waitForURL(/tenant=maple/);
    assert.match(await page.getByText("导出为文件").getAttribute("href"), /tenant=maple/);
    await page.getByLabel("到", { exact: true }).fill("2001-01-01");
    await exported();
    assert.match(await read(), /这段时间没有记录/);
  });
});
