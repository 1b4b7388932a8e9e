// The newest audit and replays, as an assistant reads them.
import { type Block, toMarkdown } from "../../base/text/blocks.ts";
import { listReplays, readReplay } from "../evaluation/questions/kept_replays.ts";
import { tallyOf, worstFirst } from "../evaluation/questions/replay_rows.ts";
import { replayVerdict } from "../evaluation/questions/replay_text.ts";
import { auditWords } from "../locales/audit_words.ts";
import { pageWords } from "../locales/page_words.ts";
import type { TunerContext } from "../policy/context.ts";
import type { PolicyFindings } from "../ras/audit_outputs.ts";
import { auditBlocks, auditReport, draftBlocks, draftReport } from "./audit_text.ts";
import { listAudits, readAudit, readDraft } from "./kept_audits.ts";

/** A result must leave room in the assistant's context. */
const MOST = { groups: 8, examples: 3, replays: 3, rows: 5 };

/** What is kept about a tenant. It makes no request. */
export async function findingsOf(
  context: TunerContext,
  tenantId: string,
): Promise<{ output: PolicyFindings; report: Block[] }> {
  const { text } = context;
  const output: PolicyFindings = { tenantId, replays: [], operatorSummary: "" };
  const report: Block[] = [];
  const [newest] = await listAudits(context, tenantId);
  if (newest) {
    const audit = await readAudit(context, tenantId, newest.id);
    const whole = auditReport(audit, text, MOST.examples);
    output.audit = { ...whole, groups: whole.groups.slice(0, MOST.groups) };
    const draft = await readDraft(context, audit);
    output.draft = draft && draftReport(draft);
    report.push(...auditBlocks(audit, text), ...draft ? draftBlocks(draft, text) : []);
  } else report.push({ text: auditWords(text).none });

  const verdicts: string[] = [];
  for (const { id } of (await listReplays(context, tenantId)).slice(0, MOST.replays)) {
    const replay = await readReplay(context, tenantId, id);
    const { at, reason, basePolicyVersion, patch, finished, rows } = replay;
    const worst = worstFirst(rows).filter(({ outcome }) => outcome !== "same").slice(0, MOST.rows);
    const counts = tallyOf(rows);
    output.replays.push({ id, at, reason, basePolicyVersion, patch, finished, counts, worst });
    verdicts.push(text.pair(reason, replayVerdict(replay, text).text));
  }
  if (verdicts.length > 0) {
    report.push({ heading: pageWords(text).tabs.replays }, { bullets: verdicts });
  }
  return { output: { ...output, operatorSummary: toMarkdown(report) }, report };
}
