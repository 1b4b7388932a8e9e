import assert from "node:assert/strict";
import { refusal, TOKEN } from "../../support/ras.ts";
import { failure, FORMAL, tunerWorld } from "../../support/tuner.ts";
import { consoleOn } from "./support.ts";

const OPERATOR = { approval: "operator" };

Deno.test("an answer counts only for the change that was on the screen", async () => {
  await using w = await tunerWorld(OPERATOR);
  const { visit, answer } = consoleOn(w);
  await w.approved();
  const first = await visit("/");
  const update = await w.approved(FORMAL);
  assert.match(
    (await answer(first)).text,
    /Replaced by a later evaluation\s*That change no longer waits/,
  );
  assert.match(
    (await answer(first, { id: update.toolActionApproval.id })).text,
    /Nothing was decided/,
  );

  const second = await visit("/");
  for (
    const faulty of [{ name: " " }, { name: "x".repeat(201) }, { decision: "reject" }, {
      decision: "",
    }]
  ) {
    assert.equal((await answer(second, faulty)).status, 400);
  }
  await failure(w.tuner.updatePolicy(update), "needs_confirmation");
  await answer(second);
  await w.tuner.updatePolicy(update);
});

Deno.test("an approval can be withdrawn until it is spent", async () => {
  await using w = await tunerWorld(OPERATOR);
  const { visit, answer } = consoleOn(w);
  const update = await w.approved();
  const granted = await answer(await visit("/"));
  assert.match(
    (await answer(granted, { decision: "reject", reason: "on reflection" })).text,
    /Rejected/,
  );
  await failure(w.tuner.updatePolicy(update), "action_denied", "approval_rejected");
});

Deno.test("an expired change says so and how to ask again, also to a console started late", async () => {
  await using w = await tunerWorld(OPERATOR);
  const early = consoleOn(w);
  await w.approved();
  const page = await early.visit("/");
  w.skew = 301_000;
  for (const { text } of [await early.answer(page), await consoleOn(w).visit("/")]) {
    assert.match(text, /Expired[^]*propose it again/);
    assert.doesNotMatch(text, /Your name/);
  }
});

Deno.test("risks come before the settings, and what was not checked is said", async () => {
  await using w = await tunerWorld(OPERATOR);
  await w.approved({ hardConstraints: { rules: [] } });
  const { text } = await consoleOn(w).visit("/");
  assert.match(text, /High risk[^]*Before[^]*What was not checked[^]*ask p1[^]*Approve/i);
});

Deno.test("a reset shows what it drops, and is seen to be saved", async () => {
  await using w = await tunerWorld(OPERATOR);
  const { visit, answer } = consoleOn(w);
  const reset = await w.approvedReset();
  const page = await visit("/");
  assert.match(page.text, /Drop all[^]*High risk/i);
  assert.ok(page.text.includes(w.ras.policy.persona.tone));
  await answer(page);
  await w.tuner.resetPolicy(reset);
  assert.match((await visit("/")).text, /The change is in force/);
});

Deno.test("a token that a caller typed into its reason reaches no page", async () => {
  await using w = await tunerWorld(OPERATOR);
  const { visit, answer } = consoleOn(w);
  await w.evaluate();
  const update = { ...w.update(), reason: `as ${TOKEN} asked` };
  await failure(w.tuner.updatePolicy(update), "needs_confirmation");
  const page = await visit("/");
  await answer(page, { decision: "reject", reason: "no" });
  for (const { html } of [page, await visit("/history"), await visit("/history/file?tenant=tea")]) {
    assert.match(html, /as \[redacted\] asked/);
    assert.ok(!html.includes(TOKEN));
  }
});

/** Saves a change, and starts its undo in a console that knows no recruiter. */
async function undoing(w, update) {
  await w.tuner.updatePolicy(update ?? await w.approved());
  const site = consoleOn(w);
  const target = { tenant: "tea", entry: (await site.visit("/history")).field("entry") };
  await site.showing((await site.visit("/undo", target)).path, /Recruiter&#39;s account/);
  const { path } = await site.visit("/undo", { ...target, recruiter: "小林" });
  await site.showing(path, /An evaluation saves nothing/);
  const step = (name) =>
    site.visit(path.replace("/undo", "/undo/next"), { step: name, name: "Li Na" });
  return { step, showing: (pattern) => site.showing(path, pattern) };
}

Deno.test("an undo is not saved before its evaluation, nor twice", async () => {
  await using w = await tunerWorld();
  const { step, showing } = await undoing(w);
  assert.match((await step("confirm")).text, /An evaluation saves nothing/);
  await step("evaluate");
  await showing(/Confirm the undo/);
  await Promise.all([step("confirm"), step("confirm")]);
  await showing(/The change is undone/);
  assert.equal(w.ras.writes().length, 2);
});

Deno.test("an undo that fails its evaluation cannot be confirmed", async () => {
  await using w = await tunerWorld();
  const { step, showing } = await undoing(w);
  w.ras.bend("evaluate", ({ summary }) => summary.hardRecommendedForPublish = false);
  await step("evaluate");
  await showing(/Not passed: this cannot be saved/);
  assert.doesNotMatch((await step("confirm")).text, /Confirm the undo|Saving/);
  assert.equal(w.ras.writes().length, 1);
});

Deno.test("an undo is confirmed only on the evaluation that was on the screen", async () => {
  await using w = await tunerWorld();
  const { tone } = w.ras.policy.persona;
  const { step, showing } = await undoing(w);
  await step("evaluate");
  await showing(/Confirm the undo/);
  await w.evaluate({ persona: { tone } });
  await step("confirm");
  await showing(/A later evaluation has replaced the one that you saw/);
  assert.equal(w.ras.writes().length, 1);
});

Deno.test("an undo that the service refuses leaves no approval behind", async () => {
  await using w = await tunerWorld(OPERATOR);
  const site = consoleOn(w);
  const update = await w.approved();
  await site.answer(await site.visit("/"));
  const { step, showing } = await undoing(w, update);
  await step("evaluate");
  await showing(/Confirm the undo/);
  w.ras.on("PATCH", () => refusal(403, "read only today"));
  await step("confirm");
  await showing(/read only today/);
  assert.doesNotMatch((await site.visit("/")).text, /Approved, not saved yet/);
});

Deno.test("an undo that was cancelled cannot be confirmed", async () => {
  await using w = await tunerWorld();
  const { step, showing } = await undoing(w);
  await step("evaluate");
  await showing(/Confirm the undo/);
  await step("cancel");
  assert.match((await step("confirm")).text, /Cancelled/);
  assert.equal(w.ras.writes().length, 1);
});

Deno.test("the history is filtered by date, and read while the service is away", async () => {
  await using w = await tunerWorld();
  const { visit } = consoleOn(w);
  await w.tuner.updatePolicy(await w.approved());
  assert.match((await visit("/history?until=2001-01-01")).text, /no entries for these dates/);
  assert.match((await visit("/history?since=soon")).text, /“soon”|&quot;soon&quot;/);
  w.ras.on("auth/context", () => "drop");
  w.ras.on("GET", () => "drop");
  assert.match((await visit("/history?since=2001-01-01")).text, /sound friendlier/);
  assert.equal((await visit("/policy")).status, 503);
});

Deno.test("with no service set up, changes can still be approved and the other tabs say why", async () => {
  await using w = await tunerWorld(OPERATOR);
  const { visit, answer } = consoleOn(w, { REPLY_AUTHORITY_URL: undefined });
  const update = await w.approved();
  await answer(await visit("/"));
  await w.tuner.updatePolicy(update);
  assert.match((await visit("/")).text, /The change is in force/);
  assert.match((await visit("/policy")).text, /REPLY_AUTHORITY_URL/);
});
