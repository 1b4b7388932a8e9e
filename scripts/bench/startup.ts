// What roll's users feel: a new Node process for each call of the built MCP server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { embeddedAuthority } from "../../lib/app/authority.ts";
import type { Env } from "../../lib/base/env.ts";
import type { JsonObject } from "../../lib/base/json.ts";
import { type Figure, median } from "./figure.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const ROUNDS = 21;

interface Run {
  result: { content: [{ text: string }]; isError?: boolean };
  ms: number;
  peakKiB: number;
}

/** Starts a server, makes one request, and measures from the spawn to its answer. */
async function request(script: string, env: Env, method: string, params: JsonObject): Promise<Run> {
  const started = performance.now();
  const child = spawn("node", [script], { env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const send = (message: JsonObject) =>
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const hello = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "bench", version: "0" },
  };
  send({ id: 1, method: "initialize", params: hello });
  await lines.next();
  send({ method: "notifications/initialized" });
  send({ id: 2, method, params });
  const { result } = JSON.parse((await lines.next()).value ?? "");
  const ms = performance.now() - started;
  const peakKiB = Number(
    /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))?.[1],
  );
  child.stdin.end();
  await once(child, "exit");
  return { result, ms, peakKiB };
}

/** Read, validate, preview, build, evaluate, ask and save. */
async function sevenCalls(script: string, env: Env): Promise<void> {
  async function call(name: string, input: JsonObject) {
    const { result } = await request(script, env, "tools/call", { name, arguments: input });
    return JSON.parse(result.content[0].text);
  }
  const { policyVersion: basePolicyVersion } = await call("get_policy", { tenantId: "demo" });
  const patch = { persona: { tone: "热情" } };
  const change = {
    tenantId: "demo",
    basePolicyVersion,
    patch,
    recruiterUsername: "demo-recruiter",
    reason: "测试",
  };
  await call("validate_patch", change);
  await call("preview_policy_effect", change);
  const cases = ["primary", "regression"].map((role) => ({
    caseId: role,
    role,
    candidateMessage: "你好",
  }));
  await call(
    "submit_evaluate_policy_patch",
    await call("build_evaluate_cases", { ...change, cases }),
  );
  const { details } = await call("update_policy", change);
  const saved = await call("update_policy", { ...change, ...details.approvalRequest.retryInput });
  if (!saved.policyVersion) throw new Error(`the flow did not save: ${saved.message}`);
}

export async function measure(): Promise<Figure[]> {
  const folder = Deno.makeTempDirSync({ prefix: "countersign-bench-" });
  const [ours, bare] = [join(ROOT, "dist", "index.js"), join(folder, "bare.mjs")];
  execFileSync(Deno.execPath(), ["task", "-q", "build"], { cwd: ROOT });
  execFileSync("npm", [
    "install",
    "--prefix",
    folder,
    "@modelcontextprotocol/sdk@^1.32.3",
    "zod@4",
  ]);
  cpSync(fileURLToPath(new URL("./bare_server.mjs", import.meta.url)), bare);

  let requests = 0;
  const authority = embeddedAuthority({ env: { HOME: folder } });
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (incoming) => {
    requests++;
    const { url, method, headers } = incoming;
    const body = method === "GET" ? undefined : await incoming.text();
    return await authority(new Request(url, { method, headers, body }));
  });
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    REPLY_AUTHORITY_URL: `http://127.0.0.1:${server.addr.port}`,
    REPLY_AUTHORITY_BEARER_TOKEN: "bench",
  };
  try {
    await sevenCalls(ours, env);
    const flow = requests;
    const listed = JSON.stringify((await request(ours, env, "tools/list", {})).result);
    const runs = new Map<string, Run[]>([[ours, []], [bare, []]]);
    for (let round = 0; round <= ROUNDS; round++) {
      for (const script of round % 2 ? [ours, bare] : [bare, ours]) {
        const run = await request(script, env, "tools/call", {
          name: "get_policy",
          arguments: { tenantId: "demo" },
        });
        if (!run.result.content[0].text.includes("policyVersion")) {
          throw new Error(`${script} read no policy`);
        }
        // The first round only warms the file cache.
        if (round > 0) runs.get(script)!.push(run);
      }
    }
    const node = execFileSync("node", ["--version"], { encoding: "utf8" }).trim();
    const ratio = (name: string, limit: number, unit: string, of: (run: Run) => number): Figure => {
      const [mine, theirs] = [ours, bare].map((script) => median(runs.get(script)!.map(of))) as [
        number,
        number,
      ];
      const detail = `${Math.round(mine)} against ${Math.round(theirs)} ${unit}, Node ${node}`;
      return { name, value: mine / theirs, limit, detail };
    };
    return [
      ratio(
        "spawn to the first get_policy result, against a bare SDK server",
        0.6,
        "ms",
        (run) => run.ms,
      ),
      ratio(
        "peak memory at that result, against the same",
        0.95,
        "MiB",
        (run) => run.peakKiB / 1024,
      ),
      {
        name: "size of tools/list",
        value: new TextEncoder().encode(listed).length,
        limit: 14_419,
        detail: "bytes",
      },
      { name: "requests in the seven-call flow", value: flow, limit: 7, detail: "requests" },
    ];
  } finally {
    await server.shutdown();
    Deno.removeSync(folder, { recursive: true });
  }
}
