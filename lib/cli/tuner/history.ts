import { boundOf, entryWithId, HISTORY_LIMITS } from "../../tuner/history_search.ts";
import { requireTenant } from "../../tuner/tenants.ts";
import type { Catalogue } from "../../tuner/text/catalogue.ts";
import { commandWords } from "../../tuner/text/command_words.ts";
import { entryBlocks, entryEvidenceBlocks } from "../../tuner/text/history_text.ts";
import { historyOf } from "../../tuner/tools/history.ts";
import { callIn, callTool, tools } from "../../tuner/tools/mod.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { show, showJson } from "../host.ts";
import { contextFor, TENANT_OPTIONS, tenantFor } from "./options.ts";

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
    ...JSON_OPTION,
  },
  example: "countersign history --local --since 7d",
  async run(flags, [id], host) {
    const context = contextFor(flags, host);
    const { text } = context;
    const asked = limitIn(flags.limit, text);
    const since = boundOf(context, "since", flags.since);
    const until = boundOf(context, "until", flags.until);
    const tenantId = await tenantFor(context, flags);

    // The tool holds the tenant's name and the administrator's rules to account.
    const newest = await callTool(context, tools.getPolicyHistory, { tenantId, limit: 1 });
    const call = callIn(context);
    if (newest.output.entries.length === 0) await requireTenant(call, tenantId);

    if (id !== undefined) {
      const recorded = await entryWithId(context, tenantId, id);
      const { entry, evidence } = recorded;
      if (flags.json) showJson(host, { tenantId, entry, evidence });
      else show(host, [...entryBlocks(recorded, text), ...entryEvidenceBlocks(recorded, text)]);
      return EXIT.done;
    }
    const isPeriod = since !== undefined || until !== undefined;
    const limit = asked ?? (isPeriod ? HISTORY_LIMITS.most : HISTORY_LIMITS.usual);
    const { output, report } = await historyOf(call, tenantId, { limit, since, until });
    const isCut = isPeriod && output.entries.length === limit;
    if (isCut) report.push({ text: text.history.cut(limit), tone: "warning" });
    if (flags.json) showJson(host, output);
    else show(host, report);
    return EXIT.done;
  },
});
