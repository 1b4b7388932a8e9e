import assert from "node:assert/strict";
import { bash, inOrder, ordinary, project, write } from "../support/oversight.ts";
import { report } from "../support/scripted_model.ts";

const finding = (title, quote) => ({ title, detail: "Mend it.", path: "a.js", quote });
const count = ({ raw }, text) => raw.split(text).length - 1;
/** Gives `answer` once that many reviews have ended, so that their findings are waiting. */
const after = (get, reviews, answer) => () => get().reviewed(reviews).then(() => answer);

Deno.test("a silent review adds no Worker call, and nothing to one", async () => {
  await using p = project({
    profile: ordinary(),
    worker: inOrder(bash("true"), after(() => p, 1, bash("true"))),
    observer: () => report("approve", finding("A mere remark")),
  });
  const { code, json: { oversight } } = await p.run();
  assert.deepEqual([code, oversight.status, oversight.corrections], [0, "observed", 0]);
  assert.ok(oversight.activations >= 1);
  assert.deepEqual(p.model.worker().map(({ prompts }) => prompts.length), [1, 1, 1]);
});

Deno.test("a finding is in the Worker's very next call, once, and adds no call", async () => {
  await using p = project({
    profile: ordinary({ max_total_runs_per_attempt: 1 }),
    worker: inOrder(write("a.js", "let x = 1;\n"), after(() => p, 1, bash("true")), bash("true")),
    observer: () => report("revise", finding("FINDING", "let  x=1")),
  });
  const { json: { oversight, open_findings } } = await p.run();
  assert.deepEqual(p.model.worker().map((request) => count(request, "FINDING")), [0, 0, 1, 1]);
  assert.deepEqual([oversight.status, oversight.corrections, open_findings], ["observed", 1, []]);
  assert.deepEqual(p.log("findings.jsonl").map(({ delivered }) => delivered), [true]);
});

Deno.test("a finding that comes while a failed call waits to be retried is in the retries", async () => {
  let failures = 0;
  await using p = project({
    profile: ordinary({ max_total_runs_per_attempt: 1 }),
    worker: inOrder(
      bash("true"),
      () => p.reviewed(1).then(() => ++failures <= 2 ? { status: 500 } : bash("true")),
    ),
    observer: () => report("revise", finding("FINDING")),
  });
  await p.run();
  assert.deepEqual(p.model.worker().map((request) => count(request, "FINDING")), [0, 0, 1, 1, 1]);
});
