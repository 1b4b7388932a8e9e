// The commands that open an attempt.
import { withCommands } from "../../overseer/tasks/commands.ts";
import { handOver, takeOver } from "../../overseer/tasks/detach.ts";
import { type ClaimedAttempt, prepareFollow, prepareTask } from "../../overseer/tasks/prepare.ts";
import { outcomeOf, reportOn } from "../../overseer/tasks/report.ts";
import { runAttempt } from "../../overseer/tasks/run.ts";
import { openAgents } from "../../app/agents.ts";
import { piProgram } from "../overseer/agent_options.ts";
import { type Command, command, EXIT, JSON_OPTION, positive } from "../command.ts";
import { type Host, progress, showJson } from "../host.ts";
import { folderOf } from "../overseer/folder_option.ts";
import { RULE_OPTIONS, rulesOf } from "../overseer/rule_options.ts";
import { SETTING_OPTIONS } from "./options.ts";
import { showReport } from "./show_report.ts";

async function inForeground(claim: ClaimedAttempt, json: boolean, host: Host): Promise<number> {
  const { task, attempt: { attempt } } = claim;
  const signal = host.trapSignals();
  const onProgress = (who: string, what: string): void => progress(host, `[${who}] ${what}`);
  onProgress(
    "task",
    `${task.id}, attempt ${attempt}, on ${task.record.model ?? task.record.worker}`,
  );
  await runAttempt(claim, { env: host.env, openAgents, signal, onProgress });
  const report = await reportOn(task, attempt);
  if (!json) host.stderr.write("\n");
  showReport(host, report, json);
  return EXIT[outcomeOf(report)];
}

async function inBackground(claim: ClaimedAttempt, json: boolean, host: Host): Promise<number> {
  const { id } = claim.task;
  await handOver(claim, [...host.self, "delegate", "work", id], host.env);
  if (json) showJson(host, { task_id: id });
  else host.stdout.write(`${id}\n`);
  return EXIT.done;
}

function launcher(name: string, proceed: typeof inForeground): Command {
  return command({
    args: ["TASK"],
    about: "Exit codes of a task: 0 done; 1 blocked, or verify failed; 2 wrong usage or an\n" +
      "invalid file; 3 incomplete, or the Worker failed; 4 stopped or timed out.",
    options: {
      verify: { value: "CMD", help: "a shell command that must succeed when the Worker stops" },
      "verify-timeout": { value: "S", help: "seconds for each run of it (default: 600)" },
      timeout: { value: "S", help: "seconds for each whole attempt (default: no limit)" },
      worktree: { help: "work in a new git worktree of HEAD, on a new branch" },
      setup: { value: "CMD", help: "a shell command that runs before the Worker, such as npm ci" },
      ...RULE_OPTIONS,
      ...SETTING_OPTIONS,
      "observer-model": {
        value: "MODEL",
        help: "for Roles that name none (default: the Worker's)",
      },
    },
    example: `delegate ${name} "fix the failing test" --verify "npm test" --oversee quality`,
    async run(flags, [text = ""], host) {
      const claim = await prepareTask({
        host: "delegate",
        text,
        cwd: folderOf(flags, host),
        env: host.env,
        openAgents,
        pi: piProgram(flags, host),
        profile: flags.oversee,
        worker: flags.worker,
        observer: flags.observer,
        model: flags.model,
        observerModel: flags["observer-model"],
        ...rulesOf(flags),
        verify: flags.verify,
        setup: flags.setup,
        verifyTimeoutSeconds: positive("verify-timeout", flags["verify-timeout"]),
        timeoutSeconds: positive("timeout", flags.timeout),
        worktree: flags.worktree,
      });
      return proceed(claim, flags.json, host);
    },
  });
}

/** `delegate run`. */
export const run: Command = launcher("run", inForeground);

/** `delegate start`. */
export const start: Command = launcher("start", inBackground);

/** `delegate follow`. */
export const follow: Command = command({
  args: ["ID", "TEXT"],
  about: "The Worker goes on in the same Session, with the task's settings and its frozen Profile.",
  options: {
    verify: { value: "CMD", help: "replace the task's verify command from now on" },
    setup: { value: "CMD", help: "replace its setup command, and run that first" },
    detach: { help: "run in the background, as start does" },
    ...JSON_OPTION,
  },
  example: 'delegate follow 20260101-120000-a1b2c3 "also cover the empty list"',
  async run(flags, [id = "", text = ""], host) {
    const { env } = host;
    const followed = await prepareFollow({ host: "delegate", id, text, env, openAgents });
    const claim = await withCommands(followed, flags, env);
    return (flags.detach ? inBackground : inForeground)(claim, flags.json, host);
  },
});

/** `delegate work`. */
export const work: Command = command({
  args: ["ID"],
  options: {},
  example: 'delegate start "fix the failing test"',
  run: async (_flags, [id = ""], host) =>
    inForeground(await takeOver(host.env, id, host.stdin), false, host),
});
