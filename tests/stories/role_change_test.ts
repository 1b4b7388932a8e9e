import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { processesOf, terminal } from "../support/oversight.ts";
import { CASES, CATCHES, obeying, ROLE, roleProject, roleText } from "../support/role_change.ts";
import { denoRun, until } from "../support/scratch.ts";
import { never, report } from "../support/scripted_model.ts";
import { NO_TERMINAL, onTerminal } from "../support/terminal.ts";

const CRIES_WOLF = `${CATCHES}\nObject to \`a + b\`.`;
const BETTER = `${CATCHES} Be brief.`;

async function refusal(p) {
  const { code, json } = await p.publish("--yes", "--json");
  assert.deepEqual([code, json.code], [1, "publish_not_allowed"]);
  return json.details.reason;
}

const leftIn = (p) => readdirSync(p.tmp).filter((name) => name.startsWith("countersign"));

Deno.test("a draft that loses a catch cannot be published, and a better one is published once", async (t) => {
  await using p = roleProject({ inForce: CRIES_WOLF });
  for (
    const [name, expect, line] of [["adds", "approve", "a + b"], ["subtracts", "revise", "a - b"]]
  ) {
    p.repo.write({ "sum.js": `${line}\n` });
    assert.equal((await p.add(name, expect, "--task", "Write sum.")).code, 0);
  }
  chmodSync(p.repo.path(ROLE), 0o664);
  p.draft("Be kind.");
  assert.equal(await refusal(p), "none");
  const worse = await p.evaluate();
  assert.equal(worse.code, 1);
  await t.assertSnapshot(worse.stdout);
  assert.match(worse.stderr, /^\[4\/4\] \w+, (in force|draft): (approve|revise)$/m);
  assert.equal(await refusal(p), "blocked");

  p.draft(CATCHES);
  const { code, json } = await p.evaluate("--json");
  assert.deepEqual([code, json.action, json.false_alarms_removed, json.cost_usd], [
    0,
    "ready_to_publish",
    ["adds"],
    { in_force: 0.02, draft: 0.02, total: 0.04 },
  ]);
  const unasked = await p.publish();
  assert.equal(unasked.code, 4);
  await t.assertSnapshot(unasked.stderr);
  assert.equal(p.read(ROLE), roleText(CRIES_WOLF));

  const racers = await Promise.all([1, 2, 3, 4].map(() => p.publish("--yes", "--json")));
  assert.deepEqual(racers.map(({ code }) => code).sort(), [0, 1, 1, 1]);
  assert.equal(p.read(ROLE), roleText(CATCHES));
  assert.equal(statSync(p.repo.path(ROLE)).mode & 0o777, 0o664);
  assert.deepEqual(readdirSync(p.repo.path(ROLE, "..")), ["judge.md"]);
  p.repo.write({ [ROLE]: roleText(CRIES_WOLF) });
  assert.equal(await refusal(p), "spent");
  assert.deepEqual(leftIn(p), []);
});

Deno.test("a draft that calls a fault minor has lost that catch, as it would let the fault pass", async () => {
  const minor = { title: "Odd", detail: "Look.", quote: "a - b", severity: "minor" };
  const observer = (request) =>
    request.system.includes("Be lenient.") && request.prompts[0].includes("+a - b")
      ? report("revise", minor)
      : obeying(request);
  await using p = roleProject({ observer, quick: true });
  p.writeCases();
  p.draft("Be lenient.");
  const { code, json } = await p.evaluate("--json");
  assert.deepEqual([code, json.catches_lost], [1, ["subtracts"]]);
});

Deno.test("an edit to the draft, the Role in force or a case shuts the gate, as does a later evaluation", async () => {
  await using p = roleProject({ quick: true });
  p.writeCases();
  p.draft(BETTER);
  assert.equal((await p.evaluate()).code, 0);
  const adds = `${CASES}/adds.yaml`;
  const edits = [
    ["../draft.md", roleText(`${BETTER} `), "draft_changed"],
    [ROLE, roleText("Be kind."), "role_changed"],
    [ROLE, null, "role_changed"],
    [adds, p.read(adds).replace("a + b", "b + a"), "cases_changed"],
    [adds, null, "cases_changed"],
    [`${CASES}/more.yaml`, p.read(adds), "cases_changed"],
  ];
  for (const [path, text, reason] of edits) {
    const before = existsSync(p.repo.path(path)) ? p.read(path) : null;
    p.repo.write({ [path]: text });
    assert.equal(await refusal(p), reason, path);
    p.repo.write({ [path]: before });
  }
  assert.equal((await p.publish()).code, 4, "with the edits undone it only waits for a yes");
  assert.equal((await p.evaluate("--pi", "/no/such/pi", "--json")).json.code, "pi_missing");
  assert.equal(await refusal(p), "unfinished");
  assert.equal(p.read(ROLE), roleText(CATCHES));
});

Deno.test("publish asks once on a terminal, and looks at the gate again after the answer", {
  ignore: NO_TERMINAL,
}, async () => {
  await using p = roleProject();
  p.writeCases();
  p.draft(BETTER);
  await p.evaluate();
  const words = [...denoRun("cli.ts"), "overseer", "publish", p.draftPath];
  const answering = (answer) => onTerminal(p.s, words, [["[y/N]", answer]], { cwd: p.repo.dir });
  assert.equal((await answering("n")).code, 4);
  // The answer is turned into text only once the question is on the screen.
  const late = await answering({ toString: () => (p.draft("Be kind."), "y") });
  assert.equal(late.code, 1);
  assert.equal(p.read(ROLE), roleText(CATCHES));
  p.draft(BETTER);
  const { code, screen } = await answering("y");
  assert.equal(code, 0);
  assert.ok(screen.includes(`-${CATCHES}\r\n+${BETTER}`) && screen.includes("ready_to_publish"));
  assert.equal(p.read(ROLE), roleText(BETTER));
});

Deno.test("an evaluation with verdicts missing is never publishable", async () => {
  let answer = () => ({ status: 400, text: "the provider is down" });
  await using p = roleProject({ quick: true, observer: (request) => answer(request) });
  p.writeCases();
  p.draft(BETTER);
  const down = await p.evaluate("--json");
  assert.deepEqual([down.code, down.json.action], [3, "rollback_to_propose"]);
  assert.deepEqual(down.json.cases.map(({ draft }) => [draft.right, draft.no_verdict]), [[0, 1], [
    0,
    1,
  ]]);
  assert.equal(await refusal(p), "blocked");

  answer = obeying;
  const asked = p.model.requests.length;
  const capped = await p.evaluate("--max-cost", "0.02", "--parallel", "1");
  assert.equal(capped.code, 3);
  assert.match(capped.stdout, /the budget of \$0.02 .* is spent/);
  assert.equal(p.model.requests.length - asked, 2);
  assert.equal(await refusal(p), "blocked");
});

Deno.test(
  "Ctrl-C leaves no process, no scratch folder and a shut gate",
  { ignore: NO_TERMINAL },
  async () => {
    await using p = roleProject({ observer: never });
    p.writeCases();
    p.draft(BETTER);
    const child = p.spawn(["overseer", "evaluate", p.draftPath, "--parallel", "2"]);
    await until(() => p.model.requests.length === 2);
    child.kill("SIGINT");
    assert.equal((await child.output()).code, 4);
    assert.deepEqual([processesOf(p.s), leftIn(p), p.model.requests.length], [[], [], 2]);
    assert.equal(await refusal(p), "unfinished");
  },
);

Deno.test("a draft that could not be judged is refused before any model is called", async (t) => {
  await using p = roleProject({ quick: true });
  const said = [];
  async function refused(run, code) {
    const result = await run;
    assert.deepEqual([result.code, result.json.code], [2, code]);
    said.push(result.json.message.replaceAll(p.s.dir, ""));
  }
  p.draft(BETTER);
  await refused(p.evaluate("--json"), "cases_missing");
  for (const name of ["adds", "subtracts"]) {
    p.writeCases();
    rmSync(p.repo.path(CASES, `${name}.yaml`));
    await refused(p.evaluate("--json"), "cases_missing");
  }
  p.writeCases();
  await refused(p.overseer("evaluate", ROLE, "--json"), "draft_in_force");
  await refused(p.evaluate("--json", "--role", "other"), "wrong_role");
  p.draft(CATCHES);
  await refused(p.evaluate("--json"), "draft_unchanged");
  p.draft(CATCHES, "enabled: false\n");
  await refused(p.evaluate("--json"), "draft_disabled");
  p.draft(CATCHES, "run_with_model: scripted/observer\n");
  await refused(p.evaluate("--json", "--model", "scripted/worker"), "model_conflict");
  p.repo.write({ [`${CASES}/broken.yaml`]: "role: judge\nexpect: maybe\ntask: x\nchnage: y\n" });
  await refused(p.evaluate("--json"), "invalid_file");
  assert.equal(p.model.requests.length, 0);
  await t.assertSnapshot(said.join("\n"));
});

Deno.test("each side runs on its own model and tools, and a global Role is replaced where it lives", async () => {
  await using p = roleProject({ quick: true });
  p.writeCases();
  const global = "home/.agent-overseers/roles/judge.md";
  p.repo.write({ [ROLE]: null });
  p.s.write({ [global]: roleText(CATCHES) });
  p.draft(CATCHES, "run_with_model: scripted/observer\ntools: read\nactivation_probability: 0\n");
  const { code, json } = await p.evaluate("--json");
  assert.deepEqual([code, json.action], [0, "decide_with_warnings"]);
  assert.match(json.reasons[0], /wakes less often/);
  assert.deepEqual(
    new Set(p.model.requests.map(({ model, tools }) => `${model} ${tools.length}`)),
    new Set(["worker 5", "observer 2"]),
  );
  assert.match((await p.publish("--yes")).stdout, /This Role is global/);
  assert.equal(readFileSync(p.s.path(global), "utf8"), readFileSync(p.draftPath, "utf8"));
  assert.ok(!existsSync(p.repo.path(ROLE)));
});

Deno.test("a new Role is created by its first publish, and CI can judge an edit made in place", async () => {
  await using p = roleProject({ quick: true });
  p.writeCases();
  p.repo.write({ [ROLE]: null });
  p.s.write({ "draft.md": `---\nname: Judge\n---\n${CATCHES}\n` });
  const fresh = await p.evaluate("--json", "--role", "judge");
  assert.deepEqual([fresh.json.action, fresh.json.catches_gained], ["ready_to_publish", [
    "subtracts",
  ]]);
  assert.equal(p.model.requests.length, 2);
  assert.equal((await p.publish("--yes", "--role", "judge")).code, 0);
  assert.equal(p.read(ROLE), p.read("../draft.md"));

  p.repo.write({ [ROLE]: roleText(CRIES_WOLF) });
  const edit = await p.overseer("evaluate", ROLE, "--base", "main", "--trials", "1", "--json");
  assert.deepEqual([edit.code, edit.json.false_alarms_added], [1, ["adds"]]);
});

Deno.test("a Profile's default model is used, and --model stands in for one that is gone", async () => {
  const profile = { ...terminal(), default_model: "scripted/observer" };
  await using p = roleProject({ quick: true, profile });
  p.writeCases();
  p.repo.write({ [ROLE]: roleText(CATCHES, "run_with_model: scripted/retired\n") });
  p.draft(CATCHES);
  assert.equal((await p.evaluate("--json")).json.code, "unknown_model");
  const { json } = await p.evaluate("--json", "--model", "scripted/observer");
  assert.deepEqual([json.action, json.reasons], ["decide_with_warnings", [
    "the Role in force ran on scripted/observer, not on scripted/retired",
  ]]);
  p.repo.write({ [ROLE]: roleText(BETTER, "run_with_model: scripted/worker\n") });
  assert.deepEqual((await p.evaluate("--json", "--profile", "quality")).json.models, {
    in_force: "scripted/worker",
    draft: "scripted/observer",
  });
});

Deno.test("trials run as the Role's Profile would run them, and --model hides no change", async () => {
  const profile = { ...terminal(), default_model: "scripted/observer" };
  await using p = roleProject({ quick: true, profile });
  p.writeCases();
  // No Pi starts within this time, and a terminal review does not use it.
  p.draft(CATCHES, "timeout_seconds: 0.01\n");
  const { action, models } = (await p.evaluate("--json")).json;
  assert.deepEqual([action, models.draft], ["ready_to_publish", "scripted/observer"]);

  p.repo.write({ [ROLE]: roleText(CATCHES, "run_with_model: scripted/worker\n") });
  assert.deepEqual((await p.evaluate("--json", "--model", "scripted/worker")).json.reasons, [
    "the draft drops run_with_model, but --model kept it on scripted/worker",
  ]);
  p.repo.write({ ".agents/overseers/profiles/cheap.yaml": JSON.stringify(terminal()) });
  assert.equal((await p.evaluate("--json")).json.code, "profile_needed");
});
