// `countersign tenant list` and `countersign tenant show`.
import { loadTenant, tenantListings } from "../../app/tenants.ts";
import { tenantBlocks } from "../../tuner/authority/tenants/blocks.ts";
import { openingsAsJson } from "../../tuner/authority/tenants/fact_sheet.ts";
import type { Listing } from "../../tuner/authority/tenants/folder.ts";
import { TENANT_WORDS } from "../../tuner/locales/tenant_words.ts";
import { textFor } from "../../tuner/locales/authority_words.ts";
import { command, EXIT, JSON_OPTION } from "../command.ts";
import { show, showJson } from "../host.ts";

/** A tenant in a few fields. `path` is null for the built-in demo. */
export interface TenantSummary {
  id: string;
  path: string | null;
  status: "ready" | "disabled" | "broken";
  name?: string;
  shops?: number;
  recruiters?: string[];
  problem?: string;
}

/** What `list` and `check` say of one tenant. */
export function summaryOf(listing: Listing): TenantSummary {
  const { id, path = null } = listing;
  if ("problem" in listing) return { id, path, status: "broken", problem: listing.problem };
  const { status, name, shops, recruiters } = listing.tenant;
  return { id, path, status, name, shops: shops.length, recruiters };
}

/** `countersign tenant list`. */
export const list = command({
  options: JSON_OPTION,
  example: "countersign tenant list",
  async run(flags, _args, host) {
    const text = textFor(host.env);
    const words = TENANT_WORDS[text.locale];
    const tenants = (await tenantListings(host.env)).map(summaryOf);
    if (flags.json) {
      showJson(host, { tenants });
      return EXIT.done;
    }
    const rows = tenants.map((tenant) => [
      tenant.id,
      tenant.name ?? "",
      String(tenant.shops ?? ""),
      text.list(tenant.recruiters ?? []),
      words.statuses[tenant.status],
    ]);
    show(host, [{ columns: words.listHeadings, rows }]);
    if (tenants.some(({ status }) => status === "broken")) {
      show(host, [{ text: words.nextStep("countersign tenant check"), tone: "warning" }]);
    }
    return EXIT.done;
  },
});

/** `countersign tenant show`. */
export const showTenant = command({
  args: ["ID"],
  options: JSON_OPTION,
  example: "countersign tenant show demo",
  async run(flags, [id = ""], host) {
    const tenant = await loadTenant(host.env, id);
    const { name, status, recruiters } = tenant;
    if (flags.json) {
      showJson(host, { id: tenant.id, name, status, recruiters, jobs: openingsAsJson(tenant) });
    } else show(host, tenantBlocks(tenant, textFor(host.env)));
    return EXIT.done;
  },
});
