import assert from "node:assert/strict";
import { scrollsSideways, startBrowser } from "../support/browser.ts";
import { startRedis } from "../support/redis.ts";
import { failure, FORMAL } from "../support/tuner.ts";
import { operatorWorld, press, shows } from "./support.ts";

Deno.test("a proposed change appears, is approved, is written once, and is undone", async () => {
  await using w = await operatorWorld();
  await using browser = await startBrowser();
  const toneBefore = w.ras.policy.persona.tone;
  const page = await browser.open(w.link);
  await shows(page, "Nothing is waiting");

  const { refusal, retry } = await w.propose();
  assert.match(refusal.message, /cli\.ts console --approval-dir [^]*cli\.ts approve /);
  const { host, searchParams } = new URL(w.link);
  for (const part of [host, searchParams.get("key")]) {
    assert.ok(!JSON.stringify(refusal).includes(part));
  }
  await shows(page, "Needs approval");
  await shows(page, /\d:\d\d left/);
  assert.equal(await page.locator(".case").count(), 3);
  assert.ok(await page.locator(".case ins", { hasText: "cheerful" }).count() > 0);
  await failure(retry(), "needs_confirmation");

  // By keyboard alone. Enter in a field must not approve.
  await page.getByLabel("Your name").focus();
  for (const words of ["Zhao Min", "looks right"]) {
    await page.keyboard.type(words);
    await page.keyboard.press("Enter");
    await page.keyboard.press("Tab");
  }
  await failure(retry(), "needs_confirmation");
  await page.keyboard.press("Enter");
  await shows(page, "Approved, not saved yet");
  assert.equal(w.ras.writes().length, 0);
  await retry();
  await shows(page, "The change is in force");
  await assert.rejects(retry());
  assert.equal(w.ras.writes().length, 1);

  await page.getByRole("link", { name: "History", exact: true }).click();
  await page.locator("summary", { hasText: "Zhao Min" }).click();
  await press(page, "Undo this change…");
  const evaluating = Promise.withResolvers();
  w.ras.on("evaluate", () => evaluating.promise);
  await press(page, "Evaluate");
  await page.getByRole("progressbar").waitFor();
  evaluating.resolve();
  await page.getByLabel("Your name").fill("Li Na");
  assert.equal(w.ras.writes().length, 1);
  await press(page, "Confirm the undo");
  await shows(page, "The change is undone");
  assert.deepEqual([w.ras.policy.persona.tone, w.ras.writes().length], [toneBefore, 2]);
  const { entries } = await w.tuner.getPolicyHistory({ tenantId: "tea" });
  const writes = entries.filter(({ kind }) => kind === "write");
  assert.deepEqual(writes.map(({ approvedBy }) => approvedBy), ["Li Na", "Zhao Min"]);
  assert.deepEqual(browser.faults, []);
});

Deno.test("a rejection needs a reason, tells it to the client, and writes nothing", async () => {
  await using w = await operatorWorld();
  await using browser = await startBrowser();
  const { retry } = await w.propose();
  const page = await browser.open(w.link, { viewport: { width: 360, height: 700 } });
  assert.equal(await scrollsSideways(page), false);
  await page.getByLabel("Your name").fill("Zhao Min");
  await press(page, "Reject");
  await failure(retry(), "needs_confirmation");
  await page.getByLabel("Reason").fill("too casual");
  await press(page, "Reject");
  await shows(page, "Nothing was saved");
  const { message } = await failure(retry(), "action_denied", "approval_rejected");
  assert.match(message, /Zhao Min[^]*too casual/);
  assert.deepEqual(w.ras.writes(), []);
});

Deno.test("two tabs that approve at once write once", async () => {
  await using w = await operatorWorld();
  await using browser = await startBrowser();
  const { retry } = await w.propose();
  // With no script, neither tab learns of the other's answer before it sends its own.
  const open = () => browser.open(w.link, { javaScriptEnabled: false });
  const tabs = [await open(), await open()];
  for (const [at, tab] of tabs.entries()) await tab.getByLabel("Your name").fill(`person ${at}`);
  await Promise.all(tabs.map((tab) => press(tab, "Approve")));
  await Promise.all(tabs.map((tab) => shows(tab, "Approved, not saved yet")));
  const late = await Promise.all(tabs.map((tab) => tab.getByText("approved already").count()));
  assert.deepEqual(late.toSorted(), [0, 1]);

  const calls = await Promise.allSettled([retry(), retry()]);
  assert.deepEqual(calls.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
  assert.equal(w.ras.writes().length, 1);
  const { entries } = await w.tuner.getPolicyHistory({ tenantId: "tea" });
  assert.equal(
    entries.find(({ kind }) => kind === "write").approvedBy,
    `person ${late.indexOf(0)}`,
  );
});

Deno.test("a store that goes down is said so, and the page recovers with what was typed", async () => {
  await using first = await startRedis({ password: "hunter2-secret" });
  await using w = await operatorWorld({ COUNTERSIGN_STORE: first.url });
  await using browser = await startBrowser();
  const { retry } = await w.propose(FORMAL);
  const page = await browser.open(w.link);
  await page.getByLabel("Your name").fill("Zhao Min");
  await first.ask("SAVE");
  const [, folder] = (await first.ask("CONFIG", "GET", "dir")).split("\n");

  await first.kill();
  await shows(page, "updates by itself");
  const openedMeanwhile = await browser.open(w.link);
  await shows(openedMeanwhile, `127.0.0.1:${first.port}`);
  assert.doesNotMatch(await openedMeanwhile.content(), /hunter2|Nothing is waiting/);

  const more = ["--dir", folder];
  await using _second = await startRedis({ password: "hunter2-secret", port: first.port, more });
  await shows(openedMeanwhile, "Needs approval");
  await page.getByText("updates by itself").waitFor({ state: "hidden" });
  await press(page, "Approve");
  await shows(page, "Approved, not saved yet");
  await retry();
  assert.equal(w.ras.policy.persona.tone, "formal");

  const [{ code }] = await w.stopConsole();
  assert.equal(code, 0);
  await shows(page, "The console has stopped");
  assert.equal(await page.getByText("Nothing is waiting").isVisible(), false);
});

Deno.test("markup in a policy or a reply is shown as it was typed, on every page", async () => {
  await using w = await operatorWorld();
  await using browser = await startBrowser();
  const tone = '</td><img src=x onerror="alert(1)"><script>alert(2)</script>';
  const { retry } = await w.propose({ persona: { tone } });
  const page = await browser.open(w.link);
  async function assertOnlyText(shown) {
    assert.ok((await shown.locator("main").textContent()).includes(tone));
    assert.equal(await shown.locator("main img, main script").count(), 0);
  }
  await assertOnlyText(page);
  await page.getByLabel("Your name").fill(tone);
  await press(page, "Approve");
  await shows(page, "Approved, not saved yet");
  await retry();
  for (const name of ["Policy", "History"]) {
    await page.getByRole("link", { name, exact: true }).click();
    await page.getByRole("heading", { name, level: 1 }).waitFor();
    await assertOnlyText(page);
  }

  const { stdout } = await w.cli(["history", "--tenant", "tea", "--format", "html"]);
  w.s.write({ "history.html": stdout });
  const file = await browser.open(`file://${w.s.path("history.html")}`);
  await assertOnlyText(file);
  await shows(file, "ask p1");
  assert.deepEqual(browser.faults, []);
});
