// Tells a mistyped tenant from one that has no records yet.
import { codeOf, CountersignError } from "../../base/errors.ts";
import { suggest } from "../../base/user_files/problems.ts";
import type { Call } from "../policy/context.ts";
import { checkTenantId } from "./arguments.ts";

/** Records can be read while the service is away, so it is not waited for long. */
const PROBE_MS = 3000;
/** When none is near, the message lists them all. */
const TENANTS_COMPARED = 50;

/** The names of the tenants that the token can reach, by id. A client's token is told only the ids. */
export async function listedTenants(call: Call): Promise<Map<string, string>> {
  const options = { timeoutMs: PROBE_MS };
  const { tenantIds } = await call.ras().authContext(options);
  if (tenantIds) return new Map(tenantIds.map((id) => [id, id]));
  const { tenants } = await call.ras().tenants(options);
  return new Map(tenants.map(({ manifest }) => [manifest.tenantId, manifest.displayName]));
}

/** The employer's name, or the id where the service gives no name. */
export async function tenantNameOf(call: Call, tenantId: string): Promise<string> {
  return (await listedTenants(call).catch(() => undefined))?.get(tenantId) ?? tenantId;
}

/** The same error, with the tenant that may be meant if the service lists others and not this one. */
export async function withNearestTenant(
  call: Call,
  tenantId: string,
  error: unknown,
): Promise<unknown> {
  if (codeOf(error) !== "not_found" && codeOf(error) !== "forbidden") return error;
  const known = await listedTenants(call).then((names) => [...names.keys()], (): string[] => []);
  if (known.length === 0 || known.includes(tenantId)) return error;
  const { kind, code, message, details } = error as CountersignError;
  const hint = suggest(tenantId, known.slice(0, TENANTS_COMPARED), call.text.terminal.files);
  return new CountersignError(kind, code, `${message}\n${hint}`, details);
}

/**
 * Throws `invalid_input` for a name that no tenant can have, `not_found` when the service says so,
 * and `forbidden` for a tenant that the token's list lacks. Any other failure proves nothing.
 */
export async function requireTenant(call: Call, tenantId: string): Promise<void> {
  checkTenantId(tenantId, call.text);
  try {
    await call.ras().policy(tenantId, { timeoutMs: PROBE_MS });
  } catch (error) {
    const explained = await withNearestTenant(call, tenantId, error);
    if (codeOf(error) === "not_found" || explained !== error) throw explained;
  }
}
