import { CountersignError } from "../core/errors.ts";
import type { Call } from "./context.ts";

/** The embedded authority's tenants are the user's own files, so their first recruiter will do. */
async function localRecruiter(call: Call, tenantId: string): Promise<string | undefined> {
  const { tenants } = await call.ras().tenants();
  const tenant = tenants.find(({ manifest }) => manifest.tenantId === tenantId);
  return tenant?.manifest.bindings.zhipin[0]?.username;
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
  const recruiterUsername = wanted.recruiterUsername?.trim() || settings.recruiter ||
    (settings.local && await localRecruiter(call, wanted.tenantId ?? DEMO_TENANT));
  if (!recruiterUsername) {
    throw new CountersignError("invalid", "recruiter_required", text.errors.recruiterRequired, {
      argument: "recruiterUsername",
      variable: "REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME",
    });
  }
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
