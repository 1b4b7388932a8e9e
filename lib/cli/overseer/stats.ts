import { realpath } from "node:fs/promises";
import { roleStats, type Stats } from "../../overseer/records/role_stats.ts";
import type { Block } from "../../text/blocks.ts";
import { dollars } from "../../overseer/records/events.ts";
import { type Command, command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { progress, show, showJson } from "../host.ts";
import { folderOf } from "./folder_option.ts";

function statsBlocks({ roles, tasks, reviews, cost_usd }: Stats): Block[] {
  if (roles.length === 0) {
    return [{
      text: 'No Role has run yet: "overseer review --profile ID" and ' +
        '"delegate run --oversee ID" run them.',
    }];
  }
  return [
    {
      columns: ["Role", "Runs", "No verdict", "Findings delivered", "Dropped", "Left open", "Cost"],
      rows: roles.map((row) =>
        [
          ...[row.role, row.runs, row.no_verdicts],
          ...[row.findings_delivered, row.findings_dropped, row.findings_left_open],
          dollars(row.cost_usd),
        ].map(String)
      ),
    },
    { text: `Tasks ${tasks}, reviews ${reviews}, ${dollars(cost_usd)} in all.` },
  ];
}

/** `overseer stats`. */
export const stats: Command = command({
  options: {
    cwd: { value: "DIR", help: "count only what ran in or below this folder (default: all)" },
    ...JSON_OPTION,
  },
  example: "overseer stats --cwd .",
  async run(flags, _args, host) {
    const under = flags.cwd && await realpath(folderOf(flags, host)).catch(() => {
      throw usageError(`there is no folder ${folderOf(flags, host)}`);
    });
    const found = await roleStats(host.env, under);
    for (const path of found.unreadable) progress(host, `${path} cannot be read: not counted`);
    if (flags.json) showJson(host, found);
    else show(host, statsBlocks(found));
    return EXIT.done;
  },
});
