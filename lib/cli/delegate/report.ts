import { join, resolve } from "node:path";
import { Task } from "../../overseer/tasks/task.ts";
import { oneLine } from "../../base/text/escape.ts";
import { type Command, command, EXIT, usageError } from "../command.ts";
import { saveReport } from "../reports/save.ts";
import { taskPage } from "../../overseer/reports/task_page.ts";

/** `delegate report`. */
export const report: Command = command({
  args: ["ID"],
  about: "The page is one file that needs no network. On a terminal it is saved in the task's\n" +
    "folder, and its path is printed. In a pipe, the page itself is printed.",
  options: { save: { value: "FILE", help: "write it to this .html file" } },
  example: "delegate report 20260101-120000-a1b2c3 --save task.html",
  async run({ save }, [id = ""], host) {
    if (save && !/\.html?$/i.test(save)) {
      throw usageError(`--save ${oneLine(save)} is no name for a page: end it in .html`);
    }
    const task = await Task.open(host.env, id);
    const page = await taskPage(task, host.env);
    if (!save && !host.stdout.isTTY) {
      host.stdout.write(page);
      return EXIT.done;
    }
    const file = save ? resolve(host.cwd, save) : join(task.dir, "report.html");
    await saveReport(file, page);
    host.stdout.write(`${oneLine(file)}\n`);
    return EXIT.done;
  },
});
