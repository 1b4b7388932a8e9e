import { CountersignError } from "../../core/errors.ts";
import type { TunerContext } from "../../tuner/context.ts";
import { newest } from "../../tuner/history.ts";
import type { HistoryEntry } from "../../tuner/outputs.ts";
import { leavesInWords } from "../../tuner/text/history_text.ts";
import { timeInWords } from "../../tuner/text/settings_in_words.ts";
import { callTool, tools } from "../../tuner/tools/mod.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { showJson } from "../host.ts";
import { readChangeFile, stockCases } from "./files.ts";
import { contextFor, TENANT_OPTIONS, tenantFor } from "./options.ts";
import { type Ending, type Plan, TuneDialogue } from "./tune_dialogue.ts";

const EXITS: Record<Ending["status"], number> = {
  saved: EXIT.done,
  unchanged: EXIT.done,
  blocked: EXIT.refused,
  invalid: EXIT.invalid,
  cancelled: EXIT.cancelled,
};

/** The newest saved write, taken back. */
async function undoPlan(context: TunerContext, tenantId: string): Promise<Plan> {
  const { text } = context;
  const { policyVersion } = (await callTool(context, tools.getPolicy, { tenantId })).output;
  // A write whose answer was lost did not happen if its base is still in force.
  const landed = ({ kind, outcome, basePolicyVersion }: HistoryEntry): boolean =>
    kind === "write" && (outcome === "saved" || basePolicyVersion !== policyVersion);
  const { found: [last], unreadable } = await newest(context, tenantId, 1, landed);
  const notes = unreadable > 0 ? [text.history.unreadable(unreadable)] : [];
  if (!last?.entry.undoPatch) {
    const message = text.sentences([
      ...notes,
      last ? text.history.noUndo : text.terminal.nothingToUndo,
    ]);
    throw new CountersignError("refused", "nothing_to_undo", message);
  }
  const { entry } = last;
  const reason = text.terminal.undoing(timeInWords(entry.at), entry.reason ?? "");
  const patch = last.entry.undoPatch;
  const stock = stockCases(patch, text);
  notes.unshift(reason, ...leavesInWords(entry, text), ...stock.notes);
  return { patch, reason, cases: stock.cases, notes, expectedVersion: entry.policyVersion };
}

export const tune = command({
  args: ["[FILE]"],
  about:
    "FILE is YAML with patch, reason and, if you like, up to three cases. You are asked twice:\n" +
    "before the evaluation and before saving. With no terminal and no --yes, nothing is saved.",
  options: {
    ...TENANT_OPTIONS,
    recruiter: { value: "NAME", help: "the recruiter whose account answers" },
    undo: { help: "take the tenant's newest write back, in place of FILE" },
    yes: { help: "answer both questions with yes" },
    ...JSON_OPTION,
  },
  example: "countersign tune change.yaml --local",
  async run(flags, [path], host) {
    if (flags.undo === (path !== undefined)) throw usageError("give either FILE or --undo");
    const context = contextFor(flags, host);
    const file = path === undefined
      ? undefined
      : await readChangeFile(path, host.cwd, context.text);
    const tenantId = await tenantFor(context, flags);
    const plan = file ?? await undoPlan(context, tenantId);
    const ending = await new TuneDialogue(context, host, flags).run(tenantId, plan);
    if (flags.json) showJson(host, { tenantId, ...ending });
    return EXITS[ending.status];
  },
});
