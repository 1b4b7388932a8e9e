// What each release stored, as its own package wrote it, opens in every command that reads it.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readCycles } from "../../lib/overseer/records/upgrade.ts";
import { fileStore } from "../../lib/store/files.ts";
import { passesOf } from "../../lib/overseer/records/passes.ts";
import { inProcess } from "../support/in_process.ts";
import { ROOT, scratch } from "../support/scratch.ts";

const RELEASES = [
  { fixture: "task/v1", fault: /said revise/, rules: undefined, examined: 0 },
  { fixture: "examined_task/v1", fault: /"rounds up" failed before/, rules: null, examined: 1 },
];

for (const { fixture, fault, rules, examined } of RELEASES) {
  Deno.test(`the task and the pass in ${fixture} open whole, in today's form`, async () => {
    using s = scratch();
    cpSync(join(ROOT, "tests/fixtures/stored", fixture), s.dir, { recursive: true });
    const env = { DELEGATE_HOME: s.dir, COUNTERSIGN_HOME: s.dir };
    const run = (...args) => inProcess(s, args, { env });
    const [id] = readdirSync(s.path("tasks"));

    assert.match((await run("delegate", "status", id)).stdout, /Done: every Role approved, and /);
    assert.match(
      (await run("delegate", "report", id)).stdout,
      /Check 1: sent back[^]*Check 2: passed/,
    );
    assert.equal((await run("overseer", "stats", "--json")).json.roles[0].role, "judge");

    const [first, last] = await readCycles(fileStore(s.path("tasks", id, "oversight")), 1);
    assert.match(first.headline, fault);
    assert.deepEqual([last.examinations.length, last.requirements, last.waivers], [
      examined,
      [],
      [],
    ]);
    const [pass] = await passesOf(fileStore(s.dir), last.tree);
    assert.deepEqual([pass.profile, pass.settings?.rules], ["quality", rules]);
  });
}
