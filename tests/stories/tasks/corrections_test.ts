// What ordinary Roles send to a scripted Worker, and when.
import assert from "node:assert/strict";
import { bash, inOrder, ordinary, write } from "../../support/oversight.ts";
import { scriptedProject } from "../../support/scripted_agents.ts";
import { report } from "../../support/scripted_model.ts";

const finding = (title, quote) => ({ title, detail: "Mend it.", path: "a.js", quote });
const count = ({ raw }, text) => raw.split(text).length - 1;
/** Gives `answer` once that many reviews have ended, so that their findings are waiting. */
const after = (get, reviews, answer) => () => get().reviewed(reviews).then(() => answer);

Deno.test("a false, a stale and a repeated finding never reach the Worker", async () => {
  const seen = Promise.withResolvers();
  const reports = [
    report(
      "revise",
      finding("FALSE", "not in the file"),
      finding("STALE", "let old"),
      finding("TRUE", "let kept"),
    ),
    report("revise", finding("REPEATED", "let kept")),
  ];
  using p = scriptedProject({
    profile: ordinary(),
    files: { "a.js": "let old;\nlet kept;\n" },
    worker: inOrder(
      bash("true"),
      after(() => p, 1, write("a.js", "let kept;\n")),
      () => (seen.resolve(), p.reviewed(2).then(() => bash("true"))),
    ),
    observer: () => reports.length === 2 ? reports.shift() : seen.promise.then(() => reports[0]),
  });
  const { json } = await p.run();
  const last = p.model.worker().at(-1);
  const counts = ["FALSE", "STALE", "REPEATED", "TRUE"].map((title) => count(last, title));
  assert.deepEqual(counts, [0, 0, 0, 1]);
  assert.deepEqual(p.diagnostics(), ["false_quote", "stale", "repeated"]);
  assert.deepEqual([json.oversight.findings, p.model.worker().length], [1, 4]);
});

Deno.test("what Observers find after the Worker's stop is sent in one extra prompt", async () => {
  using p = scriptedProject({
    profile: { ...ordinary({ max_parallel: 2 }), roles: ["one", "two"] },
    observer: ({ role }) => report(role === "one" ? "block" : "revise", finding(`From ${role}`)),
  });
  const { code, json } = await p.run({ verify: "true" });
  const [, extra, ...more] = p.model.worker();
  assert.deepEqual([count(extra, "From one"), count(extra, "From two"), more], [1, 1, []]);
  assert.deepEqual([code, json.oversight.status, json.oversight.corrections], [1, "blocked", 1]);
  assert.deepEqual(json.open_findings.map(({ title }) => title), ["From one"]);
});

Deno.test("one seed gives one schedule", async () => {
  const ids = ["a", "b", "c", "d"];
  // One run each and a slot for each, so that no hit is dropped for its timing.
  const keys = { activation_probability: 0.3, max_runs_per_attempt: 1 };
  async function schedule(random_seed) {
    using p = scriptedProject({
      profile: { roles: ids, scheduling: { random_seed, max_parallel: 4 } },
      roles: Object.fromEntries(ids.map((id) => [id, keys])),
      worker: inOrder(...Array(30).fill(bash("true"))),
      observer: () => report("approve"),
    });
    await p.run();
    const runs = p.log("runs.jsonl").map(({ role, checkpoint }) => `${role}@${checkpoint}`);
    return { seed: p.artifact("summary.json").seed, runs: runs.sort() };
  }
  const chance = await schedule(null);
  assert.notDeepEqual(chance.runs, []);
  assert.deepEqual(await schedule(chance.seed), chance);
});

Deno.test("a new signal wakes a Role that no draw would, and the Role is shown it", async () => {
  using p = scriptedProject({
    profile: ordinary({ checkpoint_probability: 0, wake_on_signals: true }),
    files: { "a.test.js": 'test("adds", () => {});\n' },
    worker: inOrder(
      write("b.js", "1;\n"),
      write("a.test.js", 'test.skip("adds", () => {});\n'),
      after(() => p, 1, write("b.js", "2;\n")),
    ),
    observer: () => report("approve"),
  });
  await p.run({ verify: "true" });
  assert.deepEqual(p.log("runs.jsonl").map(({ woken_by }) => woken_by), ["signal"]);
  assert.match(p.model.observers()[0].prompts[0], /test_skipped a\.test\.js:1/);
});
