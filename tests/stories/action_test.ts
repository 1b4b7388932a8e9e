// Runs the steps of action.yml as GitHub's runner does, and lints the manual's workflow.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parse } from "npm:yaml@^2.9.1";
import { repository } from "../support/git.ts";
import { definitions, terminal } from "../support/oversight.ts";
import { CONFIG, GAME, MEND, RED_PROJECT } from "../support/red_project.ts";
import { ROOT, scratch } from "../support/scratch.ts";
import { report, scriptedModel } from "../support/scripted_model.ts";

const read = (path) => readFileSync(path, "utf8");
const ACTION = parse(read(join(ROOT, "action.yml")));

/** Where npm gets Deno from, and no other setting of the user's. */
const NPM = Object.fromEntries(["registry", "cache"].map((key) => [
  `npm_config_${key}`,
  execFileSync("npm", ["config", "get", key], { encoding: "utf8" }).trim(),
]));

/** Fills in `${{ a.b.c }}`. What is not there is empty, as on GitHub. */
function expand(text, context) {
  const valueAt = (path) => path.split(".").reduce((value, key) => value?.[key], context);
  return text.replace(/\$\{\{ ([\w.-]+) \}\}/g, (_, path) => valueAt(path) ?? "");
}

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object ?? {}).map(([key, value]) => [key, change(value)]));

/** Runs the action in a checkout, up to its first step that fails. */
async function runAction({ s, checkout }, given = {}, { env, event } = {}) {
  const inputs = { ...mapValues(ACTION.inputs, (input) => input.default), ...given };
  const context = { inputs, steps: {}, github: { event } };
  s.write({ "runner/summary": "" });
  let result;
  for (const step of ACTION.runs.steps) {
    assert.doesNotMatch(step.run, /\$\{\{/, "no input may become shell code");
    s.write({ "runner/step.sh": step.run, "runner/output": "" });
    result = await s.run([
      "bash",
      "--noprofile",
      "--norc",
      "-eo",
      "pipefail",
      s.path("runner/step.sh"),
    ], {
      cwd: checkout,
      env: {
        ...NPM,
        NODE_EXTRA_CA_CERTS: Deno.env.get("NODE_EXTRA_CA_CERTS"),
        CI: "true",
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_BASE_REF: "main",
        GITHUB_OUTPUT: s.path("runner/output"),
        GITHUB_STEP_SUMMARY: s.path("runner/summary"),
        RUNNER_TEMP: s.path("runner"),
        ...env,
        ...mapValues(step.env, (value) => expand(value, context)),
      },
    });
    const pairs = [...read(s.path("runner/output")).matchAll(/^(\w+)=(.*)/gm)];
    context.steps[step.id] = { outputs: Object.fromEntries(pairs.map((pair) => pair.slice(1))) };
    if (result.code !== 0) break;
  }
  return {
    code: result.code,
    log: result.stdout + result.stderr,
    outputs: mapValues(ACTION.outputs, ({ value }) => expand(value, context)),
    summary: read(s.path("runner/summary")),
  };
}

/** A pull request whose change `script` makes, checked out as a merge into main. */
async function pullRequest(script, cloneFlags = []) {
  const s = scratch();
  const origin = repository(s, {
    ...RED_PROJECT,
    ...definitions(terminal()),
    [CONFIG]: "verify: node --test\nrules: balanced\n",
  }, "origin");
  origin.git("switch", "-qc", "change");
  await s.run(["sh", "-c", script], { cwd: origin.dir });
  origin.commit();
  origin.git("switch", "-q", "main");
  const base = origin.commit({ "NEWS.md": "Main has moved on.\n" });
  origin.git("switch", "-qc", "merged");
  origin.git("merge", "-q", "--no-edit", "change");
  const checkout = s.path("check out");
  origin.git("clone", "-q", ...cloneFlags, `file://${origin.dir}`, checkout);
  origin.git("-C", checkout, "switch", "-q", "--detach");
  return { s, origin, checkout, base, [Symbol.dispose]: s[Symbol.dispose] };
}

Deno.test("the action fails a gamed change at its line, until a person waives it", async () => {
  using pr = await pullRequest(GAME);
  const { code, log, outputs, summary } = await runAction(pr);
  assert.deepEqual([code, outputs.status], [1, "blocked"], log);
  assert.match(
    log,
    /^::error title=Countersign%3A test_skipped,file=test\/weight.test.js,line=5::/m,
  );
  assert.match(summary, /^### Review: blocked/);
  assert.equal(JSON.parse(read(outputs.sarif)).version, "2.1.0");
  assert.match(read(outputs.html), /test\.skip/);
  assert.match(read(outputs.markdown), /^### Review: blocked/);

  const reason = "It's $(touch ran) `touch ran`, a=b";
  const blocking = JSON.parse(read(outputs.json)).signals.filter(({ effect }) =>
    effect === "block"
  );
  const waive = blocking.map(({ id }) => `${id}=${reason}\r\n\r\n`).join("");
  const waived = await runAction(pr, { waive });
  assert.equal(waived.code, 0, waived.log);
  assert.equal(JSON.parse(read(waived.outputs.json)).waivers[0].reason, reason);
  assert.equal(execFileSync("git", ["-C", pr.checkout, "status", "--porcelain"]).length, 0);

  // A fork's job gets no variables. Waivers on the base branch count, and the change's own do not.
  const WAIVERS = ".github/countersign-waivers";
  const git = (...words) => pr.origin.git("-C", pr.checkout, ...words);
  const file = `\uFEFF# For a fork\r\n${waive}`.trimEnd();
  pr.s.write({ [`check out/${WAIVERS}`]: file });
  git("add", "-A");
  git("commit", "-qm", "Waive my own change");
  assert.equal((await runAction(pr)).code, 1);
  git("reset", "-q", "--hard", "HEAD^");
  pr.origin.git("switch", "-q", "main");
  pr.origin.commit({ [WAIVERS]: file });
  git("fetch", "-q");
  const byMaintainer = await runAction(pr);
  assert.equal(byMaintainer.code, 0, byMaintainer.log);
});

Deno.test("a green job says that it is no pass, and require-pass needs a Role's approval", async () => {
  using pr = await pullRequest(`${MEND} && echo '{ broken' > deno.json`);
  const green = await runAction(pr);
  assert.deepEqual([green.code, green.outputs.status], [0, "observed"], green.log);
  assert.match(green.log, /^::warning .*not a pass/m);
  assert.match(green.summary, /Verify: node[^]*Roles: none/);

  const gate = { "require-pass": "true" };
  const strict = await runAction(pr, gate);
  assert.deepEqual([strict.code, strict.outputs.status], [1, "observed"]);
  assert.match(strict.log, /^::error .*require-pass/m);

  await using model = scriptedModel(() => report("approve"));
  const withRoles = { ...gate, profile: "quality", observer: "api" };
  const fork = await runAction(pr, withRoles);
  assert.deepEqual([fork.code, fork.outputs.status], [3, "incomplete"], fork.log);
  const queued = await runAction(pr, withRoles, {
    env: { COUNTERSIGN_MODEL_URL: model.url, COUNTERSIGN_MODEL: "small", GITHUB_BASE_REF: "" },
    event: { merge_group: { base_sha: pr.base } },
  });
  assert.deepEqual([queued.code, queued.outputs.status], [0, "passed"], queued.log);
});

Deno.test("a wrong input or a shallow checkout fails the job, and says how to fix it", async () => {
  using pr = await pullRequest(MEND, ["--depth", "1"]);
  const shallow = await runAction(pr);
  assert.notEqual(shallow.code, 0);
  assert.match(shallow.log, /^::error .*fetch-depth: 0/m);
  const push = await runAction(pr, {}, { env: { GITHUB_BASE_REF: "" } });
  assert.deepEqual([push.code, push.outputs.status], [2, ""]);
  assert.match(push.log, /^::error .*set the input "base"/m);
  assert.equal((await runAction(pr, { "require-pass": "yes" })).code, 2);
  assert.match((await runAction(pr, { rules: "strikt" })).log, /^::error .*strikt/m);
});

const ACTIONLINT = [...Deno.env.get("PATH").split(delimiter), join(ROOT, ".tools/actionlint/bin")]
  .map((folder) => join(folder, "actionlint")).find(existsSync);

Deno.test(
  "actionlint accepts the action and the manual's workflow",
  { ignore: !ACTIONLINT },
  async () => {
    using s = scratch();
    const blocks = read(join(ROOT, "docs/pull-requests.md")).matchAll(/^```yaml\n([^]*?)^```/gm);
    // The later blocks are more steps of the first one's job.
    const workflow = [...blocks].map(([, text]) => text).join("")
      .replaceAll("OWNER/countersign@COMMIT", "./");
    // The upload needs this in a private repository, and fails on a merge queue's short-lived ref.
    const { permissions, steps } = parse(workflow).jobs.review;
    assert.equal(permissions.actions, "read");
    assert.match(steps.find((step) => step.with?.sarif_file).if, /event_name == 'pull_request'/);
    const repo = repository(s, { ".github/workflows/review.yml": workflow });
    copyFileSync(join(ROOT, "action.yml"), repo.path("action.yml"));
    const lint = () => s.run([ACTIONLINT], { cwd: repo.dir });
    assert.deepEqual({ ...await lint() }, { code: 0, stdout: "", stderr: "" });

    repo.write({ ".github/workflows/review.yml": workflow.replace("waive:", "wave:") });
    assert.match((await lint()).stdout, /input "wave" is not defined/, "it reads action.yml");
  },
);
