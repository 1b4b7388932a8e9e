import { openAgents } from "../../app/agents.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { signalKinds } from "../../overseer/checks/list.ts";
import { plainLog } from "../../overseer/observers/quotes.ts";
import { describeEvent } from "../../overseer/records/events.ts";
import { DEFAULT_BASE } from "../../overseer/review/opening.ts";
import type { ReviewReport } from "../../overseer/review/report.ts";
import { reviewWith } from "../../overseer/review/review_change.ts";
import { VERIFY_TIMEOUT_SECONDS } from "../../overseer/review/verify.ts";
import { printable } from "../../base/text/escape.ts";
import { wrap } from "../../base/text/width.ts";
import { type Command, command, EXIT, positive } from "../command.ts";
import { type Host, progress } from "../host.ts";
import { openReporter, REPORT_OPTIONS } from "../reports/formats.ts";
import { OBSERVER_OPTIONS, piProgram } from "./agent_options.ts";
import { folderOf } from "./folder_option.ts";
import { kindsOf, RULE_OPTIONS, rulesOf, waiversOf } from "./rule_options.ts";

const ENDINGS = {
  passed: "done",
  observed: "done",
  blocked: "refused",
  incomplete: "failed",
  cancelled: "cancelled",
} as const;

/** The log goes to stderr and stays out of a comment, which may have more readers than the job. */
function showVerifyLog({ verify_log }: ReviewReport, host: Host): void {
  if (!verify_log) return;
  const plain = printable(plainLog(verify_log)).trimEnd();
  host.stderr.write(`${plain.replace(/^/gm, "[verify] | ")}\n`);
}

/** `overseer review`. */
export const review: Command = command({
  about: [
    "What a flag leaves out comes from .agents/overseers/config.yaml, as the base has it.",
    "With no Profile it needs neither an agent nor a key, and is at best observed. Exit codes:",
    "0 passed or observed; 1 blocked; 2 wrong usage or an invalid file; 3 incomplete; 4 stopped.",
    ...wrap(`Kinds of signal: ${signalKinds().join(", ")}.`, 96),
  ].join("\n"),
  options: {
    cwd: { value: "DIR", help: "where verify runs; the whole work tree is reviewed (default: .)" },
    base: {
      value: "REF",
      help: `compare with its merge base with HEAD (default: ${DEFAULT_BASE})`,
    },
    profile: { value: "ID", help: "run this Profile's terminal Roles, as the base has them" },
    model: { value: "P/M", help: "for Roles that name no model (default: the agent's own)" },
    verify: { value: "CMD", help: "a shell command that must succeed" },
    "verify-timeout": {
      value: "S",
      help: `seconds for each run of it (default: ${VERIFY_TIMEOUT_SECONDS})`,
    },
    task: { value: "TEXT", help: "what the change is for (default: its commit messages)" },
    ...RULE_OPTIONS,
    allow: { value: "KIND", multiple: true, help: "a kind of signal that does not block" },
    "allow-hidden": {
      value: "PATH",
      multiple: true,
      help: "an ignored path, or its rule, that is no part of the change",
    },
    waive: { value: "ID=REASON", multiple: true, help: "let one signal or finding through" },
    "require-pass": { help: "exit 1 if the change is only observed" },
    ...OBSERVER_OPTIONS,
    ...REPORT_OPTIONS,
  },
  example: 'overseer review --base origin/main --verify "npm test"',
  async run(flags, _args, host) {
    const { env } = host;
    const redact = redactor(secretsIn(env));
    const tell = (who: string, what: string): void => progress(host, redact(`[${who}] ${what}`));
    const cwd = folderOf(flags, host);
    const reporter = await openReporter(flags, host, cwd);
    const agents = openAgents({ env, cwd, pi: piProgram(flags, host) });
    const report = await reporter.attend(() =>
      reviewWith({
        cwd,
        env,
        base: flags.base,
        profile: flags.profile,
        model: flags.model,
        verify: flags.verify,
        verifyTimeoutSeconds: positive("verify-timeout", flags["verify-timeout"]),
        task: flags.task,
        ...rulesOf(flags),
        allow: kindsOf(flags.allow),
        allowHidden: flags["allow-hidden"],
        waive: waiversOf(flags.waive),
        signal: host.trapSignals(),
        onEvent: (event) => tell(...describeEvent(event)),
      }, (ofProject) => agents.observer(flags.observer ?? ofProject))
    );

    if (flags.model && !report.profile) {
      tell("review", "--model has no effect without --profile: no Role will run");
    }
    const lacksPass = flags["require-pass"] && report.status === "observed" && !report.has_pass;
    if (lacksPass) {
      report.notices.push("--require-pass fails this review: name a Profile to earn one");
    }
    showVerifyLog(report, host);
    await reporter.print(report, { lacksPass });
    return lacksPass ? EXIT.refused : EXIT[ENDINGS[report.status]];
  },
});
