// The one place that names the HTTP server, so that the library does not depend on it.
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "npm:@hono/node-server@^2.1.13";
import { randomHex } from "../core/ids.ts";
import { embeddedAuthority, hasModel, tenantFolder } from "../app/authority.ts";
import { noteServed } from "../app/served_addresses.ts";
import { codeOf, CountersignError, messageOf } from "../core/errors.ts";
import { command, EXIT, type Group, usageError } from "./command.ts";
import { progress } from "./host.ts";

const LOOPBACK = "127.0.0.1";

function portOf(flag = "0"): number {
  if (/^\d+$/.test(flag) && Number(flag) <= 65535) return Number(flag);
  throw usageError(`--port must be a whole number from 0 to 65535, not "${flag}"`);
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return (server.address() as AddressInfo).port;
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    const message = `cannot listen on port ${port}: ${cause}; choose another with --port`;
    throw new CountersignError("failed", "listen_failed", message, { port });
  }
}

const serve = command({
  options: {
    port: { value: "N", help: "the port on 127.0.0.1 (default: a free one)" },
    token: { value: "T", help: "the bearer token to accept (default: a new one, shown on stderr)" },
  },
  about: "The URL is the first line of stdout. Runs until it is interrupted.",
  example: "countersign authority serve --port 8787",
  async run(flags, _args, host) {
    const { env } = host;
    const port = portOf(flags.port);
    const token = flags.token ?? randomHex(24);
    if (/[^!-~]/.test(token)) throw usageError("--token must be ASCII with no spaces");
    const rehearsing = !hasModel(env);
    const handler = embeddedAuthority({ env, token });
    const server = createAdaptorServer({
      fetch: (request: Request) => handler(request),
      overrideGlobalObjects: false,
    }) as Server;

    const stop = host.trapSignals();
    const servedPort = await listen(server, port);
    const notNoted = noteServed(env, servedPort, token);
    host.stdout.write(`http://${LOOPBACK}:${servedPort}\n`);
    if (notNoted) progress(host, notNoted);
    if (!flags.token) progress(host, `Token for this run: REPLY_AUTHORITY_BEARER_TOKEN=${token}`);
    progress(host, `Tenant files are read from ${tenantFolder(env)}`);
    if (rehearsing) {
      progress(host, "No model is set, so every preview and evaluation is a rehearsal.");
    }

    if (!stop.aborted) await once(stop, "abort");
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    await closed;
    return EXIT.done;
  },
});

/** `countersign authority`. */
export const authority: Group = {
  example: "countersign authority serve --port 8787",
  commands: {
    serve: {
      summary: "serve the embedded authority over HTTP on 127.0.0.1",
      load: () => Promise.resolve(serve),
    },
  },
};
