// The one place that names the MCP SDK.
// @ts-types="npm:@modelcontextprotocol/sdk@^1.32.3/server"
import { Server } from "npm:@modelcontextprotocol/sdk@^1.32.3/server/index.js";
import { StdioServerTransport } from "npm:@modelcontextprotocol/sdk@^1.32.3/server/stdio.js";
// @ts-types="npm:@modelcontextprotocol/sdk@^1.32.3/types"
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
} from "npm:@modelcontextprotocol/sdk@^1.32.3/types.js";
import { tunerContext } from "../app/tuner_context.ts";
import type { Host } from "../cli/host.ts";
import { messageOf } from "../core/errors.ts";
import { printable } from "../core/escape.ts";
import { VERSION } from "../core/version.ts";
import type { TunerContext } from "../tuner/context.ts";
import { callTool, toolNamed } from "../tuner/tools/mod.ts";
import { listTools } from "./listing.ts";

/** How long calls may still finish once the client has gone. roll waits 2 s before SIGTERM. */
const PARTING_MS = 1000;

/** Serves the tuner on stdio until stdin ends. Returns the exit code. */
export async function serve(host: Host): Promise<number> {
  let context: TunerContext;
  try {
    context = tunerContext({ env: host.env }, () => host.self);
  } catch (error) {
    host.stderr.write(`${printable(messageOf(error))}\n`);
    return 3;
  }
  const server = new Server(
    { name: "reply-policy-tuner-agent", version: VERSION },
    { capabilities: { tools: {} } },
  );
  server.setRequestHandler(
    ListToolsRequestSchema,
    async () => ({ tools: await listTools(context) }),
  );
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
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
  return 0;
}
