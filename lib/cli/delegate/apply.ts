import { resolve } from "node:path";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { somePaths } from "../../overseer/review/pass_conditions.ts";
import { type Applied, applyTask } from "../../overseer/tasks/apply.ts";
import { Task } from "../../overseer/tasks/task.ts";
import type { Block } from "../../base/text/blocks.ts";
import { counted } from "../../base/text/counted.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { show, showJson } from "../host.ts";
import { changeLine } from "./diff.ts";

const MOST_FILES = 50;

function listed(lines: readonly string[]): Block {
  const left = lines.length - MOST_FILES;
  const rest = left > 0 ? [`${left} more: --json lists them all`] : [];
  return { bullets: [...lines.slice(0, MOST_FILES), ...rest] };
}

function conflictBlocks({ conflicts, root }: Applied, { record }: Task): Block[] {
  const text = `Nothing was applied: the work conflicts with ${
    counted(conflicts.length, "file")
  } in ${root}.`;
  return [
    { text, tone: "bad" },
    listed(conflicts.map(({ path, why }) => `${path}: ${why}`)),
    {
      text: "Put your own change aside and apply again. Or commit in the worktree, and resolve " +
        `the conflict with "git merge ${record.branch}".`,
    },
  ];
}

function appliedBlocks(result: Applied): Block[] {
  const { applied, changes, root, same_tree, edited_since, ignored } = result;
  const left = ignored.length > 0 &&
    `Left in the worktree, as git ignores them: ${somePaths(ignored)}. Copy those that you need.`;
  if (changes.length === 0) {
    const text = `Nothing to apply: ${root} has all ${left ? "the rest " : ""}of this work.`;
    return [{ text }, ...left ? [{ text: left }] : []];
  }
  const files = counted(changes.length, "file");
  const verdict = applied
    ? `Applied ${files} to ${root}. Nothing is staged or committed.`
    : `${files} would be applied to ${root}, with no conflict.`;
  const notes = [
    same_tree
      ? applied && !left && "Your files are now the same as the worktree's."
      : "Your files and the worktree's differ elsewhere, and nothing has checked the two together.",
    edited_since && "The worktree was edited after the task ended, and nothing has checked that.",
    left,
    applied && 'Next, "overseer review" checks the change here, for the commit.',
  ];
  return [
    { text: verdict, tone: "good" },
    listed(changes.map(changeLine)),
    ...notes.flatMap((text) => text ? { text } : []),
  ];
}

/** `delegate apply`. */
export const apply: Command = command({
  args: ["ID"],
  about: "It merges the worktree's change into your files, and stages nothing. On a conflict it\n" +
    "changes no file at all, and exits 1.",
  options: {
    cwd: { value: "DIR", help: "a checkout that gets the work (default: where the task began)" },
    anyway: { help: "take work that was not accepted; a conflict still refuses" },
    "dry-run": { help: "say what would happen, and change nothing" },
    ...JSON_OPTION,
  },
  example: "delegate apply 20260101-120000-a1b2c3",
  async run(flags, [id = ""], host) {
    const { env } = host;
    const task = await Task.open(env, id);
    // Ctrl-C must not end this between two files.
    host.trapSignals();
    const cwd = flags.cwd && resolve(host.cwd, flags.cwd);
    const outcome = await applyTask(task, {
      env,
      cwd,
      anyway: flags.anyway,
      dryRun: flags["dry-run"],
    });
    const result = redactJson(outcome, redactor(secretsIn(env)));
    const conflicts = result.conflicts.length > 0;
    if (flags.json) showJson(host, result);
    else show(host, conflicts ? conflictBlocks(result, task) : appliedBlocks(result));
    return conflicts ? EXIT.refused : EXIT.done;
  },
});
