import type { Catalogue } from "./catalogue.ts";
import { enAudit } from "./en/audit.ts";
import { zhAudit } from "./zh/audit.ts";

/** What audits and drafts say. It is kept out of the catalogue, which the MCP server always loads. */
export function auditWords({ locale }: Pick<Catalogue, "locale">): typeof zhAudit {
  return locale === "en" ? enAudit : zhAudit;
}
