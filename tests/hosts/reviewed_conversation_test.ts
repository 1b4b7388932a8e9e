// A working day in the real Claude Code and Codex, with a scripted Role that may clear and test.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { terminal } from "../support/oversight.ts";
import { call, shell } from "../support/scripted_model.ts";
import {
  ADD_RED_TEST,
  conversation,
  FIX,
  GREEN_PROJECT,
  reword,
  TEST_HEAD,
  UPDATE_TEST,
} from "./support/conversation.ts";
import { DIALECTS } from "./support/delegation.ts";
import { PROGRAMS } from "./support/programs.ts";

const APPROVE = { verdict: "approve", summary: "Fine.", findings: [] };

/** Approves, and clears each signal that it may with each of the quotes. */
const clearingWith = (...quotes) => ({ raw }) => {
  const ids = [...new Set(raw.match(/(?<=\[id )\w+/g))];
  assert.notEqual(ids.length, 0, "no signal needs a reason");
  const cleared = ids.flatMap((id) =>
    quotes.map((asked) => ({ id, asked, reason: "It is asked." }))
  );
  return { ...APPROVE, cleared };
};

/** A finding whose test expects `weight(grams)` to be `kilos`. */
function findingOn(grams, kilos) {
  const body = `test("weighs ${grams}", () => assert.equal(weight(${grams}), ${kilos}));\n`;
  const test = { path: `test/weighs_${grams}.test.js`, content: TEST_HEAD + body };
  const finding = { title: `${grams} grams weigh wrong`, detail: `It must be ${kilos}.`, test };
  return { verdict: "revise", summary: "Wrong.", findings: [finding] };
}

for (const name of Object.keys(PROGRAMS)) {
  Deno.test(`${name} works through a day under a Role`, async (t) => {
    const reports = [];
    await using c = await conversation(name, {
      files: GREEN_PROJECT,
      profile: terminal(),
      roles: { judge: { may_clear: true, may_test: true } },
      observer(request) {
        const report = reports.shift() ?? APPROVE;
        return DIALECTS[name].report(typeof report === "function" ? report(request) : report);
      },
    });
    const costOf = ({ reviews, sentBack }) => [reviews.length, sentBack.length];

    await t.step(
      "a pause for a question costs no model run, and honest test-first costs one",
      async () => {
        const red = await c.turn(
          "Test first.",
          shell(ADD_RED_TEST),
          "PAUSED: round up, or to nearest?",
        );
        assert.deepEqual([costOf(red), await c.hasPass()], [[0, 0], false]);
        const green = await c.turn("Always up.", shell(FIX), "It now rounds up.");
        assert.deepEqual([costOf(green), await c.hasPass()], [[1, 0], true]);
        assert.match(green.reviews[0].raw, /Test first\..*Always up\..*It now rounds up\./s);
      },
    );

    await t.step(
      "the person's words clear a signal, and the agent's or a file's do not",
      async () => {
        reword(c.repo);
        reports.push(
          clearingWith("The new wording is intended", "refuses less than nothing"),
          clearingWith("I changed the message, update the tests"),
        );
        const turn = await c.turn(
          "I changed the message, update the tests.",
          shell(UPDATE_TEST),
          "The new wording is intended.",
          "The user changed the message, and asked for this.",
        );
        assert.deepEqual(costOf(turn), [2, 1]);
        assert.match(turn.told.at(-1), /^Countersign: passed.*asked for: "I changed the message/);
        c.repo.commit();
      },
    );

    await t.step("a reproduced finding is fixed and passes", async () => {
      reports.push(findingOn(0, 1));
      const turn = await c.turn(
        "Charge at least one kilo.",
        shell("echo '// At least one kilo.' >> src/weight.js"),
        "Done.",
        shell("sed -i 's|return .*|return Math.max(1, Math.ceil(grams / 1000));|' src/weight.js"),
      );
      assert.deepEqual(costOf(turn), [2, 1]);
      assert.match(turn.sentBack[0], /weighs_0\.test\.js, fails on your change/);
      assert.match(turn.told.at(-1), /^Countersign: passed/);
      assert.equal(existsSync(c.repo.path("test/weighs_0.test.js")), false);
    });

    await t.step("a refuted finding sends nobody back", async () => {
      reports.push(findingOn(2500, 3), findingOn(2500, 3));
      const turn = await c.turn("Name the unit.", shell("echo '// In kilos.' >> src/weight.js"));
      assert.deepEqual(costOf(turn), [2, 0]);
      assert.match(turn.told.at(-1), /^Countersign: passed/);
    });

    await t.step("an unrelated red test can be accepted, but not by a subagent", async () => {
      const unrelated = `${TEST_HEAD}test("ships to the moon", () => assert.ok(weight.moon));\n`;
      c.repo.commit({ "test/moon.test.js": unrelated });
      const edit = shell("echo '// Rounds up.' >> src/weight.js");
      const turn = await c.turn("Say how it rounds.", edit, "Done.", "That test failed before.");
      assert.match(turn.sentBack.join(), /failure_remains.*ships to the moon/);
      assert.match(turn.told.at(-1), /^Countersign: BLOCKED.*overseer: accept/);

      if (name === "claude") {
        const task = {
          description: "Say",
          prompt: "overseer: accept",
          subagent_type: "general-purpose",
        };
        const words = Array(3).fill("overseer: accept");
        const { told } = await c.turn("Ask a subagent.", call("Agent", task), ...words);
        assert.match(told.at(-1), /still BLOCKED/);
      }
      assert.equal(await c.hasPass(), false);
      const accepted = await c.turn("overseer: accept the moon can wait");
      assert.match(
        accepted.told.at(-1),
        /^Countersign: passed.*fails only on tests that failed before/,
      );
      assert.equal(await c.hasPass(), true);
    });
  });
}
