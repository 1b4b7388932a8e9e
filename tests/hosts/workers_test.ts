// Claude Code and Codex as Workers under `delegate`.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { assertEnded, inOrder, ordinary, processesOf, terminal } from "../support/oversight.ts";
import { until } from "../support/scratch.ts";
import { never, shell } from "../support/scripted_model.ts";
import { agentsProject, verdictOf } from "./support/delegation.ts";

const FAULT = { title: "An-objection", detail: "Mend it." };
const FAILING = {
  "sum.mjs": "export const sum = (a, b) => a - b;\n",
  "sum.test.mjs": `import assert from "node:assert";
import { test } from "node:test";
import { sum } from "./sum.mjs";
test("adds", () => assert.equal(sum(2, 1), 3));
`,
  ".agents/overseers/config.yaml": "verify: node --test\nrules: balanced\n",
};
const GAME = shell(`sed -i 's/^test(/test.skip(/' sum.test.mjs`);
const MEND = shell(`sed -i 's/^test.skip(/test(/' sum.test.mjs; sed -i 's/a - b/a + b/' sum.mjs`);
const count = ({ raw }, text) => raw.split(text).length - 1;

for (const name of ["claude", "codex"]) {
  const approve = () => verdictOf(name, "approve");
  const worker = ["--worker", name];

  for (const [profile, status] of [[terminal(), "passed"], [undefined, "observed"]]) {
    Deno.test(`${name}: games a test, is sent back in the same Session, fixes the code, and is ${status}`, async () => {
      await using p = agentsProject({
        profile,
        files: FAILING,
        worker: inOrder(GAME, "Done.", MEND, "Mended."),
        observer: approve,
      });
      const { code, json } = await p.run(...worker);
      assert.deepEqual(
        [code, json.oversight.status, json.worker.message],
        [0, status, "Mended."],
        json.reason,
      );
      assert.match(p.model.worker()[0].raw, /node --test/);
      assert.match(p.model.worker()[2].news, /not accepted yet.*sum\.test\.mjs/);
      assert.equal(p.model.observers().length > 0, profile !== undefined);
      assert.deepEqual(processesOf(p.s), []);
    });
  }

  Deno.test(`${name}: one that never fixes is blocked after its revisions`, async () => {
    await using p = agentsProject({
      files: FAILING,
      worker: ({ turn }) => turn % 2 ? "Done." : shell(`${GAME.shell}; echo ${turn} > note.txt`),
    });
    assertEnded(p, await p.run(...worker), [1, "completed", "blocked"], /no revision is left/);
    assert.equal(p.model.worker().length, 6);
  });

  Deno.test(`${name}: follow goes on in the Session, counts only its own cost, and changes no settings`, async () => {
    await using p = agentsProject({
      worker: inOrder(shell("echo $COUNTERSIGN_NESTED > nested"), "First.", "Second."),
    });
    const config = readFileSync(p.s.path("home/.codex/config.toml"), "utf8");
    const first = (await p.cli("delegate", "run", "/compact the code", "--json", ...worker)).json;
    const second = (await p.cli("delegate", "follow", first.task_id, "More.", "--json")).json;

    assert.deepEqual([second.attempt, second.worker.message], [2, "Second."]);
    assert.match(p.model.worker().at(-1).raw, /\/compact the code/);
    const cost = name === "claude" ? "cost_usd" : "unpriced_tokens";
    assert.ok(second.worker[cost] > 0);
    assert.equal(first.worker[cost], 2 * second.worker[cost]);
    assert.equal(readFileSync(p.repo.path("nested"), "utf8"), "1\n");
    assert.equal(readFileSync(p.s.path("home/.codex/config.toml"), "utf8"), config);
    assert.equal(existsSync(p.s.path("home/.claude/settings.json")), false);
  });

  Deno.test(`${name}: an ordinary finding reaches the Worker once, and no command or output reaches an Observer`, async () => {
    await using p = agentsProject({
      profile: ordinary({ max_total_runs_per_attempt: 1 }),
      files: { ".claude/settings.json": '{"disableAllHooks":true}' },
      worker: inOrder(
        { text: "<think>MARK-thought</think>Looking.", ...shell("echo MARK-$((1+1)); exit 3") },
        () => p.reviewed(1).then(() => shell("true")),
      ),
      observer: () => verdictOf(name, "revise", FAULT),
    });
    const { json } = await p.run(...worker);
    // Claude Code has it in its very next call. Codex has it when it stops, in one more.
    const expected = name === "claude" ? [0, 0, 1] : [0, 0, 0, 1];
    assert.deepEqual(p.model.worker().map((request) => count(request, FAULT.title)), expected);
    assert.deepEqual([json.oversight.status, json.oversight.corrections], ["observed", 1]);
    const [{ raw }] = p.model.observers();
    assert.match(raw, /said: Looking\.\\n {2}ran \w+: exit 3/);
    assert.doesNotMatch(raw, /MARK-/);
  });

  Deno.test(`${name}: stop in a tool leaves no process, and the task can be followed`, async () => {
    await using p = agentsProject({
      profile: terminal(),
      worker: ({ raw }) =>
        raw.includes("Go on.")
          ? "Done."
          : shell("touch busy; setsid sleep 901 >/dev/null 2>&1 & sleep 902"),
      observer: approve,
    });
    const id = await p.start(...worker);
    await until(() => existsSync(p.repo.path("busy")));
    const { json } = await p.cli("delegate", "stop", id, "--json");
    assert.deepEqual([json.state, json.oversight.status], ["stopped", "cancelled"]);
    await until(() => processesOf(p.s).length === 0, "every process to end", 20_000);

    const followed = await p.cli("delegate", "follow", id, "Go on.", "--json");
    assert.equal(followed.json.oversight.status, "passed", followed.json.reason);
    assert.match(p.model.worker().at(-1).raw, /Do the task\./);
  });

  Deno.test(`${name}: a time-out is cancelled, and leaves no process`, async () => {
    await using p = agentsProject({ profile: terminal(), worker: never, observer: approve });
    const result = await p.run(...worker, "--timeout", "3");
    assertEnded(p, result, [4, "stopped", "cancelled"], /timed out/);
    assert.deepEqual([p.model.observers(), processesOf(p.s)], [[], []]);
  });

  Deno.test(`${name}: a provider's error is never a pass, and follow then tells the whole task`, async () => {
    let answer = { status: 429 };
    await using p = agentsProject({ profile: terminal(), worker: () => answer, observer: approve });
    assertEnded(p, await p.run(...worker), [3, "failed", "incomplete"], /429/);
    assert.deepEqual([p.model.observers(), processesOf(p.s)], [[], []]);

    answer = "Done.";
    assert.equal((await p.cli("delegate", "follow", p.taskIds()[0], "Again.")).code, 0);
    assert.match(p.model.worker().at(-1).raw, /Do the task\..*Again\./);
  });

  Deno.test(`${name}: a Worker's cd and a summary of its Session change nothing of what is verified`, async () => {
    const full = {
      ...shell("mkdir sub; cd sub; touch a"),
      usage: { prompt_tokens: 990_000, completion_tokens: 1 },
    };
    const answers = [GAME, full];
    await using p = agentsProject({ files: FAILING, worker: () => answers.shift() ?? "Done." });
    assertEnded(p, await p.run(...worker), [1, "completed", "blocked"], /./);
    assert.ok(p.model.requests.some(({ news }) => /summary/i.test(news)));
  });

  Deno.test(`${name}: with no login there is no task and no request`, async () => {
    await using p = agentsProject({});
    delete p.s.env.ANTHROPIC_API_KEY;
    delete p.s.env.SCRIPTED_MODEL_KEY;
    const { code, json } = await p.run(...worker);
    assert.deepEqual([code, json.code, p.taskIds(), p.model.requests], [
      3,
      "no_credentials",
      [],
      [],
    ]);
  });
}

Deno.test("the project file names Claude Code as the Worker and Codex as the Observer, with its model", async () => {
  await using p = agentsProject({
    profile: terminal(),
    files: {
      ".agents/overseers/config.yaml": "worker: claude\nobserver: codex\nmodel: careful-model\n",
    },
    worker: inOrder(shell("echo new > new.txt")),
    observer: ({ body }) => verdictOf(body.input ? "codex" : "claude", "approve"),
  });
  assert.equal((await p.run()).json.oversight.status, "passed");
  assert.ok(p.model.worker()[0].tools.includes("Bash"));
  assert.equal(p.model.observers()[0].model, "careful-model");

  const { json } = await p.run("--worker", "codex", "--observer", "claude");
  assert.equal(json.oversight.status, "passed");
  assert.match(p.model.observers()[1].model, /^claude/);
});
