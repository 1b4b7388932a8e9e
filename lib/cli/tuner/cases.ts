import { codeOf } from "../../core/errors.ts";
import type { Block } from "../../text/blocks.ts";
import type { TunerContext } from "../../tuner/context.ts";
import { idOf, removeCases, saveCases, savedCases } from "../../tuner/saved_cases.ts";
import { timeInWords } from "../../tuner/text/settings_in_words.ts";
import { callTool, tools } from "../../tuner/tools/mod.ts";
import { type Command, command, EXIT, type Group, JSON_OPTION } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { readCasesFile } from "./files.ts";
import { contextFor, TENANT_OPTIONS, tenantFor } from "./options.ts";

type Work = (
  on: { context: TunerContext; tenantId: string; args: string[]; host: Host },
) => Promise<{ output: object; report: Block[] }>;

function casesCommand(help: Pick<Command, "args" | "about" | "example">, work: Work): Command {
  return command({
    ...help,
    options: { ...TENANT_OPTIONS, ...JSON_OPTION },
    async run(flags, args, host) {
      const context = contextFor(flags, host);
      const tenantId = await tenantFor(context, flags);
      const { output, report } = await work({ context, tenantId, args, host });
      if (flags.json) showJson(host, { tenantId, ...output });
      else show(host, report);
      return EXIT.done;
    },
  });
}

function replayNote({ settings, text }: TunerContext): Block[] {
  return settings.rules.replaySavedCases ? [] : [{ text: text.cases.notReplayed, tone: "warning" }];
}

const list = casesCommand(
  { example: "countersign cases list --local" },
  async ({ context, tenantId }) => {
    const { text } = context;
    const output = await savedCases(context, tenantId);
    const rows = output.cases.map((
      { id, conversationHistory = [], candidateMessage, origin, savedAt },
    ) => [
      id,
      [...conversationHistory, candidateMessage].join(" / "),
      text.cases.origins[origin],
      timeInWords(savedAt),
    ]);
    const table = rows.length > 0
      ? [{ columns: text.cases.columns, rows }, ...replayNote(context)]
      : [{ text: text.cases.none }];
    return { output, report: [...table, { bullets: output.damaged.map(text.cases.damaged) }] };
  },
);

const add = casesCommand({
  args: ["FILE"],
  about: "FILE is a YAML list of candidates' messages, or of mappings with candidateMessage and\n" +
    "conversationHistory. The list may stand under cases:, as in a file for tune.",
  example: "countersign cases add cases.yaml --local",
}, async ({ context, tenantId, args: [path = ""], host }) => {
  const conversations = await readCasesFile(path, host.cwd, context.text);
  // Cases saved under a mistyped tenant would protect nobody. A service that is away is no reason to refuse.
  await callTool(context, tools.getPolicy, { tenantId }).catch((error: unknown) => {
    if (/^(not_found|forbidden|invalid_input)$/.test(codeOf(error) ?? "")) throw error;
  });
  const added = await saveCases(context, tenantId, conversations, "added");
  const known = new Set(conversations.map(idOf)).size - added.length;
  const report = [{ text: context.text.cases.added(added.length, known) }, ...replayNote(context)];
  return { output: { added }, report };
});

const remove = casesCommand({
  args: ["ID..."],
  example: "countersign cases remove 3fa85f64 --local",
}, async ({ context, tenantId, args }) => {
  const removed = [...new Set(args.map((id) => id.toLowerCase()))];
  await removeCases(context, tenantId, removed);
  return { output: { removed }, report: [{ text: context.text.cases.removed(removed.length) }] };
});

export const cases: Group = {
  example: "countersign cases add cases.yaml --local",
  fallback: "list",
  commands: {
    list: { summary: "list the saved cases", load: () => Promise.resolve(list) },
    add: { summary: "save the cases in a YAML file", load: () => Promise.resolve(add) },
    remove: { summary: "remove saved cases", load: () => Promise.resolve(remove) },
  },
};
