import assert from "node:assert/strict";
import { PassThrough } from "node:stream";
import { Client } from "npm:@modelcontextprotocol/client@^2.6.0";
import { StdioClientTransport } from "npm:@modelcontextprotocol/client@^2.6.0/stdio";
import { tunerContext } from "../../../lib/app/tuner_context.ts";
import { linesOf } from "../../../lib/base/streams.ts";
import { serveTools } from "../../../lib/tuner/mcp/server.ts";
import { connect } from "../../support/mcp.ts";
import { denoRun } from "../../support/scratch.ts";
import { tunerWorld } from "../../support/tuner.ts";

const REVISION = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
const EVALUATE = "submit_evaluate_policy_patch";

/** A server in this process, spoken to line by line. */
function wire(env = {}) {
  const stdin = new PassThrough();
  const stdout = new PassThrough();
  serveTools(tunerContext({ env }), { stdin, stdout });
  const lines = linesOf(stdout);
  const next = async () => JSON.parse((await lines.next()).value);
  function say(line) {
    stdin.write(`${line}\n`);
    return next();
  }
  const request = (method, params) =>
    say(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  return { say, request, next };
}

const CLIENTS = [
  ["pinned to 2026-07-28", { mode: { pin: "2026-07-28" } }, "2026-07-28"],
  ["left to choose", { mode: "auto" }, "2026-07-28"],
  ["with a handshake", { mode: "legacy" }, "2025-11-25"],
];
for (const [name, versionNegotiation, revision] of CLIENTS) {
  Deno.test(`the SDK's second client, ${name}, lists, evaluates and sees progress`, async () => {
    await using w = await tunerWorld();
    const [command, ...args] = denoRun("mcp.ts");
    const client = new Client({ name: "tests", version: "0" }, { versionNegotiation });
    await client.connect(
      new StdioClientTransport({ command, args, env: { ...w.s.env, ...w.env } }),
    );
    try {
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      assert.equal(client.getServerVersion().name, "reply-policy-tuner-agent");
      assert.equal((await client.listTools()).tools.length, 13);
      const seen = Promise.withResolvers();
      w.ras.on("evaluate", () => seen.promise);
      const request = { name: EVALUATE, arguments: w.evaluation() };
      const { content } = await client.callTool(request, { onprogress: () => seen.resolve() });
      assert.equal(JSON.parse(content[0].text).orchestration.action, "ready_to_publish");
      assert.equal((await client.callTool({ name: "get_policy" })).isError, true);
    } finally {
      await client.close();
    }
  });
}

Deno.test("the SDK's first client hears from a slow evaluation until it ends", async () => {
  await using w = await tunerWorld();
  await using server = await connect(denoRun("mcp.ts"), { ...w.s.env, ...w.env });
  const heard = [];
  const heardTwice = Promise.withResolvers();
  w.ras.on("evaluate", () => heardTwice.promise);
  function onprogress(step) {
    if (heard.push(step) === 2) heardTwice.resolve();
  }
  const request = { name: EVALUATE, arguments: w.evaluation() };
  const { isError } = await server.client.callTool(request, undefined, { onprogress });
  assert.equal(isError, undefined);
  assert.deepEqual(heard.slice(0, 2).map(({ progress }) => progress), [1, 2]);
  assert.match(heard[1].message, /5/);
});

Deno.test("each older revision is agreed to, and an unknown one gets the newest", async () => {
  const { request } = wire();
  const client = { capabilities: {}, clientInfo: { name: "tests", version: "0" } };
  const agreed = async (protocolVersion) =>
    (await request("initialize", { protocolVersion, ...client })).result.protocolVersion;
  for (const revision of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]) {
    assert.equal(await agreed(revision), revision);
  }
  assert.equal(await agreed("2026-07-28"), "2025-11-25");
  assert.deepEqual(Object.keys((await request("tools/list")).result), ["tools"]);
});

Deno.test("a request that names an unknown revision is told which there are", async () => {
  const { request } = wire();
  const { error } = await request("tools/list", {
    _meta: { [REVISION]: "2099-01-01", [CAPABILITIES]: {} },
  });
  assert.equal(error.code, -32022);
  assert.deepEqual(error.data, { supported: ["2026-07-28"], requested: "2099-01-01" });
  const partial = await request("tools/list", { _meta: { [REVISION]: "2026-07-28" } });
  assert.match(partial.error.message, /clientCapabilities/);
});

Deno.test("a faulty line gets an error that names the cause, and the server goes on", async () => {
  const { say, request } = wire();
  const huge = JSON.stringify({ id: 99, text: "x".repeat(11_000_000) });
  const cases = [
    ["{not json", null, -32700, /not JSON/],
    ["[]", null, -32600, /one object/],
    ['{"id":2,"method":"ping"}', 2, -32600, /"jsonrpc"/],
    ['{"jsonrpc":"2.0","id":3}', 3, -32600, /"method"/],
    ['{"jsonrpc":"2.0","id":{},"method":"ping"}', null, -32600, /"id"/],
    ['{"jsonrpc":"2.0","id":4,"method":"ping","params":7}', 4, -32602, /"params"/],
    ['{"jsonrpc":"2.0","id":5,"method":"tools/call","params":{}}', 5, -32602, /"name"/],
    ['{"jsonrpc":"2.0","id":6,"method":"toString"}', 6, -32601, /Method not found/],
    [`{"jsonrpc":"2.0","id":7,"method":"ping","params":${huge}}`, 7, -32600, /10 MiB/],
    [`{"method":"ping","params":${huge},"jsonrpc":"2.0","id":"8"}`, "8", -32600, /10 MiB/],
    ["x".repeat(11_000_000), null, -32600, /10 MiB/],
  ];
  for (const [line, id, code, cause] of cases) {
    const answer = await say(line);
    assert.deepEqual([answer.id, answer.error.code], [id, code], line.slice(0, 60));
    assert.match(answer.error.message, cause);
    assert.deepEqual((await request("ping")).result, {});
  }
});

Deno.test("blank lines, answers and notifications get no answer; CRLF and a BOM do no harm", async () => {
  const quiet = ["", '{"jsonrpc":"2.0","id":1,"result":{}}', '{"jsonrpc":"2.0","method":"news"}'];
  const ping = '\ufeff{"jsonrpc":"2.0","id":0,"method":"ping"}\r';
  assert.deepEqual(await wire().say([...quiet, ping].join("\n")), {
    jsonrpc: "2.0",
    id: 0,
    result: {},
  });
});

Deno.test("null for the arguments counts as none, and the missing ones are named", async () => {
  const { request } = wire({ REPLY_POLICY_TUNER_LOCALE: "en" });
  const { result } = await request("tools/call", { name: "get_policy", arguments: null });
  const { code, details } = JSON.parse(result.content[0].text);
  assert.deepEqual([result.isError, code], [true, "invalid_input"]);
  assert.deepEqual(details.issues.map(({ path }) => path), ["tenantId"]);
});
