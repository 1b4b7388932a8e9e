import { randomHex } from "../../base/ids.ts";
import { openOnDesktop } from "../../platform/detached.ts";
import type { Block } from "../../base/text/blocks.ts";
import { consoleApp } from "../../tuner/console/app.ts";
import { linkTo, type Site } from "../../tuner/console/site.ts";
import type { TunerContext } from "../../tuner/policy/context.ts";
import { pageWords } from "../../tuner/locales/page_words.ts";
import { command, EXIT } from "../command.ts";
import { progress } from "../host.ts";
import { listenOnLoopback, PORT_OPTION, portOf } from "../loopback.ts";
import { catalogueFor } from "../../tuner/locales/catalogue.ts";
import { AGENT_OPTIONS, envFor } from "./approve.ts";
import { contextFor, LOCAL_OPTION } from "./options.ts";

const SECRET_BYTES = 24;

async function embeddedFacts({ env, text }: TunerContext, tenantId: string): Promise<Block[]> {
  const { tenantFactBlocks } = await import("../../app/tenants.ts");
  return await tenantFactBlocks({ env }, tenantId, text.locale);
}

/** `countersign console`. */
export const operatorConsole = command({
  about: "The link is the first line of stdout, and holds a secret that is new at each start.\n" +
    "Give it the same variables as the agent. Runs until it is interrupted.",
  options: {
    ...LOCAL_OPTION,
    ...PORT_OPTION,
    ...AGENT_OPTIONS,
    "no-open": { help: "only print the link, and open no browser" },
  },
  example: "countersign console --local",
  async run(flags, _args, host) {
    const text = catalogueFor(host.env, flags.locale);
    const env = { ...await envFor(flags, host, text), REPLY_POLICY_TUNER_LOCALE: text.locale };
    const context = contextFor(flags, { ...host, env });
    const words = pageWords(context.text);
    const site: Site = { context, secret: randomHex(SECRET_BYTES) };
    if (context.settings.local) site.factsOf = (tenantId) => embeddedFacts(context, tenantId);
    const app = consoleApp(site);

    const stop = host.trapSignals();
    const server = await listenOnLoopback(portOf(flags.port), app.answer);
    const link = server.origin + linkTo(site, "/");
    host.stdout.write(`${link}\n`);
    progress(host, words.started);
    const failsToOpen = !flags["no-open"] && !await openOnDesktop(link, host.env);
    if (failsToOpen) progress(host, words.openYourself);

    await server.serveUntil(stop);
    await app.close();
    return EXIT.done;
  },
});
