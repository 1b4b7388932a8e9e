import { randomHex } from "../base/ids.ts";
import { embeddedAuthority, hasModel, tenantFolder } from "../app/authority.ts";
import { noteServed } from "../app/served_addresses.ts";
import { command, EXIT, type Group, usageError } from "./command.ts";
import { progress } from "./host.ts";
import { listenOnLoopback, PORT_OPTION, portOf } from "./loopback.ts";

const serve = command({
  options: {
    ...PORT_OPTION,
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

    const stop = host.trapSignals();
    const server = await listenOnLoopback(port, (request) => handler(request));
    const notNoted = await noteServed(env, server.port, token);
    host.stdout.write(`${server.origin}\n`);
    if (notNoted) progress(host, notNoted);
    if (!flags.token) progress(host, `Token for this run: REPLY_AUTHORITY_BEARER_TOKEN=${token}`);
    progress(host, `Tenant files are read from ${tenantFolder(env)}`);
    if (rehearsing) {
      progress(host, "No model is set, so every preview and evaluation is a rehearsal.");
    }

    await server.serveUntil(stop);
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
