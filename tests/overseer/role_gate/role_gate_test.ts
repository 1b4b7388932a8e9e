import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { compare } from "../../../lib/overseer/role_gate/decision.ts";
import { readProposal } from "../../../lib/overseer/role_gate/proposal.ts";
import { RoleGate } from "../../../lib/overseer/role_gate/role_gate.ts";
import { outcomeBlocks } from "../../../lib/overseer/role_gate/text.ts";
import { fileStore } from "../../../lib/store/files.ts";
import { ROLE, roleText } from "../../support/role_change.ts";
import { ROOT, scratch } from "../../support/scratch.ts";

const NOW = Date.UTC(2026, 0, 1);
const approved = [{ verdict: "approve", summary: "Fine.", cost_usd: 0.01 }];
const PASSED = {
  role: "judge",
  trials: 1,
  models: { in_force: "p/m", draft: "p/m" },
  ...compare([{ name: "adds", expect: "approve", in_force: approved, draft: approved }]),
};

/** A gate on a clock that the test moves, and a draft that has passed it. */
async function passed(s) {
  const clock = { now: NOW };
  const gate = new RoleGate(fileStore(s.path("state")), { now: () => clock.now });
  s.write({ "draft.md": roleText("New.") });
  const proposal = await readProposal({ path: s.path("draft.md"), cwd: s.dir, env: s.env });
  await (await gate.begin(proposal))(PASSED);
  return { clock, gate, proposal, pass: await gate.requirePass(proposal) };
}

const shut = (reason) => ({ code: "publish_not_allowed", details: { reason } });

Deno.test("a pass that expires while the person decides publishes nothing", async () => {
  using s = scratch();
  const { clock, gate, proposal, pass } = await passed(s);
  clock.now += 15 * 60_000 + 1;
  await assert.rejects(gate.publish(proposal, pass), shut("expired"));
  assert.ok(!existsSync(s.path(ROLE)));
});

Deno.test("a yes counts only for the evaluation that was shown, and an overtaken one for nothing", async () => {
  using s = scratch();
  const { gate, proposal, pass } = await passed(s);
  const slow = await gate.begin(proposal);
  await (await gate.begin(proposal))({ ...PASSED, action: "decide_with_warnings" });
  await assert.rejects(slow(PASSED), { code: "evaluation_superseded" });
  await assert.rejects(gate.publish(proposal, pass), shut("superseded"));
});

Deno.test("of eight that race with one pass, one publishes, through a link and not over it", async () => {
  using s = scratch();
  s.write({ "shared.md": roleText("Old."), ".agents/overseers/roles/.keep": "" });
  symlinkSync(s.path("shared.md"), s.path(ROLE));
  const { gate, proposal, pass } = await passed(s);
  const racers = Array.from({ length: 8 }, () => gate.publish(proposal, pass));
  const won = (await Promise.allSettled(racers)).filter(({ status }) => status === "fulfilled");
  assert.equal(won.length, 1);
  assert.equal(readFileSync(s.path("shared.md"), "utf8"), roleText("New."));
});

Deno.test("a new Role overwrites nothing, and a failed write does not spend the pass", async () => {
  using s = scratch();
  const { gate, proposal, pass } = await passed(s);
  s.write({ [ROLE]: "Written meanwhile." });
  await assert.rejects(gate.publish(proposal, pass), { code: "cannot_write" });
  assert.equal(readFileSync(s.path(ROLE), "utf8"), "Written meanwhile.");
  rmSync(s.path(ROLE));
  await gate.publish(proposal, pass);
  assert.equal(readFileSync(s.path(ROLE), "utf8"), roleText("New."));
});

Deno.test("gate records in the first stored format still open and let their draft through", async () => {
  using s = scratch();
  cpSync(join(ROOT, "tests/fixtures/stored/role_gate/v1"), s.path("state"), { recursive: true });
  const gate = new RoleGate(fileStore(s.path("state")), { now: () => NOW });
  // A path is part of a record, and this one can never be written on any machine.
  const proposal = {
    id: "judge",
    draft: { text: "New." },
    inForce: { text: "Old." },
    target: "/dev/null/judge.md",
    cases: [{ name: "adds", digest: "0" }],
  };
  const pass = await gate.requirePass(proposal);
  assert.deepEqual(outcomeBlocks(pass.outcome)[1].rows, [["adds", "approve", "1/1", "1/1"]]);
  await assert.rejects(gate.publish(proposal, pass), { code: "cannot_write" });
});
