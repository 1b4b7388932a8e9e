import type { RecordedPass } from "../../overseer/records/passes.ts";
import { checkPass } from "../../overseer/review/check_pass.ts";
import { describeExplanation } from "../../overseer/review/clearing.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { show, showJson } from "../host.ts";
import { folderOf } from "./folder_option.ts";
import { waiverLine } from "../../overseer/reports/review_report.ts";
import { rulesOf } from "./rule_options.ts";

const listed = (items: readonly string[]): string => items.join(", ") || "none";

function madeWith(pass: RecordedPass): string[] {
  const { profile, allowed_signals: allowed, settings, signals, hidden = [], waivers = [] } = pass;
  const lines = [
    profile
      ? `Profile: ${profile} (snapshot ${pass.snapshot_digest.slice(0, 12)})`
      : "Profile: none, as the project file asks for no Role on these files",
    `Verify: ${pass.verify_command ?? "none was given, so the change is unverified"}`,
    `Base: ${pass.base.commit?.slice(0, 12) ?? "no commit"}`,
  ];
  if (settings?.rules) lines.push(`Rules: ${settings.rules}`);
  if (settings?.examine === false) lines.push("Examination: off");
  lines.push(`Allowed signals: ${allowed ? listed(allowed) : "any, as a task's Roles weigh them"}`);
  if (signals) lines.push(`Raised signals: ${listed(signals)}`);
  if (hidden.length > 0) lines.push(`Ignored, and not in the diff: ${listed(hidden)}`);
  for (const waiver of waivers) lines.push(`Waived: ${waiverLine(waiver)}`);
  for (const each of pass.cleared ?? []) {
    lines.push(`Cleared: ${each.what}, ${describeExplanation(each)}`);
  }
  for (const cause of pass.not_examined ?? []) lines.push(`Not examined: ${cause}`);
  return [...lines, `Made at ${pass.at} in ${pass.cwd}`];
}

/** `overseer check`. */
export const check: Command = command({
  about: "It calls no model and runs no verify command. With a project file it needs no flags:\n" +
    "it requires what that file asks for. In a commit hook, what is staged must be what passed.\n" +
    "Exit codes: 0 a pass holds; 1 none does; 3 git or the environment failed.",
  options: {
    cwd: { value: "DIR", help: "the folder that the pass was made in (default: the current one)" },
    profile: { value: "ID", help: "require a pass by this Profile" },
    verify: { value: "CMD", help: "require a pass with this verify command" },
    base: { value: "REF", help: "require a pass of the whole change since this base" },
    rules: { value: "NAME", help: "require a pass under these rules: balanced or strict" },
    "no-examine": { help: "accept a pass that was made with --no-examine" },
    ...JSON_OPTION,
  },
  example: 'overseer check --profile quality --verify "npm test"',
  async run(flags, _args, host) {
    const report = await checkPass({
      cwd: folderOf(flags, host),
      env: host.env,
      profile: flags.profile,
      verify: flags.verify,
      base: flags.base,
      ...rulesOf(flags),
      signal: host.trapSignals(),
    });
    const { pass, reason } = report;
    if (flags.json) showJson(host, report);
    else if (!pass) show(host, [{ text: `No pass: ${reason}`, tone: "bad" }]);
    else show(host, [{ text: `passed: ${reason}`, tone: "good" }, { bullets: madeWith(pass) }]);
    return EXIT[pass ? "done" : "refused"];
  },
});
