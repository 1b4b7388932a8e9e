// `dist/index.js`: the MCP server that roll starts.
import { runOnProcess } from "../../lib/cli/process_host.ts";
import { serve } from "../../lib/cli/tuner/serve.ts";

await runOnProcess(new URL("./countersign.js", import.meta.url), (_, host) => serve(host));
