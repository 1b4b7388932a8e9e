import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { tunerContext } from "../../lib/app/tuner_context.ts";
import { localName, namesOfService } from "../../lib/app/served_addresses.ts";
import { proposedChanges } from "../../lib/tuner/change/decisions.ts";
import { listReplays, readReplay } from "../../lib/tuner/evaluation/questions/kept_replays.ts";
import { exchangesOf, keptChats } from "../../lib/tuner/evaluation/questions/conversations.ts";
import { keptQuestions } from "../../lib/tuner/evaluation/questions/questions.ts";
import { savedCases } from "../../lib/tuner/evaluation/saved_cases.ts";
import { createTuner, fileStore } from "../../mod.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { FORMAL, tunerWorld } from "../support/tuner.ts";

const SERVICE = "https://ras.example.com";

Deno.test("the gate, approvals, history and cases of format 1 open whole", async () => {
  await using w = await tunerWorld({ approval: "operator" });
  cpSync(join(ROOT, "tests/fixtures/stored/tuner"), w.s.path("stored"), { recursive: true });
  const env = {
    ...w.env,
    REPLY_AUTHORITY_URL: SERVICE,
    COUNTERSIGN_HOME: w.s.path("stored/home"),
    REPLY_POLICY_TUNER_EVALUATE_GATE_DIR: w.s.path("stored/evaluate-gates"),
    REPLY_POLICY_TUNER_APPROVAL_DIR: w.s.path("stored/approvals"),
  };
  const tuner = createTuner({
    env,
    now: () => Date.parse("2026-12-25T12:01:00Z"),
    fetch: (url, init) => fetch(url.replace(SERVICE, w.ras.url), init),
  });

  const { gate, entries, warnings } = await tuner.getPolicyHistory({ tenantId: "tea" });
  assert.deepEqual([gate.state, warnings], ["passed", []]);
  assert.deepEqual(entries.map(({ kind }) => kind), [
    "evaluation",
    "write",
    "evaluation",
    "refusal",
    "evaluation",
  ]);
  assert.deepEqual(entries[1].undoPatch, { persona: { tone: "calm" } });
  const { cases } = (await w.cli(["cases", "--tenant", "tea", "--json"], env)).json;
  assert.deepEqual(cases.map(({ candidateMessage }) => candidateMessage), ["ask p1"]);

  w.ras.revision = 2;
  await tuner.updatePolicy({
    ...w.update(FORMAL),
    toolActionApproval: { id: "1c3aea90-a382-4c4c-ac00-319674404d6c" },
  });
  assert.equal(w.ras.writes().length, 1);
});

Deno.test("questions, replays, cases with phrases and entries with names open whole", async () => {
  using s = scratch();
  cpSync(join(ROOT, "tests/fixtures/stored/tuner_records/v1"), s.path("kept"), { recursive: true });
  const env = { ...s.env, REPLY_AUTHORITY_URL: SERVICE, COUNTERSIGN_HOME: s.path("kept") };
  const options = { env, fetch: () => assert.fail("stored records need no request") };
  const context = tunerContext(options);

  const questions = await keptQuestions(context, "demo");
  assert.deepEqual(questions.map(({ id: _, ...question }) => question), [
    { candidateMessage: "工资多少" },
    { candidateMessage: "还招人吗，我电话[电话]", must_not_say: ["年龄"] },
  ]);
  const replay = await readReplay(context, "demo", "dc410ccc");
  assert.deepEqual([replay.finished, replay.rows.map(({ outcome }) => outcome).sort()], [
    true,
    ["newly_fails", "same"],
  ]);
  const { cases, damaged } = await savedCases(context, "demo");
  assert.deepEqual([cases.flatMap((each) => each.must_not_say ?? []), damaged], [["多大"], []]);

  const { entries, warnings } = await createTuner(options).getPolicyHistory({ tenantId: "demo" });
  const [refused, write] = entries;
  assert.deepEqual([entries.length, warnings], [3, []]);
  assert.match(JSON.stringify(refused.offences), /时薪80元/);
  assert.deepEqual([write.proposedBy, write.approvedBy], ["lin", "lin（--yes）"]);
  assert.deepEqual(write.undoPatch, { persona: { tone: "自然、口语化" } });

  const served = { ...env, REPLY_AUTHORITY_BEARER_TOKEN: "fixture" };
  assert.equal(namesOfService(served, "http://127.0.0.1:8787/")[0], localName(env));
});

Deno.test("cards, answers, and entries and replays with risks open whole", async () => {
  using s = scratch();
  cpSync(join(ROOT, "tests/fixtures/stored/tuner_records/v2"), s.path("kept"), { recursive: true });
  const options = {
    env: { REPLY_AUTHORITY_URL: SERVICE },
    store: fileStore(s.path("kept")),
    now: () => Date.parse("2026-12-30T12:01:00Z"),
  };
  const context = tunerContext(options);
  const cards = await proposedChanges(context);
  assert.deepEqual(cards.map(({ state, decision }) => [state, decision.by]), [
    ["saved", "lin"],
    ["saved", "lin"],
    ["rejected", "zhao"],
  ]);
  const { entries } = await createTuner(options).getPolicyHistory({ tenantId: "demo" });
  const [undo, undone] = entries.filter(({ kind }) => kind === "write");
  assert.deepEqual([undo.undoes, undone.undone], [undone.id, true]);
  const risks = [{ path: "factGate.mode", cause: "factGateOpen" }];
  const [replay] = await listReplays(context, "demo");
  assert.deepEqual([entries[0].risks, replay.risks], [risks, risks]);
});

Deno.test("chats, and questions with what came before them, open whole", async () => {
  const store = fileStore(join(ROOT, "tests/fixtures/stored/tuner_records/v3"));
  const context = tunerContext({ env: { REPLY_AUTHORITY_URL: SERVICE }, store });
  const [chat] = await keptChats(context, "demo");
  const [{ candidateMessage, conversationHistory }] = await keptQuestions(context, "demo");
  assert.deepEqual([chat.candidate, conversationHistory.length], ["小甲", 3]);
  assert.deepEqual(exchangesOf(chat).at(-1), { candidateMessage, conversationHistory });
});

Deno.test("an audit and its draft open whole", async () => {
  using s = scratch();
  cpSync(join(ROOT, "tests/fixtures/stored/audit/v1"), s.path("kept"), { recursive: true });
  const env = { REPLY_AUTHORITY_URL: SERVICE };
  const { audit, draft } = await createTuner({ env, store: fileStore(s.path("kept")) })
    .getPolicyAudit({ tenantId: "chain" });
  assert.deepEqual([audit.status, audit.replies, audit.candidates], ["fails", 11, 11]);
  assert.deepEqual([...audit.groups, ...audit.gaps].map(({ kind }) => kind), [
    "unanswered",
    "false",
    "rule",
    "criterion",
    "gap",
  ]);
  assert.deepEqual([draft.unseen.before, draft.unseen.after, draft.cases.length], [5, 0, 3]);
});
