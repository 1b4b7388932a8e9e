import { tunerContext } from "../../app/tuner_context.ts";
import { messageOf } from "../../core/errors.ts";
import { printable } from "../../text/escape.ts";
import type { TunerContext } from "../../tuner/context.ts";
import { serveTools } from "../../tuner/mcp/server.ts";
import type { Host } from "../host.ts";

/** Runs the MCP server with the settings of the environment. Returns the exit code. */
export async function serve(host: Host): Promise<number> {
  let context: TunerContext;
  try {
    context = tunerContext({ env: host.env }, () => host.self);
  } catch (error) {
    host.stderr.write(`${printable(messageOf(error))}\n`);
    return 3;
  }
  await serveTools(context, host);
  return 0;
}
