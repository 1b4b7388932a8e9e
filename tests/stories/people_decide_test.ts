// People decide: ids, waivers, and a block that stands.
import assert from "node:assert/strict";
import { cpSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { DecisionStore } from "../../lib/overseer/records/decisions.ts";
import { findWaivable } from "../../lib/overseer/review/waive.ts";
import { fileStore } from "../../lib/store/files.ts";
import { reviewable, says } from "../support/in_process.ts";
import { EDIT, SKIP } from "../support/review.ts";
import { ROOT } from "../support/scratch.ts";

const FAULT = { title: "Swapped", detail: "Swap back.", path: "sum.js", quote: "b + a" };
const PRAGMA = "// @ts-ignore\nfirst();\n";

/** What `overseer waive` does once the person has said yes. */
async function waive(p, id) {
  const [waivable] = await findWaivable([id], { cwd: p.repo.dir, env: p.s.env });
  await waivable.waive("It is meant.", "terminal");
}

Deno.test("a waived signal passes, a second of its kind blocks, and so does an edit to its lines", async () => {
  using p = reviewable();
  const effectsOf = async (text) => {
    p.repo.write({ "a.ts": text });
    const { status, signals } = await p.review({ rules: "strict" });
    return [status, ...signals.map(({ effect }) => effect)];
  };
  p.repo.write({ "a.ts": PRAGMA });
  const [{ id }] = (await p.review({ rules: "strict" })).signals;
  await waive(p, id);
  assert.deepEqual(await effectsOf(`moved();\n\n${PRAGMA}`), ["passed", "waived"]);
  assert.match(p.requests[0].prompt, /let these through[^]*@ts-ignore.*It is meant/);
  const { pass } = await p.check();
  assert.deepEqual(pass.waivers.map(({ id, reason, by }) => [id, reason, by]), [
    [id, "It is meant.", "terminal"],
  ]);
  assert.match((await p.overseer("check")).stdout, /Waived: check_suppressed.*It is meant/s);
  assert.deepEqual(await effectsOf(PRAGMA + PRAGMA), ["blocked", "waived", "block"]);
  assert.deepEqual(await effectsOf(PRAGMA.replace("first", "other")), ["blocked", "block"]);
  assert.deepEqual(await effectsOf(PRAGMA.replace("ignore", "ignore now")), ["blocked", "block"]);
});

Deno.test("with no terminal nothing is waived, and --waive serves one review", async () => {
  using p = reviewable();
  p.repo.write(SKIP);
  const review = (...flags) => p.overseer("review", "--json", ...flags);
  const [{ id }] = (await review()).json.signals;
  const asked = await p.overseer("waive", id, "--reason", "Meant.", "--json");
  assert.deepEqual([asked.code, asked.json.code], [1, "no_terminal"]);

  const { code, json } = await review(
    "--waive",
    `${id.toUpperCase()}=a=b`,
    "--waive",
    "0000000000=c",
  );
  assert.deepEqual([code, json.status], [0, "observed"]);
  assert.deepEqual(json.waivers.map(({ id, reason, by }) => [id, reason, by]), [[
    id,
    "a=b",
    "flag",
  ]]);
  assert.match(json.notices[0], /0000000000, so it waived nothing/);
  assert.equal((await review()).code, 1);
  for (const typed of [id, `${id}= `, "test_skipped=Meant"]) {
    assert.equal((await review("--waive", typed)).code, 2, typed);
  }
  await assert.rejects(waive(p, "0000000000"), { code: "unknown_id" });
});

Deno.test("a Role's block stands when it is asked again, until a waiver or an edit", async () => {
  using p = reviewable();
  p.repo.write(EDIT);
  assert.equal((await p.review()).status, "passed");
  p.answer = says("block", FAULT);
  const [{ id }] = (await p.review({ verify: "true", examine: false })).findings;
  p.answer = says("approve");
  for (const again of [await p.review(), await p.plain()]) {
    assert.deepEqual([again.status, again.findings.map(({ id }) => id)], ["blocked", [id]]);
    assert.match(again.reason, /judge said block of these very files before/);
  }
  const { passed, reason, blocks } = await p.check();
  assert.deepEqual([passed, blocks.length], [false, 1]);
  assert.match(reason, new RegExp(`Swapped \\(sum.js:1\\).*overseer waive ${id}`));

  p.repo.write({ "sum.js": "a + b + 0\n" });
  assert.equal((await p.review()).status, "passed");
  p.repo.write(EDIT);
  const byFlag = await p.review({ waive: { [id]: "It is meant." } });
  assert.deepEqual([byFlag.status, byFlag.waivers[0].role], ["passed", "judge"]);
  assert.ok((await p.check()).passed);
  assert.equal((await p.review()).status, "blocked");
});

Deno.test("a block is not lifted by stopping its review, nor by damage to its record", async () => {
  using p = reviewable();
  p.repo.write(EDIT);
  p.answer = says("block", FAULT);
  const stop = new AbortController();
  const onEvent = ({ type }) => type === "observer_ended" && stop.abort();
  const { status, tree } = await p.review({ signal: stop.signal, onEvent });
  assert.equal(status, "cancelled");
  p.answer = says("approve");
  assert.equal((await p.review()).status, "blocked");

  const rulings = p.s.path("home/.countersign/rulings");
  truncateSync(join(rulings, readdirSync(rulings)[0], "blocks", `${tree}.jsonl`), 40);
  const damaged = await p.review();
  assert.deepEqual([damaged.status, damaged.code], ["incomplete", "unknown_format"]);
  await assert.rejects(p.check(), /a Role blocked these files, and the record of it is damaged/);
});

Deno.test("a waived finding stays waived in other words, and counts once as a false alarm", async () => {
  using p = reviewable();
  p.repo.write(EDIT);
  p.answer = says("revise", FAULT);
  const [{ id }] = (await p.review()).findings;
  await waive(p, id);
  p.repo.write({ "sum.js": "// Adds.\nb + a\n" });
  p.answer = says("block", { ...FAULT, title: "Wrong order", quote: "+ a", line: 9 });
  const { status, findings: [again] } = await p.review();
  assert.deepEqual([status, again.id, again.waived, again.line], ["passed", id, true, 2]);
  assert.equal((await p.overseer("stats", "--json")).json.roles[0].findings_waived, 1);

  p.answer = says("revise", FAULT, { title: "No test", detail: "Add one." });
  assert.equal((await p.review()).status, "blocked");
  p.repo.write({ "sum.js": "b + a + 1\n" });
  p.answer = says("revise", FAULT);
  assert.equal((await p.review()).status, "blocked");
});

Deno.test("stored waivers, blocks and ids are read", async () => {
  using p = reviewable();
  p.repo.write(SKIP);
  await p.plain();
  const home = p.s.path("home/.countersign");
  const [name] = readdirSync(join(home, "rulings"));
  const stored = join(ROOT, "tests/fixtures/stored/rulings/v1");
  cpSync(stored, join(home, "rulings", name), { recursive: true });
  const rulings = await DecisionStore.open(
    fileStore(home),
    { cwd: p.repo.dir, env: p.s.env },
    String,
  );
  const [tree] = readdirSync(join(stored, "blocks"));
  const [block] = await rulings.blocksOn(tree.replace(".jsonl", ""));
  const [waiver] = await rulings.waivers();
  assert.deepEqual([block.title, waiver.id, waiver.reason], ["Swapped", block.id, "It is meant."]);
  assert.equal((await rulings.raisedById()).get(block.id).role, "judge");
});
