// The Audits screen: one of a tenant's audits, and the button that takes its draft to the gate.
import { type Content, markup } from "../../base/text/html/markup.ts";
import { notice } from "../../base/text/html/parts.ts";
import {
  type Audit,
  type AuditHeading,
  listAudits,
  readAudit,
  readDraft,
} from "../audit/kept_audits.ts";
import { groupsOf } from "../audit/problems.ts";
import { auditWords } from "../locales/audit_words.ts";
import { timeInWords } from "../locales/settings_in_words.ts";
import { callIn, commandFor } from "../policy/context.ts";
import { requireTenant } from "../tools/tenants.ts";
import { auditFile, auditSummary, draftPart, groupsPart } from "./pages/audit.ts";
import { type EvidenceFile, withoutToken } from "./pages/file.ts";
import {
  currentIf,
  emptyState,
  type Fields,
  fileButton,
  hiddenFields,
  linkTo,
  type Screen,
  type Site,
} from "./site.ts";
import { tenantScreen } from "./tenants.ts";

/** An audit can be read while the service is away, so the service is not waited for long. */
const PROBE_MS = 3000;

/** Links to the tenant's other audits. */
function othersPart(site: Site, headings: readonly AuditHeading[], shownId: string): Content {
  if (headings.length < 2) return undefined;
  const words = auditWords(site.context.text).page;
  const links = headings.map(({ id, tenantId: tenant, at, source }) =>
    markup`<li><a href="${linkTo(site, "/audits", { tenant, id })}" ${currentIf(id === shownId)}
      >${timeInWords(at)} · ${words.sources[source]}</a></li>`
  );
  const title = words.others(headings.length);
  return markup`<details class="others"><summary>${title}</summary><ul>${links}</ul></details>`;
}

/** The draft with its button, or the command that would make one. */
async function draftCard(site: Site, audit: Audit): Promise<Content> {
  const { context } = site;
  const { tenantId, id } = audit;
  const say = auditWords(context.text);
  const draft = await readDraft(context, audit);
  if (!draft) {
    const command = markup`<pre>${commandFor(context, tenantId, "improve", id)}</pre>`;
    return audit.counts && groupsOf(audit.rows).groups.length > 0 &&
      markup`<section class="card"><p>${say.page.noDraft}</p>${command}</section>`;
  }
  const ras = callIn(context, { signal: AbortSignal.timeout(PROBE_MS) }).ras();
  const saved = await ras.policy(tenantId).catch(() => undefined);
  const controls = saved && saved.policyVersion !== draft.basePolicyVersion
    ? notice(say.improve.outdated)
    : markup`<form class="row" method="post" action="${linkTo(site, "/draft")}">
      ${hiddenFields({ tenant: tenantId, entry: id })}
      <button class="primary">${say.page.start}</button>
    </form>`;
  return draftPart(withoutToken(context, draft), context.text, controls);
}

async function auditOf(site: Site, tenant: string, query: Fields): Promise<Content> {
  const { context } = site;
  const { text } = context;
  const headings = withoutToken(context, await listAudits(context, tenant));
  const id = query.id || headings[0]?.id;
  if (!id) {
    await requireTenant(callIn(context), tenant);
    const { page: words } = auditWords(text);
    const command = markup`<pre>${commandFor(context, tenant, "audit", "chats.xlsx")}</pre>`;
    return emptyState(words.none, words.noneHint, command);
  }
  const audit = withoutToken(context, await readAudit(context, tenant, id));
  const file = linkTo(site, "/audits/file", { tenant, id });
  return [
    markup`<div class="row tools">${othersPart(site, headings, id)}${fileButton(site, file)}</div>`,
    auditSummary(audit, headings, text),
    await draftCard(site, audit),
    groupsPart(audit, text),
  ];
}

/** The screen for the tenant and the audit that the query names. By default that is the newest. */
export function auditsScreen(site: Site, query: Fields): Promise<Screen> {
  return tenantScreen(site, "audits", query, {
    contentFor: (tenant) => auditOf(site, tenant, query),
  });
}

/** One audit as a self-contained page, which holds no link to the console. */
export async function auditDownload({ context }: Site, query: Fields): Promise<EvidenceFile> {
  return await auditFile(context, await readAudit(context, query.tenant ?? "", query.id ?? ""));
}
