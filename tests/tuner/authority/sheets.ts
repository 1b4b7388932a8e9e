// Tenants made from sheets, as `tenant import` makes them.
import { importSheets } from "../../../lib/tuner/authority/tenants/sheet/import.ts";
import { parseTenant } from "../../../lib/tuner/authority/tenants/tenant.ts";
import { TENANT_WORDS } from "../../../lib/tuner/locales/tenant_words.ts";
import { TEXTS } from "../../../lib/tuner/locales/authority_words.ts";
import { readSheets } from "../../../lib/base/user_files/tables/read.ts";
import { ROOT } from "../../support/scratch.ts";

export const CHAINS = `${ROOT}/tests/tuner/authority/chains`;

export async function tenantFromSheet(file) {
  const sheets = await readSheets(file, { words: TENANT_WORDS.zh.table, shownAs: "shops" });
  const { source } = importSheets(sheets, { name: "某连锁", recruiters: ["r"] }, "shops", TEXTS.zh);
  return parseTenant("t", source, "t.yaml");
}
