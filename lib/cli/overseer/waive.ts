import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { findWaivable, type Waivable } from "../../overseer/review/waive.ts";
import { Task } from "../../overseer/tasks/task.ts";
import { oneLine, shellCommand } from "../../base/text/escape.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { confirm, discardTypedAhead, hasTerminal, type Host, show, showJson } from "../host.ts";
import { CWD_OPTION, folderOf } from "./folder_option.ts";
import { reasonOf, shortIdOf } from "./rule_options.ts";

/** The command that keeps a waived finding's review as a case which its Role should approve. */
function caseCommand({ raised }: Waivable, reason: string): string | null {
  const { id, role, from, attempt, cycle } = raised;
  if (!role || !from) return null;
  const words = ["overseer", "case", "add", `false-alarm-${id}`, "--role", role];
  words.push("--expect", "approve", "--from", from);
  if (attempt > 1 || cycle > 1) words.push("--attempt", String(attempt));
  words.push("--cycle", String(cycle), "--note", reason);
  return shellCommand(words);
}

/** A waiver changes no verdict that was already given. This says how to get a new one. */
async function nextStep({ raised: { from } }: Waivable, env: Env): Promise<string> {
  const task = from && await Task.open(env, from).catch(() => undefined);
  if (!task) return "Review again to go on.";
  const how = task.record.host === "delegate"
    ? `delegate follow ${task.id} "Go on."`
    : "give the agent its next prompt in that Session.";
  return `Review again to go on.\nFor the task that it blocked: ${how}`;
}

function requireTerminal(host: Host, id: string): void {
  if (hasTerminal(host)) return;
  const message = "nothing was waived: a waiver is a person's decision, so this command asks on " +
    `a terminal, and there is none. In CI, give "overseer review" --waive ${id}=REASON`;
  throw new CountersignError("refused", "no_terminal", message, { id });
}

/** `overseer waive`. */
export const waive: Command = command({
  args: ["ID"],
  about: "It asks on a terminal, and waives nothing without one. The waiver holds in this\n" +
    "repository, on this machine, until the lines that it concerns are edited.",
  options: {
    reason: { value: "TEXT", help: "why it is right to let it through; reports show this" },
    ...CWD_OPTION,
    ...JSON_OPTION,
  },
  example: 'overseer waive 3f9a1c07be --reason "The feature was removed on purpose"',
  async run(flags, [typedId], host) {
    const redact = redactor(secretsIn(host.env));
    const id = shortIdOf(typedId!);
    const reason = redact(reasonOf(flags.reason, "--reason TEXT"));
    requireTerminal(host, id);
    const waivable = await findWaivable(id, { cwd: folderOf(flags, host), env: host.env });
    const { raised, earlier } = waivable;

    const facts = [raised.what, `Reason: ${reason}`];
    if (earlier) facts.push(`This replaces the reason given before: ${earlier.reason}`);
    show(host, [{ bullets: facts.map(redact) }], host.stderr);
    await discardTypedAhead(host);
    if (!await confirm(host, "Let this through?")) {
      throw new CountersignError("cancelled", "not_confirmed", "nothing was waived", { id });
    }

    const waiver = await waivable.waive(reason);
    const offer = caseCommand(waivable, reason);
    if (flags.json) {
      showJson(host, redactJson({ waiver, case_command: offer }, redact));
      return EXIT.done;
    }
    const next = await nextStep(waivable, host.env);
    host.stdout.write(`Waived ${id}, until those lines are edited. ${next}\n`);
    if (offer) {
      host.stdout.write(`If ${oneLine(raised.role!)} was wrong, keep this as a case for it:\n`);
      host.stdout.write(`  ${oneLine(offer)}\n`);
    }
    return EXIT.done;
  },
});
