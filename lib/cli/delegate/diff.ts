import { Buffer } from "node:buffer";
import { redactJson } from "../../base/redact.ts";
import { somePaths } from "../../overseer/review/pass_conditions.ts";
import { Task } from "../../overseer/tasks/task.ts";
import { type Work, workOf } from "../../overseer/tasks/work.ts";
import { oneLine, printable } from "../../base/text/escape.ts";
import { splitPatch } from "../../overseer/git/diff_parser.ts";
import type { Change } from "../../overseer/git/workspace.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { type Host, progress, showJson } from "../host.ts";
import { changeRedactor } from "../../overseer/reports/diff_view.ts";

/** A changed file in one line. */
export function changeLine({ status, path, oldPath, added, removed, binary }: Change): string {
  const name = oldPath ? `${oldPath} -> ${path}` : path;
  return `${status} ${name} (${binary ? "binary" : `+${added} -${removed}`})`;
}

/** In a pipe or a file the patch keeps its bytes, so that `git apply` takes it. */
async function printPatch({ workspace, from, to }: Work, host: Host): Promise<void> {
  const { bytes, omitted } = await workspace.patch(from, to);
  const redact = await changeRedactor(workspace);
  const text = Buffer.from(bytes).toString();
  const masked = redact(text);
  if (host.stdout.isTTY) {
    const parts = splitPatch(masked).map((part) =>
      part.replace(/^GIT binary patch\n[^]*/m, "(a binary file)\n")
    );
    host.stdout.write(printable(parts.join("")));
  } else host.stdout.write(masked === text ? bytes : masked);

  if (masked !== text) progress(host, 'A secret is masked here. "delegate apply" keeps it.');
  if (omitted.length > 0) progress(host, `Left out, as secret: ${redact(somePaths(omitted))}`);
}

/** `delegate diff`. */
export const diff: Command = command({
  args: ["ID"],
  about: "The change of all the task's attempts, new files and commits included, as a patch.",
  options: { stat: { help: "only list the changed files" }, ...JSON_OPTION },
  example: "delegate diff 20260101-120000-a1b2c3",
  async run(flags, [id = ""], host) {
    const work = await workOf(await Task.open(host.env, id), host.env);
    const { workspace, from, to } = work;
    const redact = await changeRedactor(workspace);
    const changes = redactJson(await workspace.changes(from, to), redact);
    if (flags.json) {
      const patch = flags.stat ? undefined : (await workspace.patch(from, to)).bytes;
      const text = patch && redact(Buffer.from(patch).toString());
      showJson(host, { task_id: id, base_tree: from, tree: to, changes, patch: text });
    } else if (changes.length === 0) progress(host, `Task ${id} has changed no file.`);
    else if (flags.stat) host.stdout.write(`${changes.map(changeLine).map(oneLine).join("\n")}\n`);
    else await printPatch(work, host);
    return EXIT.done;
  },
});
