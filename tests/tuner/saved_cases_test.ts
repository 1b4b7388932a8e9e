import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { falseClaim, refusal } from "../support/ras.ts";
import { filesUnder, FORMAL, tunerWorld } from "../support/tuner.ts";

const REPLAY = { replaySavedCases: true };
const replays = (w) =>
  w.ras.seen("evaluate").filter(({ body }) => body.cases[0].caseId.startsWith("saved-"));
const isReplay = ({ body }) => body.cases[0].caseId.startsWith("saved-");

async function withSaved(count) {
  const w = await tunerWorld(REPLAY);
  w.s.write({
    "cases.yaml": Array.from({ length: count }, (_, at) => `- question ${at}\n`).join(""),
  });
  assert.equal((await w.cli(["cases", "add", "cases.yaml"])).code, 0);
  return w;
}

/** Lets the service find fault with every reply to "ask p9". */
function faultP9(w) {
  w.ras.bend("evaluate", (answer, { body }) => {
    const at = body.cases.findIndex(({ input }) => input.candidateMessage === "ask p9");
    if (at >= 0) falseClaim(answer, at);
  });
}

Deno.test("a patch whose own cases pass is blocked by a case saved from an earlier failure", async () => {
  await using w = await tunerWorld(REPLAY);
  faultP9(w);
  await w.evaluate(FORMAL, "p9 r1");
  const { orchestration, summary, evaluationSummaryMarkdown } = await w.evaluate();
  assert.deepEqual([summary.recommendedForPublish, orchestration.action], [
    true,
    "rollback_to_propose",
  ]);
  assert.match(
    evaluationSummaryMarkdown,
    /Case 4 \(saved\)\s+- The candidate asks: ask p9[^]*90 an hour/,
  );
  await w.shut("hard_block");

  const { cases: [saved, ...others] } = (await w.cli(["cases", "--json"])).json;
  assert.deepEqual([saved.candidateMessage, saved.origin, others], ["ask p9", "blocked", []]);
  assert.equal((await w.cli(["cases", "remove", saved.id, "ffffffff"])).code, 2);
  assert.equal((await w.cli(["cases", "remove", saved.id])).code, 0);
  await w.approved();
});

Deno.test("by default a saved case costs no request and blocks nothing", async () => {
  await using w = await tunerWorld();
  faultP9(w);
  await w.evaluate(FORMAL, "p9 r1");
  await w.approved();
  assert.deepEqual(replays(w), []);
});

Deno.test("saved cases go out three at a time, and never past the rate limit", async () => {
  await using w = await withSaved(8);
  let window = { until: 0, left: 0 };
  let over = 0;
  w.ras.on("evaluate", (_, usual) => {
    if (Date.now() >= window.until - 20) window = { until: Date.now() + 1000, left: 3 };
    if (--window.left < 0) over++;
    return {
      ...usual(),
      headers: { "x-ratelimit-remaining": `${window.left}`, "x-ratelimit-reset": "1" },
    };
  });
  assert.equal((await w.evaluate()).orchestration.action, "ready_to_publish");
  assert.deepEqual([replays(w).map(({ body }) => body.cases.length).sort(), over], [[2, 3, 3], 0]);
});

Deno.test("a short wait that the service asks for is waited out", async () => {
  await using w = await withSaved(1);
  w.ras.on(
    "evaluate",
    () => replays(w).length === 1 ? refusal(429, "wait", { "retry-after": "0" }) : undefined,
  );
  assert.equal((await w.evaluate()).orchestration.action, "ready_to_publish");
  assert.equal(replays(w).length, 2);
});

Deno.test("a saved case that cannot be replayed keeps the gate shut, and says why", async () => {
  await using w = await withSaved(1);
  const beyondDeadline = refusal(429, "wait", { "retry-after": "3000" });
  for (
    const [answer, why] of [[refusal(500), /500/], [beyondDeadline, /in 3000 s/], [
      { body: {} },
      /unreadable/,
    ]]
  ) {
    w.ras.on("evaluate", (request) => isReplay(request) ? answer : undefined);
    assert.match((await w.evaluate()).orchestration.guidance, why);
    await w.shut("hard_block");
  }
  w.ras.on("evaluate", undefined);
  writeFileSync(filesUnder(w.s.home).find((path) => path.includes("/cases/")), "{");
  assert.match((await w.evaluate()).orchestration.guidance, /is damaged/);
  await w.shut("hard_block");
});

Deno.test("a file of cases past the limit adds none of them", async () => {
  await using w = await withSaved(2);
  w.s.write({
    "more.yaml": `cases:\n${Array.from({ length: 29 }, (_, at) => `  - more ${at}\n`).join("")}`,
  });
  const { code, stderr } = await w.cli(["cases", "add", "more.yaml"]);
  assert.deepEqual([code, /at most 30/.test(stderr)], [2, true]);
  assert.equal((await w.cli(["cases", "--json"])).json.cases.length, 2);
});

Deno.test("cases are not saved for a tenant that the service does not know", async () => {
  await using w = await withSaved(1);
  w.ras.on("GET", () => refusal(404));
  assert.equal(
    (await w.cli(["cases", "add", "cases.yaml", "--tenant", "tae", "--json"])).json.code,
    "not_found",
  );
});
