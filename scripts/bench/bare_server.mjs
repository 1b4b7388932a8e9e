// The start-up baseline: the least that a server on the MCP SDK can be, unbundled, with one tool.
import process from "node:process";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const { REPLY_AUTHORITY_URL: url, REPLY_AUTHORITY_BEARER_TOKEN: token } = process.env;
const server = new McpServer({ name: "bare", version: "0" });
server.registerTool(
  "get_policy",
  { inputSchema: { tenantId: z.string() } },
  async ({ tenantId }) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(`${url}/tenants/${tenantId}/reply-policy`, { headers });
    return { content: [{ type: "text", text: await response.text() }] };
  },
);
await server.connect(new StdioServerTransport());
