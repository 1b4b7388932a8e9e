// A tenant's facts as an operator reads them, in a terminal or in the console.
import type { Block } from "../../../base/text/blocks.ts";
import type { Text } from "../../locales/authority_words.ts";
import { openingsOf } from "./openings.ts";
import { sharedAndOwn, type Term, TERMS, termsInWords } from "./shown_terms.ts";
import type { Tenant } from "./tenant.ts";
import { TENANT_WORDS } from "../../locales/tenant_words.ts";

/** The terms that candidates ask about most, and that a tenant should therefore state. */
const EXPECTED: Term[] = ["pay", "benefits", "shifts", "interviews", "age", "payday"];

/** More terms than this go into a second table, as the columns would be too narrow to read. */
const MOST_TERM_COLUMNS = 4;

/** A table without its empty columns. */
function tableOf(columns: string[], rows: string[][]): Block {
  const isUsed = columns.map((_, at) => rows.some((row) => row[at]));
  const used = (cells: string[]): string[] => cells.filter((_, at) => isUsed[at]);
  return { columns: used(columns), rows: rows.map(used) };
}

/** A warning that names the usual terms of which the tenant says nothing, if there are any. */
export function lackingBlocks(tenant: Tenant, text: Text): Block[] {
  const words = TENANT_WORDS[text.locale];
  const stated = openingsOf(tenant).map((opening) => termsInWords(opening, text));
  const lacking = EXPECTED.filter((term) => stated.every((terms) => !terms[term]));
  if (lacking.length === 0) return [];
  return [{
    text: words.lacking(text.list(lacking.map((term) => words.labels[term]))),
    tone: "warning",
  }];
}

/** All that replies are checked against. What holds everywhere is said once. */
export function tenantBlocks(tenant: Tenant, text: Text): Block[] {
  const words = TENANT_WORDS[text.locale];
  const { labels } = words;
  const openings = openingsOf(tenant);
  const { shared, own } = sharedAndOwn(openings.map((opening) => termsInWords(opening, text)));
  const blocks: Block[] = [
    { heading: `${tenant.name} (${tenant.id})` },
    { text: words.recruiters(text.list(tenant.recruiters)) },
  ];
  if (tenant.status === "disabled") {
    blocks.push({ text: text.disabledTenant(tenant.id), tone: "bad" });
  }

  const everywhere = TERMS.filter((term) => shared[term]).map((term) =>
    `${labels[term]}: ${shared[term]}`
  );
  if (everywhere.length > 0) blocks.push({ heading: words.everywhere }, { bullets: everywhere });

  if (openings.some(({ job }, at) => job || Object.keys(own[at]!).length > 0)) {
    const differing = TERMS.filter((term) => own.some((terms) => terms[term]));
    blocks.push({ heading: words.byShop });
    const tables = Math.max(1, Math.ceil(differing.length / MOST_TERM_COLUMNS));
    const width = Math.ceil(differing.length / tables);
    for (let table = 0; table < tables; table++) {
      const terms = differing.slice(table * width, (table + 1) * width);
      const rows = openings.map(({ shop, job = "" }, at) => [
        shop?.name ?? "",
        job,
        ...terms.map((term) => own[at]![term] ?? ""),
      ]);
      blocks.push(tableOf([labels.shop, labels.job, ...terms.map((term) => labels[term])], rows));
    }
  }
  if (tenant.shops.length > 0) {
    const rows = tenant.shops.map((
      { name, city = "", district = "", address = "", aliases },
    ) => [name, city, district, address, text.list(aliases)]);
    const columns = [labels.shop, labels.city, labels.district, labels.address, labels.aliases];
    blocks.push({ heading: words.places }, tableOf(columns, rows));
  }
  if (tenant.notes.length > 0) blocks.push({ heading: words.notes }, { bullets: tenant.notes });
  if (tenant.sheet) {
    const { isOutdated, lines } = tenant.sheet;
    blocks.push({ heading: words.asWritten });
    if (isOutdated) blocks.push({ text: words.sheetOutdated, tone: "warning" });
    blocks.push({ bullets: lines });
  }
  return [...blocks, ...lackingBlocks(tenant, text)];
}
