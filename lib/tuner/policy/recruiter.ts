import { codeOf, CountersignError } from "../../base/errors.ts";
import type { Call } from "./context.ts";

/** The recruiters that the service lists for a tenant. It takes an admin's token. */
export async function recruitersOf(call: Call, tenantId: string): Promise<string[]> {
  const { tenants } = await call.ras().tenants();
  const tenant = tenants.find(({ manifest }) => manifest.tenantId === tenantId);
  return tenant?.manifest.bindings.zhipin.map(({ username }) => username) ?? [];
}

async function firstRecruiter(call: Call, tenantId: string): Promise<string | undefined> {
  return (await recruitersOf(call, tenantId))[0];
}

function recruiterRequired({ text }: Call): CountersignError {
  return new CountersignError("invalid", "recruiter_required", text.errors.recruiterRequired, {
    argument: "recruiterUsername",
    variable: "REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME",
  });
}

/** The tenant that the embedded authority always has. */
export const DEMO_TENANT = "demo";

/**
 * The recruiter that was named, or else the configured one, with its tenant. A name that does not
 * resolve is an error: no other account is ever tried in its place.
 */
export async function resolveRecruiter(
  call: Call,
  wanted: { tenantId?: string; recruiterUsername?: string },
): Promise<{ tenantId: string; recruiterUsername: string }> {
  const { settings, text, bindings } = call;
  let recruiterUsername = wanted.recruiterUsername?.trim() || settings.recruiter;
  // The embedded authority's tenants are the user's own files, so their first recruiter will do.
  if (!recruiterUsername && settings.local) {
    recruiterUsername = await firstRecruiter(call, wanted.tenantId ?? DEMO_TENANT);
  }
  if (!recruiterUsername) throw recruiterRequired(call);
  const cached = bindings.get(recruiterUsername);
  const fits = (tenantId: string): boolean => tenantId === (wanted.tenantId ?? tenantId);
  if (cached && call.now() < cached.until && fits(cached.tenantId)) {
    return { tenantId: cached.tenantId, recruiterUsername };
  }
  const { tenantId } = await call.ras().binding(recruiterUsername);
  bindings.set(recruiterUsername, { tenantId, until: call.now() + settings.bindingCacheTtlMs });
  if (fits(tenantId)) return { tenantId, recruiterUsername };
  throw new CountersignError("refused", "recruiter_mismatch", text.errors.recruiterElsewhere, {
    tenantId: wanted.tenantId,
    boundTenantId: tenantId,
  });
}

/**
 * The one of `names` who belongs to the tenant, for a change that goes to several tenants.
 * When no name is given, it is the tenant's first recruiter, if the service will list them.
 */
export async function recruiterAmong(
  call: Call,
  tenantId: string,
  names: readonly string[],
): Promise<string> {
  for (const recruiterUsername of names) {
    const resolved = await resolveRecruiter(call, { recruiterUsername });
    if (resolved.tenantId === tenantId) return recruiterUsername;
  }
  if (names.length > 0) throw recruiterRequired(call);
  const first = await firstRecruiter(call, tenantId).catch((error: unknown) => {
    if (codeOf(error) !== "forbidden") throw error;
  });
  if (!first) throw recruiterRequired(call);
  return first;
}
