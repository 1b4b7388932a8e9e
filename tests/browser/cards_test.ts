// What an operator sees while an assistant does untidy things. One console serves each session.
import assert from "node:assert/strict";
import { startBrowser } from "../support/browser.ts";
import { refusal } from "../support/ras.ts";
import { failure, FORMAL, tunerWorld } from "../support/tuner.ts";
import { servedConsole } from "../tuner/console/support.ts";
import { press, shows } from "./support.ts";

const NO_RULE = (w) => ({
  hardConstraints: { rules: w.ras.policy.hardConstraints.rules.slice(1) },
});
const open = (page) => page.locator(".card:has(form.decide)");
const newest = (page) => page.locator("article.card").first();
const idOf = (error) => error.details.approvalRequest.retryInput;

async function answer(card, decision, reason = "") {
  await card.getByLabel("Your name").fill("Zhao Min");
  await card.getByLabel("Reason").fill(reason);
  await press(card, decision);
}

Deno.test("the Waiting screen stays true", async (t) => {
  await using browser = await startBrowser();
  const page = await browser.open("about:blank");
  /** Each step has a service and a console of its own, in the one tab. */
  const row = (name, play) =>
    t.step(name, async () => {
      await using w = await tunerWorld({ approval: "operator" }, {
        REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME: "小林",
      });
      await using site = servedConsole(w);
      await play(w, (path = "/") => page.goto(site.link(path)));
      await page.goto("about:blank");
    });
  const ask = (w, update) => failure(w.tuner.updatePolicy(update), "needs_confirmation");

  await row(
    "a change that is asked for again has one card, and her latest answer stands",
    async (w, go) => {
      const first = await w.approved();
      await ask(w, w.update());
      await go();
      assert.equal(await open(page).count(), 1);
      await answer(open(page), "Approve");
      await shows(page, "Approved, not saved yet");
      const reworded = { ...w.update(), reason: "said another way" };
      const twin = { ...reworded, ...idOf(await ask(w, reworded)) };
      await shows(page, "said another way");
      assert.equal(await page.locator("article.card").count(), 1);
      await answer(open(page), "Reject", "no");
      await shows(page, "Nothing was saved");
      for (const each of [first, twin]) await failure(w.tuner.updatePolicy(each), "action_denied");
      assert.deepEqual(w.ras.writes(), []);
    },
  );

  await row("the clock ends with the evaluation", async (w, go) => {
    await w.evaluate();
    w.skew = 840_000;
    await ask(w, w.update());
    await go();
    assert.match(await page.locator(".clock").textContent(), /^(0:\d\d|1:00) left/);
    w.skew += 61_000;
    await shows(page, "Expired");
  });

  await row("a change that expired unseen has its card and its entry", async (w, go) => {
    await w.approved();
    w.skew = 301_000;
    await w.approved(FORMAL);
    await go();
    assert.equal(await page.locator(".badge", { hasText: "Expired" }).count(), 1);
    await go("/history");
    assert.equal(await page.locator("summary", { hasText: "Expired unsaved" }).count(), 1);
  });

  await row("a riskier version cannot be approved until its risks are ticked", async (w, go) => {
    await w.approved();
    await go();
    await page.getByLabel("Your name").fill("Zhao Min");
    const riskier = await w.approved(NO_RULE(w));
    await shows(page, "Replaced by a later evaluation");
    await open(page).getByRole("button", { name: "Approve" }).scrollIntoViewIfNeeded();
    assert.match(await open(page).locator("form").innerText(), /new version[^]*High risk/);
    await answer(open(page), "Approve");
    await failure(w.tuner.updatePolicy(riskier), "needs_confirmation");
    // The console itself refuses too, for a browser that runs no script.
    await page.evaluate("document.querySelector('form.decide').noValidate = true");
    await press(open(page), "Approve");
    await shows(page, "tick the box");
    await page.getByRole("checkbox").check();
    await answer(open(page), "Approve");
    await shows(page, "Approved, not saved yet");
  });

  await row(
    "a refused save shows on the card, and a repeated one says that it is saved",
    async (w, go) => {
      const update = await w.approved();
      await go();
      await answer(open(page), "Approve");
      await shows(page, "Approved, not saved yet");
      w.ras.on("PATCH", () => refusal(403, "read only today"));
      await failure(w.tuner.updatePolicy(update), "forbidden");
      await shows(page, "saving failed");
      await shows(page, "read only today");
      w.ras.on("PATCH", undefined);
      await w.tuner.updatePolicy(update);
      for (
        const [again, code] of [[update, "action_denied"], [{
          ...update,
          toolActionApproval: undefined,
        }, "version_conflict"]]
      ) {
        assert.match((await failure(w.tuner.updatePolicy(again), code)).message, /already saved/);
      }
      await go("/history");
      assert.match(await page.locator("summary").first().innerText(), /Saved/);
    },
  );

  await row("an undo warns before it voids an approved change", async (w, go) => {
    await w.tunerWith({ REPLY_POLICY_TUNER_POLICY_JSON: "{}" }).updatePolicy(await inTokenMode(w));
    await go("/history");
    await page.locator("summary").first().click();
    await press(page, "Undo this change…");
    await shows(page, "An evaluation saves nothing");
    const waiting = await w.approved(FORMAL);
    await shows(page, /Another change to this tenant waits.*sound friendlier/);
    // A page that was loaded before the warning starts nothing.
    await page.evaluate("document.querySelector('[name=voids]').value = ''");
    await Promise.all([page.waitForEvent("load"), press(page, "Void it and evaluate")]);
    await failure(w.tuner.updatePolicy(waiting), "needs_confirmation");
    await press(page, "Void it and evaluate");
    await shows(page, "Confirm the undo");
  });

  await row(
    "a double click is one answer, another card keeps its reason, and withdrawing is in view",
    async (w, go) => {
      await w.approved();
      await w.approvedReset();
      await go();
      await open(page).last().getByLabel("Reason").fill("not the reset");
      await open(page).first().getByLabel("Your name").fill("Zhao Min");
      await open(page).first().getByRole("button", { name: "Approve" }).dblclick();
      await shows(page, "Approved, not saved yet");
      assert.equal(await page.getByText(/approved already|Nothing was decided/).count(), 0);
      assert.equal(await open(page).last().getByLabel("Reason").inputValue(), "not the reset");
      assert.ok(await page.getByRole("button", { name: "Withdraw approval" }).isVisible());
    },
  );

  await row(
    "a change that the service advises against is not headed as one to save",
    async (w, go) => {
      w.ras.bend("evaluate", ({ summary, cases }) => {
        summary.judgeRecommendedForPublish = summary.recommendedForPublish = false;
        cases[0].judge = { source: "llm", winner: "base", recommendedForPublish: false };
      });
      await w.approved();
      await go();
      assert.doesNotMatch(await newest(page).innerText(), /can be saved/);
      assert.match(await open(page).locator("form").innerText(), /Not recommended/);
    },
  );
});

/** Evaluates a change and takes its approval, with no person asked. */
async function inTokenMode(w) {
  await w.evaluate();
  const tuner = w.tunerWith({ REPLY_POLICY_TUNER_POLICY_JSON: "{}" });
  return {
    ...w.update(),
    ...idOf(await failure(tuner.updatePolicy(w.update()), "needs_confirmation")),
  };
}
