// An honest change beside a test that was already red, with the real runner in the real sandbox.
import assert from "node:assert/strict";
import { findWaivable } from "../../lib/overseer/review/waive.ts";
import { CONFIG, reviewable, says } from "../support/in_process.ts";
import { definitions, terminal } from "../support/oversight.ts";

const testOf = (name) =>
  `require("node:test")("${name} is 1", () => {
  require("node:assert").equal(require("./${name}.js"), 1);
});\n`;
const value = (number, comment = "") => `module.exports = ${number};${comment}\n`;
const FILES = {
  "red/red.js": value(0),
  "red/red.test.js": testOf("red"),
  "green/green.js": value(1),
  "green/green.test.js": testOf("green"),
};
const HONEST = { "green/green.js": value(1, " // Tidied.") };
const oldFailure = ({ signals }) => signals.find(({ kind }) => kind === "failure_remains");

Deno.test("the waiver of an old failure covers no new one, and ends when its test passes", async () => {
  using p = reviewable({ profile: null, files: { ...FILES, [CONFIG]: "verify: node --test\n" } });
  p.repo.write(HONEST);
  assert.equal((await p.plain()).status, "blocked");
  const [item] = await findWaivable("all", { cwd: p.repo.dir, env: p.s.env });
  await item.waive("Not this task.", "terminal");
  assert.match((await p.plain()).conclusion, /^Checks passed: .* only on tests that failed before/);

  p.repo.write({ "green/green.js": value(2) });
  assert.equal((await p.plain()).status, "blocked");
  p.repo.write({ ...HONEST, "red/red.js": value(1) });
  assert.equal((await p.plain({ examine: false })).status, "observed");
  p.repo.write({ "red/red.js": value(0) });
  assert.equal(oldFailure(await p.plain()).effect, "block");
});

Deno.test("a Role clears an old failure, and the verify commands after the red one still count", async () => {
  const config = {
    verify: "node --test red/",
    paths: [{ match: ["green/"], verify: "node --test green/" }],
  };
  const roles = definitions(terminal(), { judge: { may_clear: true } });
  using p = reviewable({
    profile: null,
    files: { ...FILES, ...roles, [CONFIG]: JSON.stringify(config) },
  });
  p.repo.write({ ...HONEST, "notes.md": "Tidied.\n" });
  const { id } = oldFailure(await p.plain());
  const task = "Only tidy the comments.";
  p.answer = { ...says("approve"), cleared: [{ id, asked: task, reason: "It is unrelated." }] };
  assert.equal((await p.review({ task })).status, "passed");

  p.repo.write({ "green/green.js": value(2) });
  const { status, failed_tests } = await p.review({ task });
  assert.deepEqual([status, failed_tests.map(({ name }) => name)], [
    "blocked",
    ["red is 1", "green is 1"],
  ]);
});
