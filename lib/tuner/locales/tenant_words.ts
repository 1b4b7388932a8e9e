import { enTenants } from "./en/tenants.ts";
import { zhTenants } from "./zh/tenants.ts";

/** What is said to an operator about tenant files and sheets of shops, in one language. */
export type TenantWords = typeof zhTenants;

/** The words of each language. */
export const TENANT_WORDS: Record<"zh" | "en", TenantWords> = { zh: zhTenants, en: enTenants };
