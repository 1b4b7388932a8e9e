// The tuner's tools on the MCP SDK.
import { isObject, type JsonObject } from "../../base/json.ts";
import { clip } from "../../base/text/escape.ts";
import { VERSION } from "../../base/version.ts";
import type { TunerContext } from "../policy/context.ts";
import { callTool, toolNamed } from "../tools/mod.ts";
import { listTools } from "./listing.ts";
import { CLIENT_INFO_META_KEY, Server, type ServerContext, serveStdio } from "./sdk.ts";
import { LineTransport, type Stdio } from "./transport.ts";

const SERVER_INFO = { name: "reply-policy-tuner-agent", version: VERSION };

function textResult(value: unknown): { content: { type: "text"; text: string }[] } {
  return { content: [{ type: "text", text: JSON.stringify(value) }] };
}

/** Tells the client of each step, if it asked for that by sending a token. */
function progressFor({ mcpReq }: ServerContext): (message: string) => void {
  const progressToken = mcpReq._meta?.progressToken;
  let steps = 0;
  return (message) => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++steps, message };
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** The name that a client gives itself: in each request or, in older revisions, in the handshake. */
function clientNameOf(server: Server, { mcpReq }: ServerContext): string | undefined {
  const inRequest = (mcpReq.envelope as JsonObject | undefined)?.[CLIENT_INFO_META_KEY];
  const client = inRequest ?? server.getClientVersion();
  return isObject(client) && typeof client.name === "string" ? clip(client.name, 100) : undefined;
}

/** The low-level server, because the tools check their own input and word their own errors. */
function serverFor(context: TunerContext): Server {
  const server = new Server(SERVER_INFO, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", async () => ({ tools: await listTools(context) }));
  server.setRequestHandler("tools/call", async ({ params }, request) => {
    const { signal } = request.mcpReq;
    const options = {
      signal,
      progress: progressFor(request),
      caller: clientNameOf(server, request),
    };
    try {
      const tool = toolNamed(params.name, context);
      return textResult((await callTool(context, tool, params.arguments, options)).output);
    } catch (error) {
      return { ...textResult(error), isError: true };
    }
  });
  return server;
}

/** Serves the tuner on stdio until stdin ends. A write that was sent is still recorded after that. */
export async function serveTools(context: TunerContext, stdio: Stdio): Promise<void> {
  const transport = new LineTransport(stdio);
  serveStdio(() => serverFor(context), { transport });
  await transport.read();
}
