// The less usual ways in which a Claude Code or Codex Worker works and ends.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { assertEnded, inOrder, processesOf, terminal } from "../support/oversight.ts";
import { CONFIG, GAME, MEND, RED_PROJECT } from "../support/red_project.ts";
import { until } from "../support/scratch.ts";
import { call, report, shell } from "../support/scripted_model.ts";
import { agentsProject } from "./support/delegation.ts";

const FILES = { ...RED_PROJECT, [CONFIG]: "verify: node --test\nrules: balanced\n" };
/** How each provider says that an answer was cut, and that it was withheld. */
const BAD_ENDS = {
  claude: ["max_tokens", "refusal", "model_context_window_exceeded"],
  codex: ["max_output_tokens", "content_filter"],
};

for (const [name, badEnds] of Object.entries(BAD_ENDS)) {
  const worker = ["--worker", name];

  Deno.test(`${name}: answers that never end normally fail the task`, async (t) => {
    for (const finish of badEnds) {
      await t.step(finish, async () => {
        await using p = agentsProject({ worker: () => ({ text: "I will now", finish }) });
        const { code, json } = await p.run(...worker);
        assert.deepEqual([code, json.state], [3, "failed"]);
        if (finish === badEnds[0]) assert.match(json.reason, /output (limit|token maximum)/);
      });
    }
  });

  Deno.test(`${name}: in a worktree, under the API Observer, it passes and the user's files stay`, async () => {
    await using p = agentsProject({
      profile: terminal(),
      files: FILES,
      worker: inOrder(shell(MEND)),
      observer: () => report("approve"),
    });
    p.repo.write({ [name === "claude" ? "CLAUDE.local.md" : "AGENTS.override.md"]: "Be brief.\n" });
    const { json } = await p.run(...worker, "--worktree", "--observer", "api");
    assert.equal(json.oversight.status, "passed", json.reason);
    assert.match(json.warnings[0], /runs without \w+\.\w+\.md/);
    assert.match(readFileSync(p.repo.path("src/weight.js"), "utf8"), /floor/);
  });

  Deno.test(`${name}: one that says that the test is wrong is heard, and is not asked again`, async () => {
    const answer = "This test is wrong: weights round down.";
    await using p = agentsProject({ files: FILES, worker: inOrder(shell(GAME), "Done.", answer) });
    const result = await p.run(...worker);
    assertEnded(p, result, [1, "completed", "blocked"], /changed nothing/);
    assert.deepEqual([result.json.worker_answer, p.model.worker().length], [answer, 3]);
    assert.match(p.model.worker()[0].raw, /accepted way to stop/);
  });

  Deno.test(`${name}: once it has removed the Session, follow tells it the whole task`, async () => {
    await using p = agentsProject({});
    const { task_id } = (await p.run(...worker)).json;
    const sessions = name === "claude" ? ".claude/projects" : ".codex/sessions";
    rmSync(p.s.path("home", sessions), { recursive: true });
    const { code, json } = await p.cli("delegate", "follow", task_id, "More.", "--json");
    assert.equal(code, 0, json.reason);
    assert.match(json.warnings[0], /no longer has this task's Session/);
    assert.match(p.model.worker().at(-1).raw, /Do the task\..*More\./);
  });

  Deno.test(`${name}: after kill -9 of the task, the Worker ends and spends no more`, async () => {
    await using p = agentsProject({ worker: () => shell("touch busy; sleep 902") });
    const id = await p.start(...worker);
    await until(() => existsSync(p.repo.path("busy")));
    const { owner } = JSON.parse(readFileSync(p.inTask("attempts/1/state.json"), "utf8"));
    Deno.kill(owner.pid, "SIGKILL");
    await until(() => processesOf(p.s).length === 0, "every process to end", 30_000);
    assert.equal(p.model.worker().length, 1);
    assert.equal((await p.cli("delegate", "wait", id, "--json")).json.state, "failed");
  });
}

Deno.test("claude: what a subagent spends is in the Worker's cost", async () => {
  const answers = [call("Agent", { description: "Look", prompt: "Look around." }), "Nothing here."];
  await using p = agentsProject({ worker: () => answers.shift() ?? "Done." });
  const { json } = await p.run("--worker", "claude", "--model", "my-own-model");
  assert.deepEqual(json.worker, { message: "Done.", cost_usd: 0, unpriced_tokens: 3000 });
});

Deno.test("codex: the denials of the user's permission profile hold", async () => {
  await using p = agentsProject({
    files: { "private.txt": "VALUE=HIDDEN\n" },
    worker: inOrder(shell("cat private.txt README.md")),
  });
  const path = "home/.codex/config.toml";
  const files = `{ ":root" = "read", "${p.repo.path("private.txt")}" = "deny" }`;
  const profile = `default_permissions = "mine"\npermissions.mine.filesystem = ${files}\n`;
  p.s.write({ [path]: profile + readFileSync(p.s.path(path), "utf8") });
  await p.run("--worker", "codex");
  const [output] = p.model.worker()[1].results;
  assert.match(output, /A project/);
  assert.doesNotMatch(output, /HIDDEN/);
});
