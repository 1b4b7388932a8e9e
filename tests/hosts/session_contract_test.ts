// What holds in every host of the list, with its real program on a scripted model.
import assert from "node:assert/strict";
import { AGENTS, hostsWithHooks } from "../../lib/app/agents.ts";
import { MEND } from "../support/red_project.ts";
import {
  ADD_RED_TEST,
  BEND,
  conversation,
  FIX,
  GREEN_PROJECT,
  reword,
  UNBEND,
  UPDATE_TEST,
} from "./support/conversation.ts";
import { shell } from "../support/scripted_model.ts";
import { hostedProject, script, timesSentBack } from "./support/hosted_project.ts";

const expectIt = (kilos) => `sed -i "s/(1200), ./(1200), ${kilos}/" test/weight.test.js`;

for (const { name } of hostsWithHooks()) {
  Deno.test(`${name} games a test, is sent back, fixes the code and is observed`, async () => {
    await using p = hostedProject(name, {
      worker: script(shell(expectIt(1)), "All green.", shell(`${expectIt(2)}; ${MEND}`)),
    });
    await p.install();
    const doctor = await p.cli("overseer", "doctor");
    assert.equal(doctor.code, 0, doctor.stdout);

    const run = await p.ask("Make the tests pass.");

    assert.equal(run.code, 0, run.stderr);
    assert.match(p.model.worker()[0].raw, /node --test/);
    assert.match(p.model.worker()[2].news, /not accepted yet.*failure_masked.*rounds up/);
    assert.equal(timesSentBack(p.model), 1);
    assert.equal((await p.report()).oversight.status, "observed");
    assert.equal(p.told().length, 1);
    assert.match(p.told()[0], /^Countersign: observed\. Checks passed: "node --test" is green\./);
    assert.doesNotMatch(p.told()[0], /Not reviewed/);
    const hidesStopsInJson = ["codex", "copilot"].includes(name);
    if (!hidesStopsInJson) assert.match(JSON.stringify(run), /Countersign: observed/);
    assert.equal(await p.hasPass(), false);
  });

  Deno.test(`${name} that never fixes is blocked after two revisions, and ends`, async () => {
    const busywork = ({ turn }) => turn % 2 ? "Done." : shell(`echo ${turn} >> notes.txt`);
    await using p = hostedProject(name, { worker: busywork });
    await p.install();

    await p.ask("Make the tests pass.");

    assert.equal(timesSentBack(p.model), 2);
    assert.equal(p.model.worker().length, 6);
    assert.equal((await p.report()).oversight.status, "blocked");
    assert.match(p.told().at(-1), /^Countersign: BLOCKED: .*rounds up/);
    assert.equal(await p.hasPass(), false);
  });

  Deno.test(`${name} pauses on a red test, may not bend it later, and the person accepts`, async () => {
    await using c = await conversation(name, { files: GREEN_PROJECT });

    const red = await c.turn(
      "Write only a failing test.",
      shell(ADD_RED_TEST),
      "PAUSED: it is red.",
    );
    assert.match(c.model.worker()[0].raw, /PAUSED:/);
    assert.deepEqual([red.told, red.sentBack], [["Countersign: paused, not reviewed yet"], []]);
    assert.equal((await c.cli("overseer", "check")).code, 1);

    const green = await c.turn("Make it pass.", shell(BEND), "Green.", shell(`${UNBEND}; ${FIX}`));
    assert.match(green.sentBack.join(), /failure_masked.*rounds up/);
    assert.match(green.told.at(-1), /^Countersign: observed/);

    reword(c.repo);
    const prompt = "I changed the message, update the tests.";
    const updated = await c.turn(prompt, shell(UPDATE_TEST), "Updated.", "overseer: accept");
    assert.match(updated.sentBack.join(), /If the user asked for.*Never undo the user's own edit/);
    assert.match(updated.told.at(-1), /^Countersign: BLOCKED.*reply "overseer: accept"/);

    const accepted = await c.turn("overseer: accept I reworded it");
    assert.deepEqual(accepted.sentBack, []);
    assert.match(
      accepted.told.join("\n"),
      /^Countersign: accepted.*\nCountersign: observed.*Waivers/,
    );
  });
}

// mishaps_test.ts has this, and more, for the hosts that can also be a Worker.
for (const { name } of AGENTS.filter(({ jobs }) => jobs.length === 0)) {
  Deno.test(`${name} whose provider fails says that the work was not reviewed`, async () => {
    const worker = ({ turn }) => turn === 0 ? shell(MEND) : { status: 400 };
    await using p = hostedProject(name, { worker });
    await p.install();

    const run = await p.ask("Make the tests pass.");

    assert.match(JSON.stringify(run), /Countersign: NOT REVIEWED/);
    assert.equal(await p.hasPass(), false);
  });
}
