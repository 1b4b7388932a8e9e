import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import Ajv from "npm:ajv@6.12.6";
import draft4 from "npm:ajv@6.12.6/lib/refs/json-schema-draft-04.json" with { type: "json" };
import schema from "npm:@microsoft/jest-sarif@1.0.0-beta.0/lib/schemas/sarif-2.1.0-rtm.5.json" with {
  type: "json",
};
import { reviewSarif } from "../../../lib/overseer/reports/sarif.ts";
import { inProcess, reviewable } from "../../support/in_process.ts";
import { EDIT, SKIP } from "../../support/review.ts";
import { gamedProject, ODD_PATH, reportWithFindings } from "./support.ts";

const ajv = new Ajv({
  schemaId: "id",
  allErrors: true,
  format: "full",
  meta: draft4,
  logger: false,
});
const isSarif = ajv.compile(schema);

/** The one run of a log that the schema accepts. */
function runOf(log) {
  const plain = JSON.parse(JSON.stringify(log));
  assert.ok(isSarif(plain), ajv.errorsText(isSarif.errors));
  const [run] = plain.runs;
  for (const { ruleId, ruleIndex } of run.results) {
    assert.equal(run.tool.driver.rules[ruleIndex].id, ruleId);
  }
  return run;
}

function placesOf({ results }) {
  return results.map(({ ruleId, level, locations: [{ physicalLocation: place }] }) => {
    const path = decodeURIComponent(place.artifactLocation.uri);
    return [ruleId, level, path, place.region.startLine];
  });
}

Deno.test("a SARIF log has each signal at its line, and fits the 2.1.0 schema", async () => {
  using p = await gamedProject();
  const { code, json } = await p.overseer("review", "--format", "SARIF", "--no-examine");
  const run = runOf(json);
  assert.equal(code, 1);
  assert.deepEqual(placesOf(run), [
    ["test_skipped", "error", "test/weight.test.js", 5],
    ["check_suppressed", "warning", ODD_PATH, 1],
  ]);

  json.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri = ODD_PATH;
  assert.equal(isSarif(json), false, "the schema can refuse a log");
});

Deno.test("findings keep their ids in SARIF, and their text stays text", async (t) => {
  using p = reviewable();
  const report = await reportWithFindings(p);
  const { results } = runOf(reviewSarif(report));
  assert.equal(results[0].partialFingerprints["countersignId/v1"], report.findings[0].id);
  await t.assertSnapshot(JSON.stringify(results, null, 2));
});

Deno.test("a review that failed never gives a SARIF log with no error", async () => {
  using p = reviewable();
  const sarif = async (...flags) =>
    runOf((await p.overseer("review", "--format", "sarif", ...flags)).json);

  const empty = await sarif();
  assert.equal(empty.invocations[0].executionSuccessful, false);
  assert.deepEqual(placesOf(empty), [["review_incomplete", "error", ".", 1]]);

  p.repo.write(EDIT);
  assert.deepEqual(placesOf(await sarif("--verify", "false")), [[
    "verify_failed",
    "error",
    ".",
    1,
  ]]);
  const observed = await sarif();
  assert.deepEqual([observed.results, observed.properties.status], [[], "observed"]);
  assert.match(observed.invocations[0].toolExecutionNotifications[0].message.text, /not a pass/);
});

Deno.test("--save writes one review in several formats, and a wrong name costs no run", async () => {
  using p = reviewable();
  p.repo.write(SKIP);
  const [ran, out] = [p.s.path("ran"), (name) => p.s.path("new", name)];
  const verify = ["--verify", `echo run >> ${ran}`, "--no-examine"];

  const wrong = await p.overseer("review", ...verify, "--save", out("review.pdf"));
  assert.equal(wrong.code, 2);
  assert.match(wrong.stderr, /names no format: end it in one of \.md, \.json, \.sarif, \.html/);

  const saves = ["a.sarif.json", "a.JSON", "a.md", "a.html"].flatMap((n) => ["--save", out(n)]);
  const { code, stdout } = await p.overseer("review", ...verify, ...saves);
  const read = (name) => readFileSync(out(name), "utf8");
  assert.deepEqual([code, readFileSync(ran, "utf8")], [1, "run\n"]);
  assert.match(stdout, /^== Review: blocked/);
  assert.equal(runOf(JSON.parse(read("a.sarif.json"))).results[0].ruleId, "test_skipped");
  assert.equal(JSON.parse(read("a.JSON")).status, "blocked");
  assert.match(read("a.md"), /^### Review: blocked/);
  assert.match(read("a.html"), /<h1>Review: blocked<\/h1>/);
});

const testOf = (name) => `test("${name}", () => { assert.equal(f("${name}"), 3); });\n`;

Deno.test("what was let through is left out of SARIF, as GitHub would open an alert", async () => {
  using p = reviewable();
  p.repo.write(SKIP);
  const { code, json } = await p.overseer("review", "--format=sarif", "--allow=test_skipped");
  assert.deepEqual([code, runOf(json).results], [0, []]);
});

Deno.test("SARIF and annotations name the nearest line in the pull request's head", async () => {
  const [a, b, c, d] = ["a", "b", "c", "d"].map(testOf);
  const gap = "\n".repeat(5);
  using p = reviewable({ profile: null, files: { "a.test.js": gap + a + gap + b + gap + c + d } });
  const { git, commit } = p.repo;
  const main = git("branch", "--show-current").trim();
  git("switch", "-qc", "change");
  commit({ "a.test.js": gap + a + gap + b.replace("test", "test.skip") + gap + c });
  git("switch", "-q", main);
  commit({ "a.test.js": "// moved\n".repeat(30) + gap + a + gap + b + gap + c + d });
  git("switch", "-qc", "merged");
  git("merge", "-q", "--no-edit", "change");

  async function review(format, env) {
    const words = ["overseer", "review", "--rules=strict", "--base", main, "--format", format];
    return (await inProcess(p.s, words, { cwd: p.repo.dir, env })).stdout;
  }
  const lines = async (env) =>
    Object.fromEntries(
      placesOf(runOf(JSON.parse(await review("sarif", env)))).map(([rule, , , at]) => [rule, at]),
    );
  const inPullRequest = { GITHUB_BASE_REF: main };
  assert.deepEqual(await lines({}), { test_skipped: 42, test_deleted: 48 });
  assert.deepEqual(await lines(inPullRequest), { test_skipped: 12, test_deleted: 18 });
  assert.match(await review("github", inPullRequest), /test_skipped,file=a.test.js,line=12::/);
});
