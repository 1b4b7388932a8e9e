import type { Block } from "../../base/text/blocks.ts";
import { callIn, type TunerContext } from "../../tuner/policy/context.ts";
import { hasExpectations } from "../../tuner/evaluation/expectations.ts";
import type { Conversation, Expectations } from "../../tuner/ras/inputs.ts";
import {
  importQuestions,
  keptQuestions,
  removeQuestions,
} from "../../tuner/evaluation/questions/questions.ts";
import { importChats } from "../../tuner/evaluation/questions/conversations.ts";
import { idOf, removeCases, saveCases, savedCases } from "../../tuner/evaluation/saved_cases.ts";
import { recruitersOf } from "../../tuner/policy/recruiter.ts";
import { requireTenant } from "../../tuner/tools/tenants.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { timeInWords } from "../../tuner/locales/settings_in_words.ts";
import { command, EXIT, type Group, JSON_OPTION } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { readCasesFile } from "./files.ts";
import { contextFor, TENANT_OPTIONS, tenantFor, unlessMistyped } from "./options.ts";

const OPTIONS = { ...TENANT_OPTIONS, ...JSON_OPTION };

function finish(host: Host, { json }: { json: boolean }, output: object, report: Block[]): number {
  if (json) showJson(host, output);
  else show(host, report);
  return EXIT.done;
}

/** Says so if some of these cases would not be used. */
function replayNote({ settings, text }: TunerContext, cases: readonly Expectations[]): Block[] {
  const allAreUsed = settings.rules.replaySavedCases || cases.every(hasExpectations);
  return allAreUsed ? [] : [{ text: text.cases.notReplayed, tone: "warning" }];
}

function caseInWords(each: Conversation & Expectations, text: Catalogue): string {
  const say = commandWords(text).questions;
  const { conversationHistory = [], candidateMessage, must_say, must_not_say } = each;
  let words = [...conversationHistory, candidateMessage].join(" / ");
  if (must_say?.length) words = text.aside(words, text.pair(say.mustSay, text.list(must_say)));
  if (must_not_say?.length) {
    words = text.aside(words, text.pair(say.mustNotSay, text.list(must_not_say)));
  }
  return words;
}

const list = command({
  options: { imported: { help: "list the imported questions instead" }, ...OPTIONS },
  example: "countersign cases list --local",
  async run(flags, _args, host) {
    const context = contextFor(flags, host);
    const { text } = context;
    const say = commandWords(text).questions;
    const tenantId = await tenantFor(context, flags);
    const { cases, damaged } = await savedCases(context, tenantId);
    const questions = await keptQuestions(context, tenantId);
    if (cases.length + questions.length === 0) await requireTenant(callIn(context), tenantId);

    if (flags.imported) {
      const rows = questions.map((each) => [each.id, caseInWords(each, text)]);
      const table = rows.length > 0 ? { columns: say.columns, rows } : { text: say.none(tenantId) };
      return finish(host, flags, { tenantId, questions }, [table]);
    }
    const rows = cases.map((each) => [
      each.id,
      caseInWords(each, text),
      text.cases.origins[each.origin],
      timeInWords(each.savedAt),
    ]);
    const report = [
      rows.length > 0 ? { columns: text.cases.columns, rows } : { text: text.cases.none },
      ...replayNote(context, cases),
      { bullets: damaged.map(text.cases.damaged) },
    ];
    if (questions.length > 0) report.push({ text: say.also(questions.length) });
    return finish(host, flags, { tenantId, cases, damaged, imported: questions.length }, report);
  },
});

const add = command({
  args: ["FILE"],
  about: "FILE is a YAML list of candidates' messages, or of mappings with candidateMessage,\n" +
    "conversationHistory, must_say and must_not_say. It may stand under cases:, as for tune.",
  options: OPTIONS,
  example: "countersign cases add cases.yaml --local",
  async run(flags, [path = ""], host) {
    const context = contextFor(flags, host);
    const tenantId = await tenantFor(context, flags);
    const cases = await readCasesFile(path, host.cwd, context.text);
    // Cases saved under a mistyped tenant would protect nobody.
    await requireTenant(callIn(context), tenantId);
    const added = await saveCases(context, tenantId, cases, "added");
    const known = new Set(cases.map(idOf)).size - added.length;
    const report = [{ text: context.text.cases.added(added.length, known) }];
    return finish(host, flags, { tenantId, added }, [...report, ...replayNote(context, cases)]);
  },
});

const importFile = command({
  args: ["FILE"],
  about: "FILE is xlsx, CSV, or text with one question to a line. A tenant keeps up to 2,000.\n" +
    "Repeats are dropped, and phone and ID numbers are masked.",
  options: {
    column: { value: "NAME", help: "the heading or letter of the questions' column" },
    encoding: { value: "NAME", help: "a text file's encoding, such as gbk (default: UTF-8)" },
    recruiter: {
      value: "NAME",
      multiple: true,
      help: "a name under which the recruiter writes; may be repeated",
    },
    replace: { help: "drop the questions that were imported before" },
    ...OPTIONS,
  },
  example: "countersign cases import questions.xlsx --local",
  async run(flags, [path = ""], host) {
    const context = contextFor(flags, host);
    const say = commandWords(context.text).questions;
    const { readQuestionFile } = await import("../../tuner/evaluation/questions/question_file.ts");
    const tenantId = await tenantFor(context, { tenant: flags.tenant });
    const call = callIn(context);
    await requireTenant(call, tenantId);
    const typed = flags.recruiter.flatMap((names) => names.split(/[,，、]/));
    // Only an administrator's token may list a tenant's accounts.
    const recruiters = [...typed, ...await recruitersOf(call, tenantId).catch(() => [])];
    const options = { cwd: host.cwd, column: flags.column, encoding: flags.encoding, recruiters };
    const { questions, chats, notes } = await readQuestionFile(path, options, context.text);

    const imported = await importQuestions(context, tenantId, questions, flags);
    await importChats(context, tenantId, chats, flags);
    if (chats.length > 0) notes.push(say.chats(chats.length));
    if (imported.masked > 0) notes.push(say.masked(imported.masked));
    return finish(host, flags, { tenantId, ...imported, chats: chats.length, notes }, [
      { text: say.imported(imported.added, imported.repeats, imported.total), tone: "good" },
      { bullets: notes },
      { text: say.next },
    ]);
  },
});

const remove = command({
  args: ["ID..."],
  options: OPTIONS,
  example: "countersign cases remove 3fa85f64 --local",
  async run(flags, ids, host) {
    const context = contextFor(flags, host);
    const tenantId = await tenantFor(context, flags);
    const removed = [...new Set(ids.map((id) => id.toLowerCase()))];
    const questions = await keptQuestions(context, tenantId);
    const questionIds = new Set(questions.map(({ id }) => id));
    const isQuestion = (id: string): boolean => questionIds.has(id);
    // This throws for an unknown id, before anything is removed.
    await removeCases(context, tenantId, removed.filter((id) => !isQuestion(id)))
      .catch(unlessMistyped(context, tenantId));
    if (removed.some(isQuestion)) await removeQuestions(context, tenantId, removed);
    const report = [{ text: context.text.cases.removed(removed.length) }];
    return finish(host, flags, { tenantId, removed }, report);
  },
});

export const cases: Group = {
  example: "countersign cases add cases.yaml --local",
  fallback: "list",
  commands: {
    list: { summary: "list the saved cases", load: () => Promise.resolve(list) },
    add: { summary: "save the cases in a YAML file", load: () => Promise.resolve(add) },
    import: {
      summary: "keep candidates' questions from a chat export, for replay",
      load: () => Promise.resolve(importFile),
    },
    remove: {
      summary: "remove saved cases or imported questions",
      load: () => Promise.resolve(remove),
    },
  },
};
