// The one place that names the MCP SDK.
import type { Readable, Writable } from "node:stream";
import { StdioServerTransport } from "npm:@modelcontextprotocol/sdk@^1.32.3/server/stdio.js";
// @ts-types="npm:@modelcontextprotocol/sdk@^1.32.3/shared/protocol"
import { Protocol } from "npm:@modelcontextprotocol/sdk@^1.32.3/shared/protocol.js";
// @ts-types="npm:@modelcontextprotocol/sdk@^1.32.3/types"
import * as mcp from "npm:@modelcontextprotocol/sdk@^1.32.3/types.js";
import { VERSION } from "../../core/version.ts";
import * as z from "../../core/zod.ts";
import type { TunerContext } from "../context.ts";
import { callTool, toolNamed } from "../tools/mod.ts";
import { listTools } from "./listing.ts";

/** How long calls may still finish once the client has gone. roll waits 2 s before SIGTERM. */
const PARTING_MS = 1000;

/**
 * The SDK's protocol without its `Server`, which loads a JSON Schema compiler at every start for a
 * feature that is not used here. This server only answers, so there is no capability to check.
 */
class ToolServer extends Protocol<mcp.ServerRequest, mcp.ServerNotification, mcp.Result> {
  protected assertCapabilityForMethod(): void {}
  protected assertNotificationCapability(): void {}
  protected assertRequestHandlerCapability(): void {}
  protected assertTaskCapability(): void {}
  protected assertTaskHandlerCapability(): void {}
}

/** Where the server reads requests and writes answers. */
export interface Stdio {
  stdin: Readable;
  stdout: Writable;
}

/** Serves the tuner on stdio until stdin ends. */
export async function serveTools(context: TunerContext, host: Stdio): Promise<void> {
  // Compiling a parser for each schema never pays back in a process that makes one call.
  z.config({ jitless: true });
  const server = new ToolServer();
  server.setRequestHandler(mcp.InitializeRequestSchema, ({ params: { protocolVersion } }) => ({
    protocolVersion: mcp.SUPPORTED_PROTOCOL_VERSIONS.includes(protocolVersion)
      ? protocolVersion
      : mcp.LATEST_PROTOCOL_VERSION,
    capabilities: { tools: {} },
    serverInfo: { name: "reply-policy-tuner-agent", version: VERSION },
  }));
  server.setRequestHandler(
    mcp.ListToolsRequestSchema,
    async () => ({ tools: await listTools(context) }),
  );
  server.setRequestHandler(mcp.CallToolRequestSchema, async ({ params }, { signal }) => {
    const content = (value: unknown) => [{ type: "text" as const, text: JSON.stringify(value) }];
    try {
      const tool = toolNamed(params.name, context);
      return {
        content: content((await callTool(context, tool, params.arguments, { signal })).output),
      };
    } catch (error) {
      return { content: content(error), isError: true };
    }
  });
  const ended = new Promise((resolve) => host.stdin.once("end", resolve).once("close", resolve));
  await server.connect(new StdioServerTransport(host.stdin, host.stdout));
  await ended;
  // Closing cancels every call but a write that was sent, whose answer is still recorded.
  setTimeout(() => server.close(), PARTING_MS).unref();
}
