// The one place that names the MCP SDK.
import "./jitless.ts";

export {
  CLIENT_INFO_META_KEY,
  type JSONRPCMessage,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  specTypeSchemas,
  type Tool as ListedTool,
  type Transport,
} from "npm:@modelcontextprotocol/server@^2.6.0";
export { serveStdio } from "npm:@modelcontextprotocol/server@^2.6.0/stdio";
