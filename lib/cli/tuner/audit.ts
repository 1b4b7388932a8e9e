import { resolve } from "node:path";
import { auditorFor } from "../../app/auditor.ts";
import { CountersignError } from "../../base/errors.ts";
import { readUserFile } from "../../base/user_files/text_file.ts";
import { auditBlocks, auditReport, statusOf } from "../../tuner/audit/audit_text.ts";
import type { Auditor } from "../../tuner/audit/auditor.ts";
import { type Audit, readAudit } from "../../tuner/audit/kept_audits.ts";
import { type Exchange, groupsOf } from "../../tuner/audit/problems.ts";
import { prepareAudit, runAudit } from "../../tuner/audit/run_audit.ts";
import { answeredIn, importedExchanges } from "../../tuner/audit/sources.ts";
import { readQuestionFile } from "../../tuner/evaluation/questions/question_file.ts";
import { auditWords } from "../../tuner/locales/audit_words.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { callIn, commandFor, type TunerContext } from "../../tuner/policy/context.ts";
import { recruitersOf } from "../../tuner/policy/recruiter.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { type Host, progress, show, showJson } from "../host.ts";
import {
  contextFor,
  formatFor,
  namesIn,
  policyOf,
  TENANT_OPTIONS,
  tenantFor,
  unlessMistyped,
} from "./options.ts";
import { progressBar } from "./replay_progress.ts";
import { advising } from "./tenant_run.ts";

const FORMATS = ["text", "json", "html"] as const;
const MAX_CRITERIA = 30;
const EXITS = { clean: EXIT.done, weak: EXIT.done, fails: EXIT.refused, unfinished: EXIT.failed };

/** One criterion to a line. A list's marks and numbers are dropped, and so are comments. */
async function readCriteria(path: string, cwd: string, text: Catalogue): Promise<string[]> {
  const source = await readUserFile(resolve(cwd, path), path, text.terminal.files);
  const criteria = source.split(/[\r\n]/)
    .map((line) => line.replace(/^\s*(?:[-*•]\s|\d+[.、)）](?!\d))/, "").trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
  if (criteria.length > 0 && criteria.length <= MAX_CRITERIA) return criteria;
  const message = auditWords(text).badCriteria(path, MAX_CRITERIA);
  throw new CountersignError("invalid", "invalid_file", message);
}

/** The bot's replies in an export. */
async function readExport(
  { call, saved }: Auditor,
  host: Host,
  path: string,
  { column, encoding, recruiter }: Partial<Record<"column" | "encoding" | "recruiter", string>>,
): Promise<Exchange[]> {
  // Only an administrator's token may list a tenant's accounts.
  const accounts = await recruitersOf(call, saved.tenantId).catch(() => []);
  const options = {
    cwd: host.cwd,
    column,
    encoding,
    recruiters: [...namesIn(recruiter), ...accounts],
  };
  const { chats } = await readQuestionFile(path, options, call.text);
  return answeredIn(chats, call.text);
}

/** Says what the audit will cost, and then runs it with a progress bar. */
async function auditWithProgress(
  auditor: Auditor,
  host: Host,
  { said, restart }: { said: Exchange[] | undefined; restart: boolean },
): ReturnType<typeof runAudit> {
  const { call, saved } = auditor;
  const { text } = call;
  const say = auditWords(text);
  const exchanges = said ?? await importedExchanges(call, saved.tenantId);
  const prepared = await prepareAudit(auditor, said ? "export" : "replay", exchanges, { restart })
    .catch(advising("recruiter_required", text.terminal.whichRecruiter));
  const done = prepared.heading.total - prepared.left;
  if (done > 0) progress(host, commandWords(text).replay.resuming(done));
  progress(host, say.starting(prepared.left, prepared.modelCalls));
  if (!said && !call.settings.local) progress(host, say.requests(prepared.waiting.length));
  try {
    return await runAudit(auditor, prepared, progressBar(host, text));
  } finally {
    host.stderr.write(host.stderr.isTTY ? "\n\n" : "\n");
  }
}

/** The commands go on lines of their own, unwrapped, so that they can be copied. */
function showAudit(host: Host, context: TunerContext, audit: Audit): void {
  const { id, tenantId, rows, counts } = audit;
  const say = auditWords(context.text);
  const whole = commandFor(context, tenantId, "audit", "--show", id);
  show(host, auditBlocks(audit, context.text));
  host.stdout.write(`\n${say.whole(`${whole} --format html > audit.html`)}\n`);
  if (!counts || groupsOf(rows).groups.length === 0) return;
  host.stdout.write(`${say.next(commandFor(context, tenantId, "improve", id))}\n`);
}

/** `countersign audit`. */
export const audit = command({
  args: ["[FILE]"],
  about: "FILE is a chat export with the bot's replies. With none, the imported chats are\n" +
    "replayed under today's policy. Exits 1 when a reply is false or breaks a rule.",
  options: {
    ...TENANT_OPTIONS,
    recruiter: { value: "NAME", help: "the account that answers, or its names in FILE as a,b" },
    criteria: { value: "FILE", help: "what you want of every reply, one sentence to a line" },
    column: { value: "NAME", help: "the heading or letter of the messages' column" },
    encoding: { value: "NAME", help: "the export's encoding, such as gbk (default: UTF-8)" },
    restart: { help: "start again, and do not go on from an unfinished run" },
    show: { value: "ID", help: "show a kept audit" },
    format: { value: "FORMAT", help: `${FORMATS.join(", ")}; html is a page to print or send` },
    ...JSON_OPTION,
  },
  example: "countersign audit chats.xlsx --local",
  async run(flags, [path], host) {
    const context = contextFor(flags, host);
    const { text } = context;
    if (path !== undefined && flags.show) throw usageError(auditWords(text).showAlone);
    const format = formatFor(flags, FORMATS, text);
    const { cwd } = host;
    const own = flags.criteria ? await readCriteria(flags.criteria, cwd, text) : [];
    const tenantId = await tenantFor(context, flags);

    let result: Awaited<ReturnType<typeof runAudit>>;
    if (flags.show) {
      result = await readAudit(context, tenantId, flags.show.toLowerCase())
        .catch(unlessMistyped(context, tenantId));
    } else {
      const saved = await policyOf(context, tenantId);
      const options = {
        signal: host.trapSignals(),
        progress: (step: string) => progress(host, step),
      };
      const auditor = await auditorFor(callIn(context, options), saved, flags.recruiter);
      auditor.criteria = [...new Set([...auditor.criteria, ...own])];
      const said = path === undefined ? undefined : await readExport(auditor, host, path, flags);
      result = await auditWithProgress(auditor, host, { said, restart: flags.restart });
    }

    const { stoppedBy } = result;
    if (format === "text") showAudit(host, context, result);
    else if (format === "json") showJson(host, { ...auditReport(result, text), error: stoppedBy });
    else {
      const { auditFile } = await import("../../tuner/console/pages/audit.ts");
      host.stdout.write((await auditFile(context, result)).html);
    }
    if (stoppedBy) progress(host, stoppedBy.message);
    if (!flags.show && !result.counts) progress(host, commandWords(text).replay.resume);
    if (stoppedBy) return stoppedBy.kind === "cancelled" ? EXIT.cancelled : EXIT.failed;
    return EXITS[statusOf(result)];
  },
});
