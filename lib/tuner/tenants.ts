// Tells a mistyped tenant from one that has no records yet.
import { codeOf, CountersignError } from "../core/errors.ts";
import { suggest } from "../user_files/problems.ts";
import type { Call } from "./context.ts";
import { checkTenantId } from "./tools/arguments.ts";

/** Records can be read while the service is away, so it is not waited for long. */
const PROBE_MS = 3000;

/** The ids of the tenants that the token can reach, as far as the service lists them. */
async function listedTenants(call: Call): Promise<string[]> {
  const options = { timeoutMs: PROBE_MS };
  const { tenantIds } = await call.ras().authContext(options);
  if (tenantIds) return tenantIds;
  const { tenants } = await call.ras().tenants(options);
  return tenants.map(({ manifest }) => manifest.tenantId);
}

/**
 * Throws `invalid_input` for a name that no tenant can have.
 * Throws `not_found` or `forbidden` when the service says so. Any other failure proves nothing.
 */
export async function requireTenant(call: Call, tenantId: string): Promise<void> {
  checkTenantId(tenantId, call.text);
  try {
    await call.ras().policy(tenantId, { timeoutMs: PROBE_MS });
  } catch (error) {
    if (codeOf(error) !== "not_found" && codeOf(error) !== "forbidden") return;
    const { kind, code, message, details } = error as CountersignError;
    const known = await listedTenants(call).catch((): string[] => []);
    if (known.length === 0 || known.includes(tenantId)) throw error;
    const hint = suggest(tenantId, known.slice(0, 50), call.text.terminal.files);
    throw new CountersignError(kind, code, `${message}\n${hint}`, details);
  }
}
