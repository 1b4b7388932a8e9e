// The console as the npm package has it.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { press, shows, startConsole } from "../browser/support.ts";
import { startBrowser } from "../support/browser.ts";
import { failure, filesUnder, tunerWorld } from "../support/tuner.ts";

/** `folder` is the installed package. */
export async function checkConsole(t, folder, node) {
  await using w = await tunerWorld({ approval: "operator" });

  await t.step("a change is approved in a browser, and a stranger is turned away", async () => {
    const command = [node, join(folder, "dist/countersign.js"), "console"];
    await using served = await startConsole(w.s, w.env, ["--no-open"], command);
    await using browser = await startBrowser();
    const page = await browser.open(served.link);
    const update = await w.approved();
    await page.getByLabel("Your name").fill("Zhao Min");
    await failure(w.tuner.updatePolicy(update), "needs_confirmation");
    await press(page, "Approve");
    await shows(page, "Approved, not saved yet");
    await w.tuner.updatePolicy(update);
    await page.getByRole("link", { name: "History", exact: true }).click();
    await shows(page, "Zhao Min");
    assert.deepEqual(browser.faults, []);
    assert.equal((await page.goto(new URL(served.link).origin)).status(), 403);
    const [{ code }, stderr] = await served.stop();
    assert.equal(code, 0, stderr);
  });

  await t.step("its code is in one file, which no other command needs", async () => {
    cpSync(folder, w.s.path("copy"), { recursive: true });
    const holders = filesUnder(w.s.path("copy/dist"))
      .filter((path) => readFileSync(path, "utf8").includes("frame-ancestors"));
    assert.equal(holders.length, 1);
    rmSync(holders[0]);
    const run = (...words) =>
      w.s.run([node, w.s.path("copy/dist/countersign.js"), ...words], { env: w.env });
    assert.match((await run("--help")).stdout, /console/);
    assert.match((await run("history", "--format", "html")).stdout, /^<!doctype html>[^]*Zhao Min/);
    assert.notEqual((await run("console", "--help")).code, 0);
  });
}
