/**
 * The tuner as an MCP server on stdio. Importing this module runs it.
 *
 * ```sh
 * REPLY_AUTHORITY_URL=local deno run -A jsr:@countersign/agent/mcp
 * ```
 *
 * @module
 */
import { runOnProcess } from "./lib/cli/process_host.ts";
import { serve } from "./lib/cli/tuner/serve.ts";

await runOnProcess(new URL("./cli.ts", import.meta.url), (_, host) => serve(host));
