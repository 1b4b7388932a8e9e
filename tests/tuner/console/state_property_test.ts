import assert from "node:assert/strict";
import { tunerContext } from "../../../lib/app/tuner_context.ts";
import { ChangeRun } from "../../../lib/tuner/change/run.ts";
import { undoPlan } from "../../../lib/tuner/change/undo_plan.ts";
import { buildCase } from "../../../lib/tuner/evaluation/cases.ts";
import { createTuner, memoryStore } from "../../../mod.ts";
import fc from "../../support/fast_check.ts";
import { scratch } from "../../support/scratch.ts";
import { consoleOn } from "./support.ts";

const TENANTS = ["tea", "noodles"];
const APPROVAL_TTL = 300_000;
const OPEN = ["waiting", "granted"];

// Lopsided, so that runs often get as far as a write.
const mostly = (usual, ...others) => fc.constantFrom(usual, usual, usual, ...others);
const step = fc.record({
  action: fc.constantFrom(
    ..."propose propose ask approve approve approve reject expire save save save undo".split(" "),
  ),
  tenantId: mostly(...TENANTS),
  tone: fc.constantFrom("热情", "稳重", "简短"),
  reason: mostly("why", "reworded"),
  /** Which of the tenant's approvals is meant, counting back from the newest. */
  back: mostly(0, 1),
});

/** Each card's state and its form's fields, by its approval's id. */
function cardsIn({ html }) {
  const cards = html.split('<div id="change-').slice(1).map((card) => [card.slice(0, 36), {
    state: /data-state="(\w+)"/.exec(card)[1],
    fingerprint: /name="fingerprint" value="(\w+)"/.exec(card)?.[1],
  }]);
  return new Map(cards);
}

/** Takes the steps, and after each compares the page and the policies with a plain model of both. */
async function play(env, steps, seen) {
  let time = Date.parse("2030-01-01T00:00:00Z");
  const options = { env, store: memoryStore(), now: () => time };
  const tuner = createTuner(options);
  const context = tunerContext(options);
  // A new console each time, which can know only what the Store says.
  const page = () => consoleOn(options);
  const versionOf = async (tenantId) => (await tuner.getPolicy({ tenantId })).policyVersion;
  const evaluated = {};
  let cards = [];
  const voidOpen = (tenantId, states) =>
    cards.filter((card) => card.update.tenantId === tenantId && states.includes(card.state))
      .forEach((card) => card.state = "outdated");

  async function ask(tenantId, reason) {
    const update = { ...evaluated[tenantId], reason };
    const error = await tuner.updatePolicy(update).catch((thrown) => thrown);
    if (error.code !== "needs_confirmation") return;
    const { id, expiresAt } = error.details.approvalRequest;
    if (cards.some((card) => card.id === id)) return void seen.twins++;
    // A new request for the same change takes the place of the old one's card.
    const isSame = ({ update: other }) =>
      JSON.stringify({ ...other, reason }) === JSON.stringify(update);
    cards = cards.filter((card) => !(isSame(card) && [...OPEN, "outdated"].includes(card.state)));
    const { fingerprint } = cardsIn(await page().visit("/")).get(id);
    cards.push({ id, fingerprint, update, state: "waiting", expiresAt: Date.parse(expiresAt) });
  }

  for (const { action, tenantId, tone, reason, back } of steps) {
    time += action === "expire" ? APPROVAL_TTL : 1;
    const versions = await Promise.all(TENANTS.map(versionOf));
    const card = cards.filter(({ update }) => update.tenantId === tenantId).at(-1 - back);
    let mustWrite = false;
    if (action === "propose") {
      const patch = { persona: { tone } };
      evaluated[tenantId] = { tenantId, basePolicyVersion: await versionOf(tenantId), patch };
      const cases = ["primary", "regression"]
        .map((role) =>
          buildCase({ caseId: role, role, candidateMessage: "你好" }, tenantId, tenantId)
        );
      await tuner.submitEvaluatePolicyPatch({ ...evaluated[tenantId], cases });
      voidOpen(tenantId, OPEN);
      await ask(tenantId, reason);
    } else if (action === "ask" && evaluated[tenantId]) await ask(tenantId, reason);
    else if ((action === "approve" || action === "reject") && card) {
      const { id, fingerprint } = card;
      await page().visit("/answer", { id, fingerprint, decision: action, name: "lin", reason });
      if (action === "approve" && card.state === "waiting") card.state = "granted";
      if (action === "reject" && [...OPEN, "outdated"].includes(card.state)) {
        card.state = "rejected";
      }
    } else if (action === "save" && card) {
      await tuner.updatePolicy({ ...card.update, toolActionApproval: { id: card.id } }).catch(
        () => {},
      );
      mustWrite = card.state === "granted";
      seen[card.state] = (seen[card.state] ?? 0) + 1;
      if (mustWrite) card.state = "saved";
    } else if (action === "undo") {
      const saved = await tuner.getPolicy({ tenantId });
      const plan = await undoPlan(context, saved).catch(() => undefined);
      if (plan && Object.keys(plan.patch).length > 0) {
        const run = new ChangeRun(context, tenantId, plan, {});
        await run.preview(tenantId);
        await run.evaluate();
        voidOpen(tenantId, OPEN);
        await run.save("lin");
        const shown = [...cardsIn(await page().visit("/")).keys()];
        const id = shown.find((each) => !cards.some((card) => card.id === each));
        cards.push({ id, update: { ...run.change, reason: plan.reason }, state: "saved" });
        mustWrite = true;
        seen.undos++;
      }
    }
    for (const each of cards) {
      if ([...OPEN, "outdated"].includes(each.state) && time >= each.expiresAt) {
        each.state = "expired";
      }
    }

    const written = [];
    for (const [at, id] of TENANTS.entries()) {
      if (await versionOf(id) !== versions[at]) written.push(id);
    }
    assert.deepEqual(written, mustWrite ? [tenantId] : []);
    const closed = cards.filter(({ state }) => !OPEN.includes(state)).reverse().slice(0, 10);
    const wanted = [...cards.filter(({ state }) => OPEN.includes(state)), ...closed];
    assert.deepEqual(
      [...cardsIn(await page().visit("/"))].map(([id, { state }]) => [id, state]),
      wanted.map(({ id, state }) => [id, state]),
    );
  }
}

Deno.test("in any order of events, only a change whose latest answer is yes is saved, and each card tells the truth", async () => {
  using s = scratch();
  for (const id of TENANTS) {
    s.write({ [`tenants/${id}.yaml`]: `name: ${id}\nrecruiters: ${id}` });
  }
  const env = {
    COUNTERSIGN_HOME: s.dir,
    REPLY_AUTHORITY_URL: "local",
    REPLY_POLICY_TUNER_POLICY_JSON: '{"approval":"operator"}',
  };
  const seen = { twins: 0, undos: 0 };
  const steps = fc.array(step, { minLength: 14, maxLength: 24 });
  await fc.assert(fc.asyncProperty(steps, (some) => play(env, some, seen)), {
    seed: 23,
    numRuns: 20,
  });
  for (
    const kind of [
      "twins",
      "undos",
      "granted",
      "waiting",
      "rejected",
      "expired",
      "outdated",
      "saved",
    ]
  ) {
    assert.ok(seen[kind] > 0, `no run came to ${kind}: ${JSON.stringify(seen)}`);
  }
});
