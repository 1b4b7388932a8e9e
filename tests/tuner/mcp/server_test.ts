import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "../../../lib/base/user_files/yaml.ts";
import { connect } from "../../support/mcp.ts";
import { denoRun, ROOT, scratch } from "../../support/scratch.ts";
import { runExamples } from "../../support/skill_examples.ts";
import { failure, tunerWorld } from "../../support/tuner.ts";

const SERVER = denoRun("mcp.ts");

Deno.test("the tools are listed with nothing configured, each argument described, in fewer than 14,420 bytes", async (t) => {
  using s = scratch();
  await using server = await connect(SERVER, s.env);
  const listing = await server.client.listTools();
  assert.ok(new TextEncoder().encode(JSON.stringify(listing)).length < 14_420);
  const undescribed = ({ properties = {}, items }) => [
    ...Object.entries(properties).flatMap(([name, each]) =>
      each.description ? undescribed(each) : [name]
    ),
    ...items ? undescribed(items) : [],
  ];
  assert.deepEqual(listing.tools.flatMap(({ inputSchema }) => undescribed(inputSchema)), []);
  await t.assertSnapshot(JSON.stringify(listing, null, 1));
  await failure(server.call("get_polcy", {}), "unknown_tool");
});

Deno.test("every documented example runs, covers every tool, and prints nothing but JSON-RPC", async () => {
  using s = scratch();
  await using server = await connect([...denoRun("cli.ts"), "mcp"], {
    ...s.env,
    REPLY_AUTHORITY_URL: "local",
  });
  const answers = await runExamples(ROOT, server.call);
  const skill = readFileSync(join(ROOT, "SKILL.md"), "utf8");
  for (const { name } of (await server.client.listTools()).tools) {
    assert.ok(answers[name] && skill.includes(name), name);
  }
  assert.equal(answers.update_policy.policy.persona.tone, "热情亲切");
  assert.deepEqual(server.noise, []);

  const { required, optional } =
    parse(readFileSync(join(ROOT, "references/env.yaml"), "utf8"), "env.yaml").attrs;
  assert.deepEqual(
    [...required, ...optional].map(({ name }) => name),
    Object.keys(answers.diagnostic_status.effectiveEnvSources),
  );
});

Deno.test("a declared deadline covers a tool's worst case", async () => {
  using s = scratch();
  await using server = await connect(SERVER, {
    ...s.env,
    REPLY_AUTHORITY_TIMEOUT_MS: "70000",
    REPLY_AUTHORITY_EVALUATE_TIMEOUT_MS: "100000",
    REPLY_POLICY_TUNER_POLICY_JSON: '{"replaySavedCases":true}',
  });
  const { tools } = await server.client.listTools();
  const deadline = (name) =>
    tools.find((tool) => tool.name === name)._meta["roll/executionTimeoutMs"];
  assert.deepEqual(
    ["get_policy", "preview_policy_effect", "submit_evaluate_policy_patch"].map(deadline),
    [80_000, 150_000, 473_000],
  );
});

Deno.test("a bad policy JSON stops the server at once, naming the variable", async () => {
  using s = scratch();
  const { code, stdout, stderr } = await s.run(SERVER, {
    env: { REPLY_POLICY_TUNER_POLICY_JSON: "{" },
  });
  assert.deepEqual([code, stdout, /REPLY_POLICY_TUNER_POLICY_JSON/.test(stderr)], [3, "", true]);
});

Deno.test("an evaluation that the client cancels leaves the gate shut", async () => {
  await using w = await tunerWorld();
  await w.evaluate();
  await using server = await connect(SERVER, { ...w.s.env, ...w.env });
  const cancel = new AbortController();
  w.ras.on("evaluate", () => (cancel.abort(), "hang"));
  const request = { name: "submit_evaluate_policy_patch", arguments: w.evaluation() };
  await assert.rejects(server.client.callTool(request, undefined, { signal: cancel.signal }));
  await w.shut("missing_evaluate");
});
