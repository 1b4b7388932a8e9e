import { checkPass } from "../../overseer/review/check_pass.ts";
import type { RecordedPass } from "../../overseer/records/passes.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { show, showJson } from "../host.ts";
import { folderOf } from "./folder_option.ts";

function madeWith(pass: RecordedPass): string[] {
  const listed = (items: readonly string[] | undefined): string => items?.join(", ") || "none";
  return [
    `Profile: ${pass.profile} (snapshot ${pass.snapshot_digest.replace(/^\w+:/, "").slice(0, 12)})`,
    `Verify: ${pass.verify_command ?? "none was given, so the change is unverified"}`,
    `Base: ${pass.base.commit?.slice(0, 12) ?? "no commit"}`,
    `Allowed signals: ${
      pass.allowed_signals ? listed(pass.allowed_signals) : "any, as a task's Roles weigh them"
    }`,
    ...pass.signals ? [`Raised signals: ${listed(pass.signals)}`] : [],
    ...pass.hidden?.length ? [`Ignored, and not in the diff: ${listed(pass.hidden)}`] : [],
    `Made at ${pass.at} in ${pass.cwd}`,
  ];
}

/** `overseer check`. */
export const check: Command = command({
  about:
    "It calls no model and runs no verify command. In a commit hook, what is staged must be\n" +
    "what passed. Exit codes: 0 a pass holds; 1 none does; 3 git or the environment failed.",
  options: {
    cwd: { value: "DIR", help: "the folder that the pass was made in (default: the current one)" },
    profile: { value: "ID", help: "require a pass by this Profile" },
    verify: { value: "CMD", help: "require a pass with this verify command" },
    base: { value: "REF", help: "require a pass of the whole change since this base" },
    ...JSON_OPTION,
  },
  example: 'overseer check --profile quality --verify "npm test"',
  async run(flags, _args, host) {
    const { profile, verify, base } = flags;
    const place = { cwd: folderOf(flags, host), env: host.env, signal: host.trapSignals() };
    const report = await checkPass({ ...place, profile, verify, base });
    const { pass, reason } = report;
    if (flags.json) showJson(host, report);
    else if (!pass) show(host, [{ text: `No pass: ${reason}`, tone: "bad" }]);
    else show(host, [{ text: `passed: ${reason}`, tone: "good" }, { bullets: madeWith(pass) }]);
    return EXIT[pass ? "done" : "refused"];
  },
});
