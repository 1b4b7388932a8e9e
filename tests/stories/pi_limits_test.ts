// What the real Pi does at a model's limits, and what it spends and loads.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertEnded, inOrder, project, terminal, write } from "../support/oversight.ts";
import { call, report } from "../support/scripted_model.ts";

const INCOMPLETE = [3, "completed", "incomplete"];
const words = (count, word) =>
  Array.from({ length: count }, (_, at) => `${word} number ${at}\n`).join("");
/** An answer whose server counts the prompt as a real one would. */
const counted = (request, answer) => ({
  ...answer,
  usage: { prompt_tokens: Math.ceil(request.raw.length / 4), completion_tokens: 5 },
});

function editModels(p, edit) {
  const path = "home/.pi/agent/models.json";
  p.s.write({ [path]: edit(readFileSync(p.s.path(path), "utf8")) });
}

Deno.test("an Observer that nears its window keeps the diff, which Pi would summarise away", async () => {
  await using p = project({
    profile: terminal(),
    roles: { judge: { run_with_model: "scripted/observer" } },
    files: { "big.txt": words(1900, "filler line") },
    worker: inOrder(write("new.txt", "THE-CHANGE\n")),
    observer: (request) =>
      counted(
        request,
        p.model.observers().length <= 5 ? call("read", { path: "big.txt" }) : report("approve"),
      ),
  });
  editModels(p, (text) => text.replace(/("observer".*?)1000000/, "$170000"));
  const { json } = await p.run();
  assert.equal(json.oversight.status, "passed");
  assert.match(p.model.observers().at(-1).prompts[0], /\+THE-CHANGE/);
  assert.equal(p.model.requests.length, 2 + 6);
});

Deno.test("an approval from a server that read only part of the prompt is no verdict", async () => {
  await using p = project({
    profile: terminal(),
    worker: inOrder(write("new.txt", words(5000, "new"))),
    observer: () => ({
      ...report("approve"),
      usage: { prompt_tokens: 4096, completion_tokens: 5 },
    }),
  });
  assertEnded(p, await p.run(), INCOMPLETE, /read only 4096 tokens/);
});

Deno.test("a report in an answer that was cut at the output limit is no verdict", async () => {
  await using p = project({
    profile: terminal(),
    roles: { judge: { max_tool_calls: 1 } },
    observer: () => ({ ...report("approve"), finish: "length" }),
  });
  assertEnded(p, await p.run(), INCOMPLETE, /cut off|max_tool_calls/);
});

Deno.test("findings that come as a JSON string are read in one call", async () => {
  const findings = JSON.stringify([{ title: "No test", detail: "Add one.", line: null }]);
  await using p = project({
    profile: terminal(),
    observer: () => call("report_review", { verdict: "Block", summary: "No.", findings }),
  });
  assertEnded(p, await p.run(), [1, "completed", "blocked"], /judge said block/);
  assert.equal(p.model.observers().length, 1);
});

Deno.test("max_tool_calls holds when the server gives every call the same id", async () => {
  await using p = project({
    profile: terminal(),
    roles: { judge: { max_tool_calls: 2 } },
    observer: ({ turn }) =>
      turn === 3 ? report("approve") : { ...call("ls", {}), callId: "call_0" },
  });
  await p.run();
  const { results } = p.model.observers().at(-1);
  assert.deepEqual(results.map((text) => /README/.test(text)), [true, true, false]);
});

Deno.test("a Worker whose answer is cut goes on, and fails if every answer is", async () => {
  const cut = {
    text: "I will now",
    finish: "length",
    usage: { prompt_tokens: 10, completion_tokens: 8000 },
  };
  await using once = project({ worker: inOrder(cut, write("a.txt", "a\n"), "Finished.") });
  const { code, json } = await once.run();
  assert.deepEqual([code, json.worker.message], [0, "Finished."]);

  await using always = project({ worker: () => cut });
  const failed = await always.run();
  assert.deepEqual([failed.code, failed.json.state], [3, "failed"]);
  assert.match(failed.json.reason, /output limit/);
  assert.equal(always.model.requests.length, 3);
});

Deno.test("what a tool spends on a model of its own is in the Worker's cost", async () => {
  await using p = project({ worker: inOrder(call("ask", {})) });
  p.s.write({
    "home/.pi/agent/extensions/ask.js": `const spent = (total) => ({
        input: 1, output: 1, cacheRead: 0, cacheWrite: 0, totalTokens: 2,
        cost: { input: total, output: 0, cacheRead: 0, cacheWrite: 0, total },
      });
      export default (pi) => pi.registerTool({
        name: "ask", label: "Ask", description: "Asks.", parameters: { type: "object", properties: {} },
        execute() {
          pi.appendUsage({ kind: "subagent", provider: "p", model: "m", usage: spent(2) });
          return { content: [{ type: "text", text: "Yes." }], details: {}, usage: spent(0.5) };
        },
      });`,
  });
  assert.equal((await p.run()).json.worker.cost_usd, 2.52);
});

Deno.test("a model with no price is not shown as free, and its tokens use up the budget", async () => {
  await using p = project({
    profile: { ...terminal(), max_cost_usd: 0.002 },
    observer: () => call("ls", {}),
  });
  editModels(p, (text) => text.replaceAll(":10,", ":0,"));
  const result = await p.run();
  assertEnded(p, result, INCOMPLETE, /price is unknown/);
  assert.equal(result.json.worker.unpriced_tokens, 1000);
});

Deno.test("--worktree says that a trusted .pi/ is not loaded, and grants no trust", async () => {
  await using p = project({ files: { ".pi/APPEND_SYSTEM.md": "PROJECT-PROMPT\n" } });
  p.repo.write({ ".pi/settings.json": "{}" });
  const trust = (folder) =>
    p.s.write({ "home/.pi/agent/trust.json": JSON.stringify({ [folder]: true }) });
  trust(p.repo.dir);
  const { json } = await p.run("--worktree");
  assert.match(json.warnings[0], /runs without \.pi\/settings\.json$/);
  assert.match(json.warnings[1], /does not trust the new worktree/);
  assert.doesNotMatch(p.model.requests[0].system, /PROJECT-PROMPT/);

  trust(json.cwd);
  const followed = await p.cli("delegate", "follow", json.task_id, "Again.", "--json");
  assert.equal(followed.json.warnings.length, 1);
  assert.match(p.model.requests[1].raw, /PROJECT-PROMPT/);
});
