// `--observer api` in each place where Roles run, with no agent installed.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { repository } from "../../../support/git.ts";
import { inProcess } from "../../../support/in_process.ts";
import { definitions, inOrder, terminal } from "../../../support/oversight.ts";
import {
  CASES,
  CATCHES,
  handWritten,
  obeying,
  ROLE,
  roleText,
} from "../../../support/role_change.ts";
import { ROOT, scratch } from "../../../support/scratch.ts";
import { call, report, scriptedModel } from "../../../support/scripted_model.ts";
import { tunerWorld } from "../../../support/tuner.ts";

const KEY = "sk-only-for-the-scripted-model";
const settingsFor = ({ url }) => ({
  COUNTERSIGN_MODEL_URL: url,
  COUNTERSIGN_MODEL: "cheap",
  COUNTERSIGN_MODEL_KEY: KEY,
});

function apiProject(answer, files) {
  const s = scratch();
  const model = scriptedModel(answer);
  Object.assign(s.env, settingsFor(model));
  const repo = repository(s, { ...definitions(terminal()), ...files });
  const overseer = (...args) => inProcess(s, ["overseer", ...args], { cwd: repo.dir });
  return {
    s,
    model,
    repo,
    overseer,
    review(...flags) {
      repo.write({ "new.txt": "new\n" });
      return overseer("review", "--profile", "quality", ...flags);
    },
    async [Symbol.asyncDispose]() {
      await model[Symbol.asyncDispose]();
      s[Symbol.dispose]();
    },
  };
}

Deno.test("a review names its model and its tokens, and says that the price is unknown", async () => {
  await using p = apiProject(inOrder(call("read", { path: "new.txt" }), report("approve")));
  const { code, stdout } = await p.review("--observer", "api");
  assert.equal(code, 0);
  assert.match(stdout, /cheap/);
  assert.match(stdout, /2,000 tokens, price unknown/);
  assert.deepEqual(p.model.requests[1].results, ["new"]);
});

Deno.test("a thinking level that the server refuses is dropped, and the report says so", async () => {
  await using p = apiProject(({ body }) =>
    body.reasoning_effort
      ? { status: 400, text: "it does not support thinking" }
      : report("approve")
  );
  const { code, stdout } = await p.review("--observer", "api");
  assert.equal(code, 0);
  assert.match(stdout, /The model cheap does not take the thinking level "low"/);
});

Deno.test("the project file's model is sent only to the Observer that it is spelled for", async () => {
  for (const [named, expected] of [["api", "careful"], ["claude", "cheap"]]) {
    await using p = apiProject(() => report("approve"), {
      ".agents/overseers/config.yaml": `observer: ${named}\nmodel: careful\n`,
    });
    assert.equal((await p.review("--observer", "api")).code, 0);
    assert.equal(p.model.requests[0].model, expected);
  }
});

Deno.test("a report in an answer that did not end normally is no verdict", async () => {
  let finish;
  await using p = apiProject(() => ({ ...report("approve"), finish }));
  for (finish of ["length", "content_filter", "insufficient_system_resource"]) {
    const { code, json } = await p.review("--observer", "api", "--json");
    assert.deepEqual([code, json.status], [3, "incomplete"], finish);
  }
});

Deno.test("a report that cannot be read is sent back with the reason, and the next one counts", async () => {
  await using p = apiProject(inOrder(call("report_review", { verdict: "ok" }), report("approve")));
  assert.equal((await p.review("--observer", "api")).code, 0);
  assert.match(p.model.requests[1].results[0], /^Not accepted: .*verdict/);
});

Deno.test("the key is in no tool result and no output, even when the server echoes it", async () => {
  await using p = apiProject(
    inOrder(call("read", { path: "notes.txt" }), { status: 401, text: `bad key ${KEY}` }),
    { "notes.txt": `key ${KEY}\n` },
  );
  const { code, stdout, stderr } = await p.review("--observer", "api");
  assert.equal(code, 3);
  assert.match(p.model.requests[1].results[0], /^key /);
  assert.ok(![stdout, stderr, p.model.requests[1].raw].join().includes(KEY));
});

Deno.test("with a setting missing, the variable is named and no model is called", async () => {
  await using p = apiProject(() => report("approve"));
  delete p.s.env.COUNTERSIGN_MODEL;
  const { code, json } = await p.review("--observer", "api", "--json");
  assert.deepEqual([code, p.model.requests], [3, []]);
  assert.match(json.reason, /COUNTERSIGN_MODEL\b/);
});

Deno.test("a Role's draft is evaluated, and --max-cost is held by tokens", async () => {
  await using p = apiProject(obeying, {
    [ROLE]: roleText("Be kind."),
    [`${CASES}/adds.yaml`]: handWritten("approve", "sum.js", "a + b"),
    [`${CASES}/subtracts.yaml`]: handWritten("revise", "sum.js", "a - b"),
  });
  p.s.write({ "draft.md": roleText(CATCHES) });
  const evaluate = (...flags) =>
    p.overseer("evaluate", p.s.path("draft.md"), "--observer", "api", "--trials", "1", ...flags);

  // One at a time, as an Observer that is already running may pass the cap by one call.
  const capped = await evaluate("--max-cost", "0.001", "--parallel", "1");
  assert.deepEqual([capped.code, p.model.requests.length], [3, 1]);
  assert.match(capped.stdout + capped.stderr, /price is unknown/);

  const { code, json } = await evaluate("--json");
  assert.deepEqual([code, json.action, json.unpriced_tokens.total], [0, "ready_to_publish", 4000]);
});

Deno.test("a Role stops a policy change, on the tuner's own model when there is no Pi", async () => {
  const quote = "只要35岁以下的";
  const ageist = { stageGoals: { trust_building: { ctaStrategy: `先问年龄，${quote}` } } };
  await using model = scriptedModel(({ raw }) =>
    raw.includes(quote)
      ? report("revise", { title: "按年龄筛选", detail: "不可以。", quote })
      : report("approve")
  );
  for (const choice of [{ COUNTERSIGN_OBSERVER: "api" }, {}]) {
    await using w = await tunerWorld({ overseeProfile: "hiring" });
    const roles = w.s.path("home/.agent-overseers");
    cpSync(join(ROOT, "examples/overseers"), roles, { recursive: true });
    w.tuner = w.tunerWith({ ...settingsFor(model), ...choice, PATH: w.s.path("no-programs") });

    assert.match((await w.evaluate(ageist)).evaluationSummaryMarkdown, /按年龄筛选/);
    await w.shut("hard_block", w.update(ageist));
    await w.tuner.updatePolicy(await w.approved());
    assert.equal(w.ras.writes().length, 1);
  }
});
