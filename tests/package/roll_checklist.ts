// What roll requires of an installed agent, step by step.
import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import matter from "npm:gray-matter@4.0.3";
import { sha256 } from "../../lib/base/digest.ts";
import { parse } from "../../lib/base/user_files/yaml.ts";
import { connect } from "../support/mcp.ts";
import { scratch } from "../support/scratch.ts";
import { runExamples } from "../support/skill_examples.ts";
import { failure, filesUnder, tunerWorld } from "../support/tuner.ts";

/** The checks that roll makes of an input before it calls a tool. */
function preflight(schema, value, at) {
  const type = Array.isArray(value) ? "array" : Number.isInteger(value) ? "integer" : typeof value;
  if (schema.type) assert.equal(type, schema.type, at);
  if (schema.enum) assert.ok(schema.enum.includes(value), at);
  for (const key of schema.required ?? []) {
    assert.ok((value[key] ?? undefined) !== undefined, `${at}.${key}`);
  }
  if (schema.items) {
    assert.ok(value.length >= (schema.minItems ?? 0), at);
    for (const item of value) preflight(schema.items, item, `${at}[]`);
  }
  for (const [key, inner] of Object.entries(schema.properties ? value : {})) {
    if (schema.properties[key]) preflight(schema.properties[key], inner, `${at}.${key}`);
    else assert.notEqual(schema.additionalProperties, false, `${at}.${key}`);
  }
}

export async function rollChecklist(t, root, node) {
  const read = (name) => readFileSync(join(root, name), "utf8");
  const contents = () => filesUnder(root).map((path) => [path, statSync(path).mtimeMs]);
  const before = contents();
  const { name, rollAgent } = JSON.parse(read("package.json"));
  const { data: skill, content: body } = matter(read("SKILL.md"));
  const { required, optional, ...otherKeys } =
    parse(read(skill.metadata["roll-env-file"]), "env").attrs;
  const words = [node, ...rollAgent.start.args];
  const launch = (env) =>
    connect(words, { ...env, NODE_OPTIONS: "--disable-warning=ExperimentalWarning" }, root);
  /** As `roll run` calls: a new process, the list, the preflight, the call. */
  const runWith = (env) => async (tool, input) => {
    await using server = await launch(env);
    const { tools } = await server.client.listTools();
    preflight(tools.find((each) => each.name === tool).inputSchema, input, tool);
    return await server.call(tool, input).finally(() => assert.deepEqual(server.noise, []));
  };

  await t.step("roll can register it", () => {
    assert.doesNotMatch(name, /^reply-policy-tuner(-agent)?$/);
    assert.deepEqual([skill.name, Object.keys(skill.metadata), otherKeys], [
      "reply-policy-tuner-agent",
      ["roll-env-file"],
      {},
    ]);
    assert.ok(skill.description.length > 0 && body.length < 60_000);
    for (const [path] of body.matchAll(/references\/[\w./,-]+/g)) {
      assert.ok(existsSync(join(root, path)), path);
    }
    for (const entry of [...required, ...optional]) {
      for (const key of ["name", "purpose", "default", "example"]) {
        assert.equal(typeof (entry[key] ?? ""), "string");
      }
    }
    assert.deepEqual(rollAgent, {
      runtime: { ownership: "on-demand", transport: "stdio" },
      start: { command: "node", args: ["dist/index.js"] },
    });
  });

  await t.step("with nothing set it lists tools that roll can use", async () => {
    using s = scratch();
    await using server = await launch(s.env);
    const { tools, nextCursor } = await server.client.listTools();
    assert.deepEqual([tools.length, nextCursor], [13, undefined]);
    for (const tool of tools) {
      assert.equal(tool.inputSchema.type, "object");
      assert.doesNotMatch(JSON.stringify(tool.inputSchema), /"\$ref"|"default"|"null"/);
      assert.ok(body.includes(tool.name) && `${skill.name}__${tool.name}`.length <= 64);
    }
    const deadline = tools.find((tool) =>
      tool.name.includes("evaluate_policy")
    )._meta["roll/executionTimeoutMs"];
    assert.ok(Number.isInteger(deadline) && deadline > 120_000 && deadline <= 1_800_000);
  });

  await t.step(
    "diagnostics cover every declared variable, with nothing set or the service down",
    async () => {
      await using w = await tunerWorld({}, { REPLY_AUTHORITY_TIMEOUT_MS: " 900 " });
      await w.ras.close();
      for (const env of [w.s.env, { ...w.s.env, ...w.env }]) {
        const expected = [...required, ...optional].map(({ name }) => [
          name,
          env[name]
            ? { present: true, fingerprint: sha256(env[name]).slice(0, 8) }
            : { present: false },
        ]);
        assert.deepEqual(
          (await runWith(env)("diagnostic_status", {})).effectiveEnvSources,
          Object.fromEntries(expected),
        );
      }
    },
  );

  await t.step(
    "the documented workflow passes with a new process for each call, and in one",
    async () => {
      using first = scratch();
      using second = scratch();
      const local = { REPLY_AUTHORITY_URL: "local", REPLY_AUTHORITY_BEARER_TOKEN: "any" };
      await runExamples(root, runWith({ ...first.env, ...local }));
      await using server = await launch({ ...second.env, ...local });
      await runExamples(root, server.call);
    },
  );

  await t.step("a confirmation is one that roll's chat can take over", async () => {
    await using w = await tunerWorld();
    const call = runWith({ ...w.s.env, ...w.env });
    await call("submit_evaluate_policy_patch", JSON.parse(JSON.stringify(w.evaluation())));
    const { details } = await failure(call("update_policy", w.update()), "needs_confirmation");
    const { id, tool, expiresAt, summary, retryInput } = details.approvalRequest;
    assert.deepEqual([details.executionState, tool, retryInput], ["not_executed", "update_policy", {
      toolActionApproval: { id },
    }]);
    assert.ok(
      id.length <= 256 && summary.length <= 2000 && expiresAt.endsWith("Z") &&
        Date.parse(expiresAt) > Date.now(),
    );
    await call("update_policy", { ...w.update(), ...retryInput });
    assert.equal(w.ras.writes().length, 1);
  });

  await t.step("closing stdin ends it, even while the service hangs", async () => {
    await using w = await tunerWorld({}, { REPLY_AUTHORITY_TIMEOUT_MS: "86400000" });
    const child = w.s.spawn(words, { cwd: root, env: w.env, stdin: "piped" });
    const stdin = child.stdin.getWriter();
    w.ras.on("GET", () => stdin.close().then(() => "hang"));
    const params = { name: "get_policy", arguments: { tenantId: "tea" } };
    await stdin.write(
      new TextEncoder().encode(
        `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`,
      ),
    );
    assert.equal((await child.output()).code, 0);
  });

  await t.step(
    "nothing was written inside the package",
    () => assert.deepEqual(contents(), before),
  );
}
