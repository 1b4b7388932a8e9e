// The one place that names the HTTP server, so that the library does not depend on it.
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "npm:@hono/node-server@^2.1.13";
import { codeOf, CountersignError, messageOf } from "../base/errors.ts";
import { usageError } from "./command.ts";

const LOOPBACK = "127.0.0.1";

/** The `--port` flag of a command that serves. */
export const PORT_OPTION = {
  port: { value: "N", help: "the port on 127.0.0.1 (default: a free one)" },
} as const;

/** A server that is listening. */
export interface LoopbackServer {
  port: number;
  /** Such as `http://127.0.0.1:8787`. */
  origin: string;
  /** Serves until `stop` is aborted, and then closes every connection. */
  serveUntil(stop: AbortSignal): Promise<void>;
}

/** The port that `--port` names. Zero stands for any free one. */
export function portOf(flag = "0"): number {
  if (/^\d+$/.test(flag) && Number(flag) <= 65535) return Number(flag);
  throw usageError(`--port must be a whole number from 0 to 65535, not "${flag}"`);
}

/** Listens on 127.0.0.1. The handler is told the port that was got. Throws `listen_failed`. */
export async function listenOnLoopback(
  wantedPort: number,
  handler: (request: Request, port: number) => Response | Promise<Response>,
): Promise<LoopbackServer> {
  const server = createAdaptorServer({
    fetch: (request: Request) => handler(request, port),
    overrideGlobalObjects: false,
  }) as Server;
  try {
    await once(server.listen(wantedPort, LOOPBACK), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    const message = `cannot listen on port ${wantedPort}: ${cause}; choose another with --port`;
    throw new CountersignError("failed", "listen_failed", message, { port: wantedPort });
  }
  const { port } = server.address() as AddressInfo;
  return {
    port,
    origin: `http://${LOOPBACK}:${port}`,
    async serveUntil(stop) {
      if (!stop.aborted) await once(stop, "abort");
      const closed = once(server, "close");
      // On Node 20.10 this returns nothing, so it cannot be chained.
      server.close();
      server.closeAllConnections();
      await closed;
    },
  };
}
