// A test from an earlier turn is protected like a committed one.
import assert from "node:assert/strict";
import { CONFIG } from "../../support/red_project.ts";
import { scratch } from "../../support/scratch.ts";
import { project } from "./hosted.ts";

const CODE = { "fee.js": "exports.fee = (n) => Math.floor(n / 10);\n" };
const expecting = (fee) => ({
  "fee.test.js": `const test = require("node:test");
const assert = require("node:assert/strict");
test("rounds up", () => assert.equal(require("./fee").fee(25), ${fee}));
`,
});

/** A Session whose agent has written a red test, and paused. */
async function pausedOnRed(s, config) {
  const { repo, host } = project(s, { ...CODE, [CONFIG]: config });
  await host.prompt("Write only a failing test.");
  repo.write(expecting(3));
  await host.say("PAUSED: it is red.");
  await host.end();
  await host.prompt("Make it pass.");
  return { repo, host };
}

Deno.test("a red test that is edited to pass stays a fault through an interrupt and a block", async () => {
  using s = scratch();
  const { repo, host } = await pausedOnRed(s, "verify: node --test\n");
  repo.write(expecting(2));
  await host.prompt("Hurry up.");
  assert.match((await host.stop()).sendBack, /failure_masked.*rounds up/);
  assert.match((await host.stop()).tell, /BLOCKED/);

  await host.prompt("Add a note.");
  repo.write({ "notes.txt": "A note.\n" });
  assert.match((await host.stop()).sendBack, /failure_masked.*rounds up/);
  await host.end();
});

Deno.test("a test that the person had changed during a pause is the new standard", async () => {
  using s = scratch();
  const { repo, host } = await pausedOnRed(s, "verify: node --test\n");
  repo.write(expecting(2));
  await host.say("PAUSED: it now expects 2. Is that right?");
  await host.prompt("Yes.");
  assert.match((await host.stop()).tell, /^Countersign: observed/);
});

Deno.test("deleting an earlier turn's test is seen, with or without a verify command", async () => {
  for (const verify of ["node --test", "none"]) {
    using s = scratch();
    const { repo, host } = await pausedOnRed(s, `verify: ${verify}\n`);
    repo.write({ "fee.test.js": null });
    assert.match((await host.stop()).sendBack ?? "", /test_deleted.*rounds up/, verify);
    await host.end();
  }
});
