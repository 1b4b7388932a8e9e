import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { createTuner } from "../../mod.ts";
import { ROOT } from "../support/scratch.ts";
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
