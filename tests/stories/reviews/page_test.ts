// Where the HTML page puts what it has to say.
import assert from "node:assert/strict";
import { reviewPage } from "../../../lib/overseer/reports/review_page.ts";
import { reviewable } from "../../support/in_process.ts";
import { RED_PROJECT } from "../../support/red_project.ts";

const PATH = "test/weight.test.js";
const NEXT = '\ntest("weighs nothing", () => {\n  assert.equal(weight(0), 0);\n});\n';

Deno.test("the page gives a failing test's message, and keeps a deleted test's blocks at that test", async () => {
  using p = reviewable({
    profile: null,
    files: { ...RED_PROJECT, [PATH]: RED_PROJECT[PATH] + NEXT },
  });
  const page = async () =>
    reviewPage(await p.plain({ verify: "node --test", sandbox: false }), {
      cwd: p.repo.dir,
      env: p.s.env,
    });
  p.repo.write({ "src/weight.js": "export const weight = () => 7;\n" });
  assert.match(await page(), /weighs nothing&quot; fails<\/p><pre>[^<]*7 !== 0/);

  p.repo.write({ ...RED_PROJECT, [PATH]: RED_PROJECT[PATH].replace(/\ntest\([^]*/, NEXT) });
  const diff = (await page()).split("<h2>The change</h2>")[1];
  assert.match(diff, /rounds up[^]*test_deleted[^]*failure_masked[^]*weight\(1200\)/);
});
