import { constants, existsSync } from "node:fs";
import { access, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { auditorFor } from "../../app/auditor.ts";
import { CountersignError } from "../../base/errors.ts";
import { randomHex } from "../../base/ids.ts";
import { causeInWords, draftBlocks, draftReport } from "../../tuner/audit/audit_text.ts";
import { changeFileOf } from "../../tuner/audit/draft_file.ts";
import {
  improve as improveGroup,
  isLargeEnough,
  mostModelCalls,
  type NoDraft,
} from "../../tuner/audit/improve.ts";
import { type Audit, type Draft, keepDraft, readAudit } from "../../tuner/audit/kept_audits.ts";
import { groupsOf } from "../../tuner/audit/problems.ts";
import { forOperator } from "../../tuner/change/step.ts";
import { auditFile } from "../../tuner/console/pages/audit.ts";
import { auditWords } from "../../tuner/locales/audit_words.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { callIn, commandFor, type TunerContext } from "../../tuner/policy/context.ts";
import { command, EXIT, JSON_OPTION, positive, usageError } from "../command.ts";
import { type Host, progress, show, showJson } from "../host.ts";
import {
  contextFor,
  policyOf,
  RECRUITER_OPTION,
  TENANT_OPTIONS,
  tenantFor,
  unlessMistyped,
} from "./options.ts";
import { advising } from "./tenant_run.ts";

const USUAL_ROUNDS = 3;
const MAX_ROUNDS = 10;

/** Throws before any model is asked, so that a wrong name costs nothing. */
async function requireFree(path: string, cwd: string, text: Catalogue): Promise<void> {
  const say = auditWords(text).improve;
  if (existsSync(resolve(cwd, path))) throw usageError(say.exists(path));
  await access(`${dirname(resolve(cwd, path))}/.`, constants.W_OK).catch(() => {
    throw usageError(say.cannotWrite(path));
  });
}

/** Says what the drafting may cost, and then runs it. */
async function draftFor(
  context: TunerContext,
  host: Host,
  audit: Audit,
  wanted: { group?: number; rounds: number; recruiter?: string },
): Promise<Draft | NoDraft> {
  const { text } = context;
  const say = auditWords(text).improve;
  if (!audit.counts) throw new CountersignError("invalid", "audit_unfinished", say.auditUnfinished);
  const { groups } = groupsOf(audit.rows);
  const group = groups[(wanted.group ?? 1) - 1];
  if (groups.length === 0) return "no_problems";
  if (!group) throw usageError(say.noGroup(groups.length));
  if (!isLargeEnough(group)) return "too_few";

  const options = { signal: host.trapSignals(), progress: (step: string) => progress(host, step) };
  const call = callIn(context, options);
  const found = await auditorFor(call, await policyOf(context, audit.tenantId), wanted.recruiter);
  const auditor = { ...found, criteria: audit.criteria };
  if (!auditor.model) throw new CountersignError("failed", "configuration_error", say.needsModel);
  await auditor.recruiter().catch(advising("recruiter_required", text.terminal.whichRecruiter));
  const calls = mostModelCalls(auditor, audit, group, wanted.rounds);
  progress(host, say.starting(causeInWords(group, text), wanted.rounds, calls));
  return await improveGroup(auditor, audit, group, wanted.rounds).catch((error: unknown) => {
    throw forOperator(error, call);
  });
}

/** `countersign improve`. */
export const improve = command({
  args: ["[ID]"],
  about: "ID is an audit's (default: the newest). A model drafts a change, which is tried on\n" +
    "conversations that it never saw. It is written as a file for tune; no policy is saved.",
  options: {
    ...TENANT_OPTIONS,
    ...RECRUITER_OPTION,
    group: { value: "N", help: "the group's number in the audit (default: 1, the worst)" },
    rounds: { value: "N", help: `the most drafts to try (default: ${USUAL_ROUNDS})` },
    out: { value: "FILE", help: "the change file to write; its evidence goes beside it" },
    ...JSON_OPTION,
  },
  example: "countersign improve --out change.yaml --local",
  async run(flags, [id], host) {
    const context = contextFor(flags, host);
    const { text } = context;
    const say = auditWords(text).improve;
    const group = positive("group", flags.group, { whole: true });
    const rounds = positive("rounds", flags.rounds, { whole: true, max: MAX_ROUNDS }) ??
      USUAL_ROUNDS;
    const file = flags.out ?? `change-${randomHex(2)}.yaml`;
    const evidence = `${file.replace(/\.ya?ml$/i, "")}.html`;
    for (const path of [file, evidence]) await requireFree(path, host.cwd, text);
    const tenantId = await tenantFor(context, flags);
    const audit = await readAudit(context, tenantId, id?.toLowerCase())
      .catch(unlessMistyped(context, tenantId));

    const draft = await draftFor(context, host, audit, { ...flags, group, rounds });
    if (typeof draft === "string") {
      const message = say.noDraft[draft];
      if (flags.json) showJson(host, { status: draft, auditId: audit.id, message });
      else show(host, [{ text: message }]);
      return draft === "no_problems" || draft === "not_reproduced" ? EXIT.done : EXIT.refused;
    }

    await keepDraft(context, audit, draft);
    await writeFile(resolve(host.cwd, file), changeFileOf(draft, text), { flag: "wx" });
    const { html } = await auditFile(context, audit);
    await writeFile(resolve(host.cwd, evidence), html, { flag: "wx" });
    if (flags.json) {
      showJson(host, {
        status: "drafted",
        auditId: audit.id,
        file,
        evidence,
        ...draftReport(draft),
      });
    } else {
      show(host, [...draftBlocks(draft, text), {
        text: say.written(file, evidence),
        tone: "good",
      }]);
      host.stdout.write(`\n${say.next(commandFor(context, tenantId, "tune", file))}\n`);
    }
    return EXIT.done;
  },
});
