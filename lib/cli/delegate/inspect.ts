// The commands about tasks that exist.
import { messageOf } from "../../base/errors.ts";
import { clip, oneLine } from "../../base/text/escape.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { stopTask, waitFor } from "../../overseer/tasks/control.ts";
import { outcomeOf, reportOn, type TaskReport } from "../../overseer/tasks/report.ts";
import { type AttemptRecord, Task } from "../../overseer/tasks/task.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { progress, show, showJson } from "../host.ts";
import { standingOf } from "../../overseer/reports/task_report.ts";
import { showReport } from "./show_report.ts";

function onTask(
  name: string,
  about: string,
  act: (task: Task) => Promise<AttemptRecord>,
  exitCode: (report: TaskReport) => number = () => EXIT.done,
): Command {
  return command({
    args: ["ID"],
    about,
    options: JSON_OPTION,
    example: `delegate ${name} 20260101-120000-a1b2c3`,
    async run({ json }, [id = ""], host) {
      const task = await Task.open(host.env, id);
      const report = await reportOn(task, (await act(task)).attempt);
      showReport(host, report, json, task.record.host === "delegate");
      return exitCode(report);
    },
  });
}

/** `delegate status`. */
export const status: Command = onTask(
  "status",
  'It exits 0 however the task stands. To act on the outcome, use "delegate wait".',
  (task) => task.attempt(),
);

/** `delegate wait`. */
export const wait: Command = onTask(
  "wait",
  "Exit codes: 0 done; 1 blocked, or verify failed; 3 incomplete or failed; 4 stopped.",
  async (task) => waitFor(task, await task.attempt()),
  (report) => EXIT[outcomeOf(report)],
);

/** `delegate stop`. */
export const stop: Command = onTask(
  "stop",
  "The Worker's changes stay. A task that has ended keeps its outcome.",
  stopTask,
);

/** `delegate list`. */
export const list: Command = command({
  options: JSON_OPTION,
  example: "delegate list",
  async run({ json }, _args, host) {
    const reports: TaskReport[] = [];
    for (const task of await Task.all(host.env)) {
      await reportOn(task).then(
        (report) => reports.push(report),
        (error) => progress(host, `${task.id}: ${messageOf(error)}`),
      );
    }
    const tasks = redactJson(reports, redactor(secretsIn(host.env)));
    const rows = tasks.map((report) => {
      const { task_id, verify, text } = report;
      const verified = !verify ? "-" : verify.exit_code === 0 ? "ok" : "failed";
      return [task_id, standingOf(report).label, verified, clip(oneLine(text), 36)];
    });
    if (json) showJson(host, { tasks });
    else if (rows.length === 0) show(host, [{ text: 'No tasks yet: "delegate run" starts one.' }]);
    else show(host, [{ columns: ["Task", "Result", "Verify", "Asked"], rows }]);
    return EXIT.done;
  },
});
