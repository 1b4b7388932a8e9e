/**
 * The `countersign` command. Importing this module runs it.
 *
 * ```sh
 * deno run -A jsr:@countersign/agent/cli --help
 * ```
 *
 * @module
 */
import { main } from "./lib/cli/main.ts";
import { runOnProcess } from "./lib/cli/process_host.ts";

await runOnProcess(new URL(import.meta.url), main);
