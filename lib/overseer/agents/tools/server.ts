// Lends a review's tools to another program, as an MCP server that only it can use.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Env } from "../../../base/env.ts";
import { randomHex } from "../../../base/ids.ts";
import { isObject, type JsonObject, objectOf, parseJson } from "../../../base/json.ts";
import { VERSION } from "../../../base/version.ts";
import type { Toolbox, ToolResult } from "./toolbox.ts";

/** The server's name, which agents put before each tool's. */
export const SERVER_NAME = "review";
/** The variable that holds its token. Other users of a machine can read arguments, but not this. */
export const TOKEN_VARIABLE = "COUNTERSIGN_TOOLS_TOKEN";

const REVISION = "2025-06-18";

/** A running server. */
export interface ToolServer {
  url: string;
  /** The environment in which a program can reach it. */
  env: Env;
}

type Tools = Pick<Toolbox, "specs"> & { call(name: string, args: JsonObject): Promise<ToolResult> };

async function outcomeOf({ method, params }: JsonObject, tools: Tools): Promise<object> {
  if (method === "initialize") {
    const serverInfo = { name: "countersign", version: VERSION };
    return { result: { protocolVersion: REVISION, capabilities: { tools: {} }, serverInfo } };
  }
  if (method === "ping") return { result: {} };
  if (method === "tools/list") {
    const listed = tools.specs.map(({ name, description, parameters }) => ({
      name,
      description,
      inputSchema: parameters,
      // Without this, Codex asks for an approval that nobody is there to give.
      annotations: { readOnlyHint: true },
    }));
    return { result: { tools: listed } };
  }
  if (method === "tools/call" && isObject(params)) {
    const args = objectOf(params.arguments);
    const { text, isError } = await tools.call(String(params.name), args);
    return { result: { content: [{ type: "text", text }], isError } };
  }
  return { error: { code: -32601, message: "Method not found" } };
}

async function answer(
  request: IncomingMessage,
  response: ServerResponse,
  tools: Tools,
): Promise<unknown> {
  if (request.method !== "POST") return response.writeHead(405).end();
  const message = parseJson(await text(request));
  if (!isObject(message)) return response.writeHead(400).end();
  if (message.id === undefined) return response.writeHead(202).end();
  const body = JSON.stringify({
    jsonrpc: "2.0",
    id: message.id,
    ...await outcomeOf(message, tools),
  });
  return response.writeHead(200, { "content-type": "application/json" }).end(body);
}

/** Serves `tools` on loopback for as long as `use` runs. */
export async function withToolServer<Result>(
  tools: Tools,
  env: Env,
  use: (server: ToolServer) => Promise<Result>,
): Promise<Result> {
  const token = randomHex(24);
  const server = createServer((request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) response.writeHead(403).end();
    else answer(request, response, tools).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  // A proxy could not reach this server, and must not see what it sends.
  const direct = [env.no_proxy ?? env.NO_PROXY, "127.0.0.1"].filter(Boolean).join(",");
  try {
    return await use({
      url: `http://127.0.0.1:${port}/mcp`,
      env: { ...env, [TOKEN_VARIABLE]: token, NO_PROXY: direct, no_proxy: direct },
    });
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
