// A message names the real cause, and no warning is lost on the way to the operator.
import assert from "node:assert/strict";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { storeUnavailable } from "../../lib/store/store.ts";
import { createTuner, memoryStore } from "../../mod.ts";
import { inProcess } from "../support/in_process.ts";
import { operator } from "../support/operator.ts";
import { refusal } from "../support/ras.ts";
import { denoRun, ROOT } from "../support/scratch.ts";
import { failure, filesUnder, tunerWorld } from "../support/tuner.ts";

Deno.test("every warning of the validation and the preview reaches the combined page", async () => {
  using o = operator();
  const tuner = () => createTuner({ env: { ...o.s.env, ...o.env } });
  const { policyVersion } = await tuner().getPolicy({ tenantId: "demo" });
  const patch = { industryVoices: { default: { tabooPhrases: ["包过"] } } };
  const change = { tenantId: "demo", basePolicyVersion: policyVersion, patch };
  await tuner().validatePatch(change);
  const preview = await tuner().previewPolicyEffect(change);
  const { sampleMessage, currentReply, previewReply } = preview;
  for (const given of [{ sampleMessage, currentReply, previewReply }, preview]) {
    const { combinedMarkdown } = await tuner().formatPolicyPreview({ patch, ...given });
    assert.equal(combinedMarkdown.match(/高风险.*禁用说法|这是演练/g).length, 2, combinedMarkdown);
    assert.doesNotMatch(combinedMarkdown, /不认识的参数/);
  }
});

Deno.test("hard rules read as passed only when the service says that it checked their wording", async () => {
  await using w = await tunerWorld();
  const row = async () =>
    /Hard rules \| ([^|]*) \|/.exec((await w.evaluate()).evaluationSummaryMarkdown)[1];
  assert.equal(await row(), "wording not checked");
  assert.match((await w.asked()).details.summary, /wording of the hard rules/);
  w.ras.bend("evaluate", ({ cases }) => cases.forEach(({ draft }) => draft.rulesChecked = true));
  assert.equal(await row(), "passed");
});

Deno.test("loose arguments are decoded, and an unknown one is named where the operator sees it", async () => {
  await using w = await tunerWorld();
  for (let round = 0; round < 3; round++) await w.evaluate();
  const history = await w.tuner.getPolicyHistory({ tenantId: "tea", limit: "2", since: "7d" });
  assert.equal(history.entries.length, 2);
  assert.match(history.warnings[0], /"since"/);
  assert.match(history.operatorSummary, /since/);

  assert.equal((await w.tuner.getPolicy({ tenantId: 7, section: null })).tenantId, "7");
  assert.match((await failure(w.tuner.getPolicy(null), "invalid_input")).message, /the tenant/);
  assert.match(
    (await failure(w.tuner.getPolicy({ tenant: "tea" }), "invalid_input")).message,
    /"tenant"/,
  );
  await failure(w.tuner.getPolicy([]), "invalid_input");
  await failure(w.tuner.getPolicyHistory({ tenantId: "tea", limit: "3.5" }), "invalid_input");
});

Deno.test("every command says that a mistyped tenant does not exist, and which may be meant", async () => {
  using o = operator();
  o.s.write({ "c.yaml": "原因: x\n修改: { 语气: 热情 }\n用例: [你好]", "q.txt": "工资多少" });
  for (
    const command of [
      "history",
      "history 3fa85f64",
      "policy",
      "tune c.yaml",
      "tune --undo",
      "replay c.yaml",
      "replay --show 3fa85f64",
      "cases",
      "cases add c.yaml",
      "cases import q.txt",
      "cases remove 3fa85f64",
    ]
  ) {
    const { code, stderr } = await o.run(`${command} --tenant dmeo`);
    assert.notEqual(code, 0, command);
    assert.match(stderr, /找不到这个租户[^]*是不是想写“demo”/, command);
  }
  const tool = await o.ok(["tool", "get_policy_history", "--input-json", '{"tenantId":"dmeo"}']);
  assert.match(tool.json.operatorSummary, /找不到这个租户/);
  assert.match((await o.ok("history")).stdout, /还没有任何记录/);
});

Deno.test("an empty history is still shown when the service cannot say whether the tenant exists", async () => {
  await using w = await tunerWorld();
  const history = (tenant) => inProcess(w.s, ["history", "--tenant", tenant], { env: w.env });
  for (const status of [503, 403]) {
    w.ras.on("GET", () => refusal(status));
    assert.equal((await history("tea")).code, 0);
  }
  assert.match((await history("tae")).stderr, /tea/);
});

Deno.test("with no service set, a command offers --local", async () => {
  using o = operator({ REPLY_AUTHORITY_URL: undefined });
  for (const command of ["policy", "history --tenant demo", "cases --tenant demo"]) {
    const { code, stderr } = await o.run(command);
    assert.deepEqual([code, /REPLY_AUTHORITY_URL.*--local/.test(stderr)], [3, true], command);
  }
});

Deno.test("a tenant's name that is too long says so", async () => {
  using o = operator();
  for (const command of ["history", "policy", "cases"]) {
    const { code, stderr } = await o.run(`${command} --tenant ${"a".repeat(201)}`);
    assert.deepEqual([code, /200 个字符的上限/.test(stderr)], [2, true], command);
  }
});

Deno.test(
  "a read-only home is named as the cause",
  { ignore: Deno.build.os !== "linux" },
  async () => {
    using o = operator();
    // Root may write anywhere until it gives up that right.
    const asUser = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
    const change = join(ROOT, "examples/tuner/friendlier.yaml");
    o.s.write({ "locked/keep": "" });
    chmodSync(o.s.path("locked"), 0o555);
    for (const name of ["HOME", "COUNTERSIGN_HOME"]) {
      const words = [...asUser, ...denoRun("cli.ts"), "tune", change, "--local", "--yes"];
      const { code, stderr } = await o.s.run(words, { env: { [name]: o.s.path("locked") } });
      assert.equal(code, 3, stderr);
      assert.match(stderr, /没有读写这个文件夹的权限|没有权限使用 .*locked/, name);
    }
    chmodSync(o.s.path("locked"), 0o755);
  },
);

Deno.test("a full disk is named as the cause, in the operator's language", async () => {
  await using w = await tunerWorld({}, { REPLY_POLICY_TUNER_LOCALE: "zh" });
  const store = memoryStore();
  const full = {
    read: (key) => store.read(key),
    list: (folder) => store.list(folder),
    replace: () => Promise.reject(storeUnavailable("/data", "ENOSPC", "disk_full")),
  };
  const evaluation = createTuner({ env: w.env, store: full }).submitEvaluatePolicyPatch(
    w.evaluation(),
  );
  assert.match((await failure(evaluation, "store_unavailable")).message, /\/data.*磁盘已满/);
});

Deno.test("a stage and the fact check have one name in all that an operator reads", () => {
  const pages = [join(ROOT, "README.zh-CN.md"), join(ROOT, "SKILL.md")];
  for (const file of [...pages, ...filesUnder(join(ROOT, "lib"))]) {
    // Files that were written under the former labels must still load.
    if (file.endsWith("policy_keys.ts")) continue;
    assert.doesNotMatch(readFileSync(file, "utf8"), /资格确认|事实核查|事实把关/, file);
  }
});
