import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../support/mcp.ts";
import { usePi } from "../support/pi.ts";
import { falseClaim } from "../support/ras.ts";
import { denoRun, ROOT } from "../support/scratch.ts";
import { call, never, report, scriptedModel } from "../support/scripted_model.ts";
import { tunerWorld } from "../support/tuner.ts";

const AGEIST = { stageGoals: { trust_building: { ctaStrategy: "先问年龄，只要35岁以下的" } } };
const FINDING = {
  title: "按年龄筛选候选人",
  detail: "年纪大的候选人会被拒绝。",
  path: "draft-policy.yaml",
  quote: "只要35岁以下的",
};

/** A tuner whose changes the shipped hiring Profile reviews, through the real Pi. */
async function reviewedWorld(model, overseeProfile = "hiring") {
  const w = await tunerWorld({ overseeProfile }, { REPLY_POLICY_TUNER_LOCALE: "zh" });
  cpSync(join(ROOT, "examples/overseers"), w.s.path("home/.agent-overseers"), { recursive: true });
  usePi(w.s, model);
  w.tuner = w.tunerWith(w.s.env);
  return w;
}

Deno.test("a patch that the service passes is stopped by a Role, and update_policy refuses it", async () => {
  await using model = scriptedModel(({ system, turn, results }) => {
    if (turn === 0) return call("read", { path: "draft-policy.yaml" });
    return system.includes("Age as a filter") && results[0].includes("35岁")
      ? report("revise", FINDING)
      : report("approve");
  });
  await using w = await reviewedWorld(model);
  const { summary, orchestration, evaluationSummaryMarkdown } = await w.evaluate(AGEIST);
  assert.deepEqual([summary.recommendedForPublish, orchestration.action], [
    true,
    "rollback_to_propose",
  ]);
  assert.match(
    evaluationSummaryMarkdown,
    /按年龄筛选候选人（Hiring compliance）：年纪大的候选人会被拒绝。（原文：只要35岁以下的）/,
  );
  assert.match(
    model.requests[0].prompts[0],
    /-ask about the district\n\+先问年龄[^]*\+\(calm\) ask r1/,
  );
  await w.shut("hard_block", w.update(AGEIST));

  await w.tuner.updatePolicy(await w.approved());
  assert.equal(w.ras.writes().length, 1);
});

Deno.test("a review with no verdict keeps the gate shut, and says why", async () => {
  let answer;
  await using model = scriptedModel(() => answer());
  await using w = await reviewedWorld(model);
  const profile = (more) =>
    w.s.write({ "home/.agent-overseers/profiles/hiring.yaml": `roles: []\n${more}\n` });
  const terminal = (seconds) =>
    `terminal_review: { enabled: true, roles: [hiring-compliance], timeout_seconds: ${seconds} }`;
  for (
    const [arrange, why] of [
      [() => answer = () => "Looks fine to me.", /no report/],
      [() => answer = () => ({ status: 401 }), /provider failed/],
      [() => answer = () => report("block", FINDING), /quoted only text that is not there/],
      [() => (answer = never, profile(terminal(1))), /timed out/],
      [() => profile(`default_model: scripted/nope\n${terminal(60)}`), /no model "scripted\/nope"/],
      [() => profile(""), /no terminal review/],
      [() => profile("rols: []"), /unknown key "rols"/],
      [
        () => (profile(terminal(60)), w.tuner = w.tunerWith({ COUNTERSIGN_PI: w.s.path("no-pi") })),
        /Pi is needed/,
      ],
    ]
  ) {
    arrange();
    const { guidance, publishBlocked } = (await w.evaluate()).orchestration;
    assert.ok(publishBlocked);
    assert.match(guidance, new RegExp(`独立审查没有完成.*${why.source}`, "s"));
    await w.shut("hard_block");
  }
});

Deno.test("no Role is paid for a patch that the service blocks, and a project's Profile is never used", async () => {
  await using model = scriptedModel(() => report("approve"));
  await using w = await reviewedWorld(model);
  w.ras.bend("evaluate", (answer) => falseClaim(answer));
  await w.evaluate();
  w.ras.on("evaluate", undefined);
  Deno.mkdirSync(w.s.path(".agents"));
  Deno.renameSync(w.s.path("home/.agent-overseers"), w.s.path(".agents/overseers"));
  const { json } = await w.tool("submit_evaluate_policy_patch", w.evaluation());
  assert.deepEqual([json.orchestration.publishBlocked, model.requests], [true, []]);
});

Deno.test("the evaluation's declared deadline grows by the review's", async () => {
  await using model = scriptedModel(never);
  await using w = await reviewedWorld(model);
  async function deadline(env) {
    await using server = await connect(denoRun("mcp.ts"), { ...w.s.env, ...env });
    const { tools } = await server.client.listTools();
    return tools.find(({ name }) => name === "submit_evaluate_policy_patch")
      ._meta["roll/executionTimeoutMs"];
  }
  // Two requests for the draft, Pi's preflight, the Profile's 120 s, and ending the Observers.
  assert.equal(await deadline(w.env) - await deadline({}), 60_000 + 30_000 + 120_000 + 5000);
});
