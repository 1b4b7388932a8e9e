import type { Env } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { redactJson, redactor, secretsIn } from "../../base/redact.ts";
import { findWaivable, type Waivable } from "../../overseer/review/waive.ts";
import { Task } from "../../overseer/tasks/task.ts";
import { oneLine, shellCommand } from "../../base/text/escape.ts";
import { type Command, command, EXIT, JSON_OPTION, usageError } from "../command.ts";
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

function requireTerminal(host: Host, id = "ID"): void {
  if (hasTerminal(host)) return;
  const message = "nothing was waived: a waiver is a person's decision, so this command asks on " +
    `a terminal, and there is none. In CI, give "overseer review" --waive ${id}=REASON`;
  throw new CountersignError("refused", "no_terminal", message, { id });
}

function factsOf({ raised, earlier }: Waivable): string[] {
  if (!earlier) return [raised.what];
  return [raised.what, `This replaces the reason given before: ${earlier.reason}`];
}

function waivedLine({ raised: { id, until_passing } }: Waivable): string {
  return `Waived ${id}, until ${until_passing ? "that test passes" : "those lines are edited"}.`;
}

/** `overseer waive`. */
export const waive: Command = command({
  args: ["[ID...]"],
  about: "It asks on a terminal, and waives nothing without one. A waiver holds in this\n" +
    "repository, on this machine, until the lines that it concerns are edited.",
  options: {
    reason: { value: "TEXT", help: "why it is right to let it through; reports show this" },
    all: { help: "waive all that the last verdict on this work tree showed" },
    ...CWD_OPTION,
    ...JSON_OPTION,
  },
  example: 'overseer waive 3f9a1c07be --reason "The feature was removed on purpose"',
  async run(flags, typed, host) {
    const redact = redactor(secretsIn(host.env));
    const ids = typed.flatMap((each) => each.split(/[,，]/)).filter((each) => each.trim()).map(
      shortIdOf,
    );
    if (flags.all === ids.length > 0) throw usageError("name the ids to waive, or else pass --all");
    const reason = redact(reasonOf(flags.reason, "--reason TEXT"));
    requireTerminal(host, ids[0]);
    const place = { cwd: folderOf(flags, host), env: host.env };
    const items = await findWaivable(flags.all ? "all" : ids, place);
    const [first] = items;
    if (!first) {
      const message = "the last verdict on this work tree showed nothing that can be waived: run " +
        '"overseer review" to see what blocks. A test that newly fails cannot be waived';
      throw new CountersignError("invalid", "nothing_to_waive", message);
    }

    const facts = [...items.flatMap(factsOf), `Reason: ${reason}`];
    show(host, [{ bullets: facts.map(redact) }], host.stderr);
    await discardTypedAhead(host);
    if (
      !await confirm(host, `Let ${items.length > 1 ? `these ${items.length}` : "this"} through?`)
    ) {
      const details = { id: first.raised.id };
      throw new CountersignError("cancelled", "not_confirmed", "nothing was waived", details);
    }

    const waivers = [];
    for (const item of items) waivers.push(await item.waive(reason, "terminal"));
    if (flags.json) {
      const case_command = caseCommand(first, reason);
      showJson(host, redactJson({ waiver: waivers[0], waivers, case_command }, redact));
      return EXIT.done;
    }
    host.stdout.write(`${items.map(waivedLine).join("\n")} ${await nextStep(first, host.env)}\n`);
    for (const item of items) {
      const offer = caseCommand(item, reason);
      if (!offer) continue;
      host.stdout.write(
        `If ${oneLine(item.raised.role!)} was wrong, keep this as a case for it:\n`,
      );
      host.stdout.write(`  ${oneLine(offer)}\n`);
    }
    return EXIT.done;
  },
});
