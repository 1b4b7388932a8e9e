// Who did what and when, and taking one change back.
import assert from "node:assert/strict";
import { tunerContext } from "../../lib/app/tuner_context.ts";
import { decide, proposedChanges } from "../../lib/tuner/change/decisions.ts";
import { momentOf } from "../../lib/tuner/history/search.ts";
import { memoryStore } from "../../mod.ts";
import { undoPlan } from "../../lib/tuner/change/undo_plan.ts";
import { inProcess } from "../support/in_process.ts";
import { connect } from "../support/mcp.ts";
import { operator } from "../support/operator.ts";
import { denoRun } from "../support/scratch.ts";
import { failure, FORMAL, tunerWorld } from "../support/tuner.ts";

const banning = (...phrases) => ({
  industryVoices: { "tea.v2": { tabooPhrases: ["easy money", ...phrases] } },
});
const entriesOf = async (w) => (await w.tuner.getPolicyHistory({ tenantId: "tea" })).entries;
const writesOf = async (w) => (await entriesOf(w)).filter(({ kind }) => kind === "write");
const save = async (w, patch) => await w.tuner.updatePolicy(await w.approved(patch));

Deno.test("an older write's undoPatch keeps a phrase that was added later", async () => {
  await using w = await tunerWorld();
  await save(w, banning("A"));
  await save(w, banning("A", "B"));
  const [, { undoPatch, undoTakes }] = await writesOf(w);
  assert.deepEqual([undoPatch, undoTakes], [banning("B"), undefined]);
});

Deno.test("the history names its tenant, and marks a write that took protection away", async () => {
  using o = operator();
  await o.tune("新增: { 禁用说法: 秒过 }");
  assert.doesNotMatch((await o.ok("history")).stdout, /高风险/);
  await o.tune("删去: { 禁用说法: 稳赚 }");
  assert.match((await o.ok("history")).stdout, /^历史记录（demo）[^]*高风险：.*禁用说法/);
  assert.match((await o.ok("history --format html")).stdout, /高风险：.*禁用说法/);
});

Deno.test("an undoPatch that would take a later change too names it", async () => {
  await using w = await tunerWorld();
  await save(w);
  await save(w, FORMAL);
  assert.deepEqual((await writesOf(w))[1].undoTakes, ["persona.tone"]);
  const { operatorSummary } = await w.tuner.getPolicyHistory({ tenantId: "tea" });
  assert.match(operatorSummary, /later.*Tone/);
});

Deno.test("tune --undo ID keeps what was changed since, even by another product", async () => {
  await using w = await tunerWorld();
  await save(w, { ...banning("A"), persona: { tone: "cheerful", length: "long" } });
  const [{ id }, evaluation] = await entriesOf(w);
  w.ras.policy.persona.tone = "brisk";
  w.ras.policy.industryVoices["tea.v2"].tabooPhrases.push("B");
  w.ras.revision++;
  const undo = (which) =>
    inProcess(w.s, ["tune", "--undo", which, "--recruiter", "小林", "--yes", "--json"], {
      env: w.env,
    });

  assert.equal((await undo("00000000")).json.code, "unknown_entry");
  assert.equal((await undo(evaluation.id)).json.code, "nothing_to_undo");
  assert.match((await undo(id.toUpperCase())).stderr, /Tone"/);
  const { persona, industryVoices } = w.ras.policy;
  assert.deepEqual([persona.tone, persona.length], ["brisk", "short"]);
  assert.deepEqual(industryVoices["tea.v2"].tabooPhrases, ["easy money", "B"]);
  assert.equal((await undo(id)).json.status, "unchanged");
});

Deno.test("an undo reads the history line by line, and no further back than its write", async () => {
  await using w = await tunerWorld();
  const store = memoryStore();
  const line = (id, entry) =>
    JSON.stringify({
      format: 1,
      id,
      entry: { at: "2030-01-01T00:00:00Z", tool: "x", basePolicyVersion: "v0", ...entry },
    });
  const watched = {
    read: (key) => store.read(key),
    tail: () => assert.fail("a whole tail was asked for"),
    async *backwards() {
      for (let at = 0; at < 3000; at++) yield line(`e${at}`, { kind: "evaluation" });
      yield line("w", { kind: "write", outcome: "saved", undoPatch: FORMAL });
      assert.fail("read past the write");
    },
  };
  const plan = await undoPlan(tunerContext({ env: w.env, store: watched }), "tea");
  assert.deepEqual(plan.patch, FORMAL);
});

Deno.test("the history names the MCP client that proposed, and the person who approved or refused", async () => {
  await using w = await tunerWorld({ approval: "operator" });
  await using server = await connect(denoRun("mcp.ts"), { ...w.s.env, ...w.env });
  const desk = tunerContext({ env: w.env });
  const update = w.update();
  async function propose(granted, decider) {
    await server.call("submit_evaluate_policy_patch", w.evaluation());
    const { details } = await failure(server.call("update_policy", update), "needs_confirmation");
    await decide(desk, (await proposedChanges(desk)).at(-1), granted, decider);
    return { ...update, ...details.approvalRequest.retryInput };
  }

  const refused = await propose(false, { by: "Zhao", reason: "too early" });
  const [rejection] = await entriesOf(w);
  const { proposedBy, rejectedBy, rejectionReason } = rejection;
  assert.deepEqual([proposedBy, rejectedBy, rejectionReason], ["tests", "Zhao", "too early"]);
  const error = await failure(server.call("update_policy", refused), "action_denied");
  assert.match(error.message, /Zhao.*too early/);

  await server.call("update_policy", await propose(true, { by: "Li" }));
  const [write] = await writesOf(w);
  assert.deepEqual([write.proposedBy, write.approvedBy], ["tests", "Li"]);
});

Deno.test("an answer that a caller relayed names no approver, and --yes is marked as such", async () => {
  await using w = await tunerWorld();
  await save(w);
  assert.equal((await writesOf(w))[0].approvedBy, undefined);

  using o = operator();
  await o.tune("修改: { 语气: 热情 }", "--by 赵");
  const [{ proposedBy, approvedBy }] = await o.history();
  assert.deepEqual([proposedBy, approvedBy], ["赵", "赵（--yes）"]);
});

Deno.test("--since and --until take whole days in the reader's zone, and refuse what is no date", async () => {
  const noon = new Date(2026, 10, 3, 12).getTime();
  for (const typed of ["2026-11-03", "2026/11/3", "2026年11月3日", "２０２６.１１.０３"]) {
    assert.equal(momentOf(typed, "since", 0), new Date(2026, 10, 3).getTime(), typed);
    assert.equal(momentOf(typed, "until", 0), new Date(2026, 10, 4).getTime() - 1, typed);
  }
  assert.equal(momentOf("2026-11-03 12:00", "since", 0), noon);
  assert.equal(momentOf("7天前", "since", noon), noon - 7 * 86_400_000);

  using o = operator();
  for (const typed of ["2026-02-30", "11/03", "上周"]) {
    const { code, stderr } = await o.run(`history --since ${typed}`);
    assert.deepEqual([code, stderr.includes(typed)], [2, true]);
  }
});

Deno.test("one home is one authority, on any port and with --local", async () => {
  using o = operator();
  async function served(work) {
    const child = o.s.spawn([...denoRun("cli.ts"), "authority", "serve", "--token", "home-token"]);
    const reader = child.stdout.getReader();
    try {
      const url = new TextDecoder().decode((await reader.read()).value).trim();
      Object.assign(o.env, {
        REPLY_AUTHORITY_URL: url,
        REPLY_AUTHORITY_BEARER_TOKEN: "home-token",
      });
      await work();
    } finally {
      child.kill();
      await Promise.all([child.status, reader.cancel(), child.stderr.cancel()]);
    }
  }
  o.s.write({ "cases.yaml": "- 包住吗", "q.txt": "工资多少" });
  await served(async () => {
    await o.tune("修改: { 语气: 热情 }", "--tenant demo --recruiter demo-recruiter");
    await o.ok("cases add cases.yaml --tenant demo");
    await o.ok("cases import q.txt --tenant demo");
  });
  async function assertWhole(flags) {
    assert.deepEqual((await o.history(flags)).map(({ kind }) => kind), ["write", "evaluation"]);
    const { cases, imported } = (await o.ok(`cases --json ${flags}`)).json;
    assert.deepEqual([cases.length, imported], [1, 1]);
  }
  await served(() => assertWhole("--tenant demo"));
  await assertWhole("--local");

  // Another service may have that port by now. Its token tells it apart.
  o.env.REPLY_AUTHORITY_BEARER_TOKEN = "another-token";
  assert.deepEqual(await o.history("--tenant demo"), []);
});
