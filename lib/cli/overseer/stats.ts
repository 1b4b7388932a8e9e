import { realpath } from "node:fs/promises";
import { type RoleStats, roleStats, type Stats } from "../../overseer/reports/role_stats.ts";
import type { Block } from "../../base/text/blocks.ts";
import { costText } from "../../overseer/records/events.ts";
import { type Command, command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { progress, show, showJson } from "../host.ts";
import { folderOf } from "./folder_option.ts";

const COLUMNS: Record<string, (row: RoleStats) => string | number> = {
  "Role": (row) => row.role,
  "Runs": (row) => row.runs,
  "No verdict": (row) => row.no_verdicts,
  "Findings delivered": (row) => row.findings_delivered,
  "False alarms": (row) => row.findings_waived,
  "Dropped": (row) => row.findings_dropped,
  "Left open": (row) => row.findings_left_open,
  "Cost": costText,
};

function statsBlocks(stats: Stats): Block[] {
  const { roles, tasks, reviews } = stats;
  if (roles.length === 0) {
    return [{
      text: 'No Role has run yet: "overseer review --profile ID" and ' +
        '"delegate run --oversee ID" run them.',
    }];
  }
  const rows = roles.map((row) => Object.values(COLUMNS).map((cell) => String(cell(row))));
  return [
    { columns: Object.keys(COLUMNS), rows },
    { text: `Tasks ${tasks}, reviews ${reviews}, ${costText(stats)} in all.` },
    { text: "A false alarm is a finding that a person waived." },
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
