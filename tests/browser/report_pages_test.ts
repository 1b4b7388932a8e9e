// The pages of a review and of a task, as a browser shows them.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { reviewPage } from "../../lib/overseer/reports/review_page.ts";
import { ODD_TEXT, reportWithFindings } from "../cli/reports/support.ts";
import { scrollsSideways, startBrowser } from "../support/browser.ts";
import { reviewable } from "../support/in_process.ts";
import { terminal } from "../support/oversight.ts";
import { GAME, MEND, RED_PROJECT } from "../support/red_project.ts";
import { report } from "../support/scripted_model.ts";
import { worktreeProject } from "../support/worktree_task.ts";

/** Opens a page in a wide light window, which it returns, and also looks at it dark and narrow. */
async function openEveryWay(browser, file) {
  const page = await browser.open(pathToFileURL(file).href);
  const colors = new Set();
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    for (const width of [360, 1200]) {
      await page.setViewportSize({ width, height: 800 });
      assert.equal(await scrollsSideways(page), false, `${colorScheme}, ${width} wide`);
    }
    colors.add(await page.evaluate("getComputedStyle(document.body).color"));
  }
  assert.equal(colors.size, 2, "it follows the reader's setting");
  assert.equal(await page.locator("img, script").count(), 0, "text stays text");
  assert.deepEqual(browser.faults, []);
  return page;
}

Deno.test("a review's page has each finding under its line, and its waivers", async () => {
  using p = reviewable();
  const place = { cwd: p.repo.dir, env: p.s.env };
  p.s.write({ "review.html": await reviewPage(await reportWithFindings(p), place) });
  await using browser = await startBrowser();
  const page = await openEveryWay(browser, p.s.path("review.html"));
  assert.equal(await page.textContent("h1"), "Review: blocked");
  const lineAbove = page.locator(".line:has(+ .remark.bad) span");
  assert.equal(await lineAbove.textContent(), `// ${ODD_TEXT}`);
  assert.match(await page.innerText("main"), /Let through by a person[^]*Reason: Asked for/);
});

Deno.test("a task's page has the four runs, the timeline and the cost of all attempts", async () => {
  const minor = { title: ODD_TEXT, detail: "Say why.", severity: "minor" };
  using p = worktreeProject({
    files: RED_PROJECT,
    profile: terminal({ max_revision_cycles: 0 }),
    observer: () => report("approve", minor),
  });
  const request = { text: ODD_TEXT, verify: "node --test", rules: "balanced", setup: "true" };
  const { id } = await p.work(GAME, request);
  await p.goOn(id, MEND);
  await p.delegate("apply", id);
  const { stdout } = await p.delegate("report", id, "--save", "../task.html");
  assert.equal(stdout, `${p.s.path("task.html")}\n`);

  await using browser = await startBrowser();
  const page = await openEveryWay(browser, p.s.path("task.html"));
  assert.equal(await page.textContent("h1"), `Task ${id}: passed`);
  assert.doesNotMatch(await page.innerText("main"), /delegate apply/, "it was applied already");
  assert.equal(await page.locator(".squares .card").count(), 4);
  const steps = await page.locator(".timeline b").allTextContents();
  assert.deepEqual(steps.map((step) => step.replace(/ \([\d.]+ s\)/, "")), [
    "Attempt 1 began",
    "Setup exited with 0",
    "judge: approve ($0.01)",
    "Check 1: blocked",
    "Attempt 1 ended",
    "Attempt 2 began",
    "judge: approve ($0.01)",
    "Check 1: passed",
    "Attempt 2 ended",
    "The work was applied",
  ]);
  assert.deepEqual(await page.locator("td:last-child").allTextContents(), [
    "$0.04",
    "$0.02",
    "$0.06",
  ]);
  assert.match(await page.textContent(".line.added"), /Math\.ceil/);
});
