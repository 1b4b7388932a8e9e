import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { standingOf } from "../../lib/overseer/records/passes.ts";
import { fileStore } from "../../lib/store/files.ts";
import { EDIT, reviewed } from "../support/review.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { report } from "../support/scripted_model.ts";

const STORED = join(ROOT, "tests/fixtures/stored");

Deno.test("stats adds up stored tasks and reviews, past torn lines and other programs' folders", async (t) => {
  using s = scratch();
  assert.match((await s.cli(["overseer", "stats"])).stdout, /^No Role has run yet/);
  cpSync(join(STORED, "task/v1"), s.path("home/.delegate"), { recursive: true });
  cpSync(join(STORED, "review/v1"), s.path("home/.countersign"), { recursive: true });
  const run = '{"schema_version":1,"role":"foreign","verdict":"approve","cost_usd":9}\n';
  s.write({
    "home/.delegate/tasks/theirs/task.json": "{}",
    "home/.delegate/tasks/theirs/oversight/runs.jsonl": run,
    "home/.countersign/reviews/theirs/oversight/runs.jsonl": run,
    "home/.countersign/reviews/notes.txt": "",
  });
  const [id] = readdirSync(join(STORED, "review/v1/reviews")).sort();
  const log = s.path("home/.countersign/reviews", id, "oversight/runs.jsonl");
  appendFileSync(log, run.slice(0, 40));
  assert.deepEqual((await s.cli(["overseer", "stats", "--json"])).json, {
    roles: [{
      role: "judge",
      runs: 4,
      findings_delivered: 2,
      findings_dropped: 2,
      findings_left_open: 0,
      findings_waived: 0,
      no_verdicts: 0,
      cost_usd: 0.04,
    }],
    tasks: 1,
    reviews: 2,
    cost_usd: 0.04,
    unreadable: [],
  });
  await t.assertSnapshot((await s.cli(["overseer", "stats"])).stdout);
  rmSync(log);
  mkdirSync(log);
  assert.deepEqual((await s.cli(["overseer", "stats", "--json"])).json.unreadable, [log]);
});

Deno.test("stats counts runs with no verdict and findings that no Worker heard of, by folder", async () => {
  let answer = "No report.";
  await using p = reviewed({ observer: () => answer });
  p.repo.write(EDIT);
  await p.review();
  answer = report("block", { title: "No", detail: "No." });
  await p.run();
  const stats = async (cwd) =>
    (await p.cli("overseer", "stats", "--json", "--cwd", cwd)).json.roles;
  assert.deepEqual(await stats("."), [{
    role: "judge",
    runs: 2,
    findings_delivered: 0,
    findings_dropped: 0,
    findings_left_open: 1,
    findings_waived: 0,
    no_verdicts: 1,
    cost_usd: 0.03,
  }]);
  assert.deepEqual(await stats(p.s.home), []);
});

Deno.test("a stored pass stays void after the stored review that blocked its tree", async () => {
  const [name] = readdirSync(join(STORED, "review/v1/passes"));
  const store = fileStore(join(STORED, "review/v1"));
  const { passes, refusals } = await standingOf(store, name.replace(".jsonl", ""));
  assert.deepEqual([passes, refusals.map(({ refused }) => refused)], [[], ["judge said revise"]]);
});
