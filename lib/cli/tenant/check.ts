// `countersign tenant check`.
import { basename, extname, resolve } from "node:path";
import { loadTenant, replyChecker, tenantListings } from "../../app/tenants.ts";
import type { Issue } from "../../tuner/authority/facts/fact_check.ts";
import type { Listing } from "../../tuner/authority/tenants/folder.ts";
import { parseTenant, type Tenant } from "../../tuner/authority/tenants/tenant.ts";
import { TENANT_WORDS, type TenantWords } from "../../tuner/locales/tenant_words.ts";
import { textFor } from "../../tuner/locales/authority_words.ts";
import type { Block } from "../../base/text/blocks.ts";
import { CountersignError } from "../../base/errors.ts";
import { printable } from "../../base/text/escape.ts";
import { readUserFile } from "../../base/user_files/text_file.ts";
import { command, EXIT, JSON_OPTION, usageError } from "../command.ts";
import { type Host, show, showJson } from "../host.ts";
import { summaryOf } from "./inspect.ts";

/** The tenant with this id, or in this file. An id holds no dot and no slash. */
async function tenantNamed(name: string, host: Host, words: TenantWords): Promise<Tenant> {
  if (!/[./\\]/.test(name)) return await loadTenant(host.env, name);
  const source = await readUserFile(resolve(host.cwd, name), name, words.file);
  return parseTenant(basename(name, extname(name)), source, name, words);
}

/** A recruiter whom two tenants name can be resolved to neither. */
function sharedRecruiters(listings: Listing[], words: TenantWords): string[] {
  const owners = new Map<string, string>();
  const problems: string[] = [];
  for (const listing of listings) {
    if ("problem" in listing || listing.tenant.status !== "ready") continue;
    for (const name of new Set(listing.tenant.recruiters)) {
      const owner = owners.get(name);
      if (owner) {
        problems.push(`${listing.path ?? listing.id}: ${words.recruiterTaken(name, owner)}`);
      } else owners.set(name, listing.id);
    }
  }
  return problems;
}

function reportFiles(listings: Listing[], json: boolean, host: Host, words: TenantWords): number {
  const tenants = listings.map(summaryOf);
  const problems = [
    ...tenants.flatMap(({ problem }) => problem ?? []),
    ...sharedRecruiters(listings, words),
  ];
  if (json) showJson(host, { ok: problems.length === 0, tenants, problems });
  else {
    const sound = tenants.filter(({ problem }) => !problem);
    for (const { id, shops = 0 } of sound) {
      show(host, [{ text: words.sound(id, shops), tone: "good" }]);
    }
    for (const problem of problems) host.stderr.write(`${printable(problem)}\n`);
  }
  return problems.length > 0 ? EXIT.invalid : EXIT.done;
}

async function reportReply(
  reply: string,
  tenant: Tenant,
  json: boolean,
  host: Host,
): Promise<number> {
  const text = textFor(host.env);
  const words = TENANT_WORDS[text.locale];
  const checkReply = replyChecker(host.env, tenant, new AbortController().signal);
  const { facts: report, byModel, failure } = await checkReply({ reply, candidateMessage: "" });
  if (failure) throw new CountersignError("failed", "model_failed", words.replyUnchecked(failure));
  const ok = report.blockingIssues.length === 0;
  const row = (verdict: string, { claim, expected }: Issue): string[] => [claim, verdict, expected];
  const { contradicted, unsupported, noted } = words.verdicts;
  const rows = [
    ...report.blockingIssues.map((issue) =>
      row(issue.status === "contradicted" ? contradicted : unsupported, issue)
    ),
    ...report.nonBlockingIssues.map((issue) => row(noted, issue)),
  ];
  const blocks: Block[] = [
    ok
      ? { text: words.replyPasses(report.claims.length), tone: "good" }
      : { text: words.replyFails, tone: "bad" },
  ];
  if (rows.length > 0) blocks.push({ columns: words.issueHeadings, rows });
  if (!byModel) blocks.push({ text: words.rulesOnly });
  if (json) showJson(host, { ok, byModel, ...report });
  else show(host, blocks);
  return ok ? EXIT.done : EXIT.refused;
}

/** `countersign tenant check`. */
export const check = command({
  args: ["[ID|FILE]"],
  options: {
    reply: {
      value: "TEXT",
      help: "hold this reply against the tenant's facts, by the model if one is set",
    },
    ...JSON_OPTION,
  },
  about:
    "With no argument it checks every tenant. Exits 2 for a mistake in a file, and 1 for a false reply.",
  example: "countersign tenant check demo --reply 徐家汇店时薪30元",
  async run({ reply, json }, [name], host) {
    const words = TENANT_WORDS[textFor(host.env).locale];
    if (name === undefined) {
      if (reply !== undefined) throw usageError(words.replyNeedsTenant);
      return reportFiles(await tenantListings(host.env), json, host, words);
    }
    const tenant = await tenantNamed(name, host, words);
    if (reply !== undefined) return await reportReply(reply, tenant, json, host);
    return reportFiles([{ id: tenant.id, path: undefined, tenant }], json, host, words);
  },
});
