import { roleGate } from "../../app/role_change.ts";
import { oneLine, printable } from "../../base/text/escape.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { readProposal } from "../../overseer/role_gate/proposal.ts";
import { outcomeBlocks, roleDiff } from "../../overseer/role_gate/text.ts";
import { type Command, command, EXIT, JSON_OPTION } from "../command.ts";
import { requireYes, show, showJson } from "../host.ts";
import { shortPath } from "./folder_option.ts";
import { DRAFT_OPTIONS, proposingOf } from "./role_options.ts";

const GLOBAL = "This Role is global. It changes in every project that uses it, and was evaluated " +
  "only on this one's cases.";

const NEXT = {
  global: "Tasks that start from now on use it.",
  project: 'Commit it: "overseer review" and worktrees read Roles from a commit.',
};

/** `overseer publish`. */
export const publish: Command = command({
  args: ["DRAFT.md"],
  about:
    "It shows the diff and the verdict, and asks once. Exit codes: 0 published; 1 the gate is\n" +
    "shut; 2 wrong usage or an invalid file; 3 the file cannot be written; 4 not confirmed.",
  options: {
    yes: { help: "do not ask; the gate still applies" },
    ...DRAFT_OPTIONS,
    ...JSON_OPTION,
  },
  example: "overseer publish drafts/test-integrity.md",
  async run(flags, [file], host) {
    const proposing = proposingOf(flags, file!, host);
    const gate = roleGate(host.env);
    const proposal = await readProposal(proposing);
    const pass = await gate.requirePass(proposal);
    const { id: role, target: path, inForce } = proposal;
    const source = inForce?.source ?? "project";
    const name = oneLine(shortPath(path, host));

    // The person who is asked must see it, wherever stdout goes.
    const screen = flags.json || !flags.yes && !host.stdout.isTTY ? host.stderr : host.stdout;
    const diff = redactor(secretsIn(host.env))(await roleDiff(proposal, host.env));
    screen.write(`--- ${inForce ? name : "/dev/null"}\n+++ ${name}\n${printable(diff)}\n`);
    const scope = source === "global" ? [{ text: GLOBAL, tone: "warning" } as const] : [];
    show(host, [...outcomeBlocks(pass.outcome), ...scope], screen);
    const question = `\n${inForce ? "Replace" : "Create"} ${name}?`;
    if (!flags.yes) await requireYes(host, question, "not published");

    await gate.publish(await readProposal(proposing), pass);
    const { action } = pass.outcome;
    if (flags.json) showJson(host, { published: true, role, path, source, action });
    else {
      const next = inForce ? NEXT[source] : "List it in a Profile, and commit both.";
      host.stdout.write(`\nPublished ${name}. ${next}\n`);
    }
    return EXIT.done;
  },
});
