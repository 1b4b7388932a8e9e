import { tunerContext } from "../../app/tuner_context.ts";
import { messageOf } from "../../base/errors.ts";
import { namesProxy } from "../../platform/fetch.ts";
import { printable } from "../../base/text/escape.ts";
import type { TunerContext } from "../../tuner/policy/context.ts";
import { serveTools } from "../../tuner/mcp/server.ts";
import { plainHttp } from "../../tuner/ras/plain_http.ts";
import { EXIT } from "../exit.ts";
import type { Host } from "../host.ts";

/** roll starts a server for each call, so one that needs no proxy takes the lighter HTTP client. */
function startingQuickly(context: TunerContext): TunerContext {
  if (context.settings.local || namesProxy(context.env)) return context;
  return { ...context, connection: () => ({ ...context.connection(), fetch: plainHttp }) };
}

/** Runs the MCP server with the settings of the environment. Returns the exit code. */
export async function serve(host: Host): Promise<number> {
  let context: TunerContext;
  try {
    context = tunerContext({ env: host.env }, () => host.self);
  } catch (error) {
    host.stderr.write(`${printable(messageOf(error))}\n`);
    return EXIT.failed;
  }
  await serveTools(startingQuickly(context), host);
  return EXIT.done;
}
