import type { Block } from "../../base/text/blocks.ts";
import { planFor } from "../../tuner/change/file/change.ts";
import { callIn, type TunerContext } from "../../tuner/policy/context.ts";
import { recruiterAmong, resolveRecruiter } from "../../tuner/policy/recruiter.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { undoPlan } from "../../tuner/change/undo_plan.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { show, showJson } from "../host.ts";
import { readChangeFile } from "./files.ts";
import {
  BY_OPTION,
  contextFor,
  LOCAL_OPTION,
  namesIn,
  personFor,
  policyOf,
  tenantsFor,
} from "./options.ts";
import { advising, type Ending, type Session } from "./tenant_run.ts";
import { TuneDialogue } from "./tune_dialogue.ts";

/** The exit code of each ending. Among several tenants, the first that occurs here counts. */
const EXITS: [Ending["status"], number][] = [
  ["failed", EXIT.failed],
  ["invalid", EXIT.invalid],
  ["blocked", EXIT.refused],
  ["cancelled", EXIT.cancelled],
];

function exitCodeOf(endings: readonly Ending[]): number {
  const worst = EXITS.find(([status]) => endings.some((ending) => ending.status === status));
  return worst?.[1] ?? EXIT.done;
}

/** A recruiter belongs to one tenant, so several tenants need one each. */
async function recruiterFor(
  context: TunerContext,
  tenantId: string,
  { recruiter, isSeveral }: { recruiter?: string; isSeveral: boolean },
): Promise<string> {
  const { text } = context;
  const call = callIn(context);
  if (isSeveral) {
    return await recruiterAmong(call, tenantId, namesIn(recruiter))
      .catch(advising("recruiter_required", commandWords(text).tenants.noRecruiter));
  }
  const resolved = await resolveRecruiter(call, { tenantId, recruiterUsername: recruiter })
    .catch(advising("recruiter_required", text.terminal.whichRecruiter));
  return resolved.recruiterUsername;
}

export const tune = command({
  args: ["[FILE]"],
  about:
    "FILE is YAML with a reason, what to change (patch, add, remove) and up to three cases.\n" +
    "You are asked twice: before the evaluation and before saving. With no terminal and no\n" +
    "--yes, nothing is saved.",
  options: {
    ...LOCAL_OPTION,
    tenant: { value: "ID", help: "the tenant, or several as a,b (default: the recruiter's)" },
    recruiter: { value: "NAME", help: "the recruiter whose account answers; one for each tenant" },
    undo: { help: "take back the write whose ID stands in place of FILE, or else the newest" },
    "all-cases": { help: "save only if no imported question newly fails" },
    ...BY_OPTION,
    yes: { help: "answer both questions with yes" },
    ...JSON_OPTION,
  },
  example: "countersign tune change.yaml --local",
  async run(flags, [argument], host) {
    const context = contextFor(flags, host);
    const { text } = context;
    const say = commandWords(text);
    const looksLikeFile = argument !== undefined && /[./\\]/.test(argument);
    if (flags.undo ? looksLikeFile : argument === undefined) throw usageError(say.usage.fileOrUndo);
    const change = flags.undo ? undefined : await readChangeFile(argument!, host.cwd, text);
    const tenantIds = await tenantsFor(context, flags);
    const isSeveral = tenantIds.length > 1;
    if (flags.undo && argument && isSeveral) throw usageError(say.usage.undoOneTenant);

    const output = flags.json ? host.stderr : host.stdout;
    const session: Session = {
      context,
      host,
      person: personFor(flags, host),
      show(blocks: Block[]) {
        show(host, blocks, output);
        output.write("\n");
      },
      async planFor(tenantId) {
        const saved = await policyOf(context, tenantId);
        return change ? planFor(change, saved, text) : await undoPlan(context, saved, argument);
      },
      recruiterFor: (tenantId) => recruiterFor(context, tenantId, { ...flags, isSeveral }),
    };
    const options = { yes: flags.yes, allCases: flags["all-cases"] };
    const dialogue = new TuneDialogue(session, tenantIds, options);
    await dialogue.run();

    const endings = dialogue.runs.map(({ tenantId, ending }) => ({ tenantId, ...ending }));
    const code = exitCodeOf(endings);
    if (isSeveral) {
      const rerun = { text: flags.undo ? say.tenants.rerunUndo : say.tenants.rerun };
      session.show([...dialogue.table("cancelled"), ...code === EXIT.done ? [] : [rerun]]);
    }
    if (flags.json) showJson(host, isSeveral ? { tenants: endings } : endings[0]);
    return code;
  },
});
