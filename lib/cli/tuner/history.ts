import { callIn } from "../../tuner/policy/context.ts";
import { recordExpired } from "../../tuner/change/decisions.ts";
import { boundOf, entryWithId, HISTORY_LIMITS } from "../../tuner/history/search.ts";
import { requireTenant } from "../../tuner/tools/tenants.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { entryBlocks, entryEvidenceBlocks } from "../../tuner/history/history_text.ts";
import { historyOf } from "../../tuner/tools/history.ts";
import { callTool, tools } from "../../tuner/tools/mod.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { show, showJson } from "../host.ts";
import { contextFor, formatFor, TENANT_OPTIONS, tenantFor } from "./options.ts";

const FORMATS = ["text", "json", "html"] as const;

/** Loaded only when a page is asked for. */
const pages = () => import("../../tuner/console/pages/history.ts");

function limitIn(flag: string | undefined, text: Catalogue): number | undefined {
  if (flag === undefined) return undefined;
  const limit = /^\d+$/.test(flag) ? Number(flag) : 0;
  if (limit > 0 && limit <= HISTORY_LIMITS.most) return limit;
  throw usageError(commandWords(text).usage.limit(HISTORY_LIMITS.most));
}

export const history = command({
  args: ["[ID]"],
  about: "With an entry's ID, shows that entry with every check and every case's replies.",
  options: {
    ...TENANT_OPTIONS,
    limit: { value: "N", help: "how many entries, newest first (default: 10, or all of a period)" },
    since: { value: "DATE", help: "from this day on, such as 2026-11-03, or 7d for a week ago" },
    until: { value: "DATE", help: "up to the end of this day" },
    format: {
      value: "FORMAT",
      help: `${FORMATS.join(", ")}; html is a page with all the evidence`,
    },
    ...JSON_OPTION,
  },
  example: "countersign history --local --since 7d",
  async run(flags, [id], host) {
    const context = contextFor(flags, host);
    const { text } = context;
    const format = formatFor(flags, FORMATS, text);
    const asked = limitIn(flags.limit, text);
    const since = boundOf(context, "since", flags.since);
    const until = boundOf(context, "until", flags.until);
    const tenantId = await tenantFor(context, flags);

    // The history is worth reading even while the approvals cannot be.
    await recordExpired(context).catch(() => {});
    // Calling the tool checks the tenant's id, and that the administrator allows reading.
    const newest = await callTool(context, tools.getPolicyHistory, { tenantId, limit: 1 });
    const call = callIn(context);
    if (newest.output.entries.length === 0) await requireTenant(call, tenantId);

    if (id !== undefined) {
      const recorded = await entryWithId(context, tenantId, id);
      const { entry, evidence } = recorded;
      if (format === "json") showJson(host, { tenantId, entry, evidence });
      else if (format === "html") {
        host.stdout.write((await (await pages()).entryFile(context, tenantId, recorded)).html);
      } else show(host, [...entryBlocks(recorded, text), ...entryEvidenceBlocks(recorded, text)]);
      return EXIT.done;
    }
    const isPeriod = since !== undefined || until !== undefined;
    const limit = asked ?? (isPeriod ? HISTORY_LIMITS.most : HISTORY_LIMITS.usual);
    if (format === "html") {
      const { historyFile } = await pages();
      host.stdout.write((await historyFile(context, tenantId, { limit, since, until })).html);
      return EXIT.done;
    }
    const { output, report } = await historyOf(call, tenantId, { limit, since, until });
    const isCut = isPeriod && output.entries.length === limit;
    if (isCut) report.push({ text: text.history.cut(limit), tone: "warning" });
    if (format === "json") showJson(host, output);
    else show(host, [{ text: text.aside(text.headings.history, tenantId) }, ...report]);
    return EXIT.done;
  },
});
