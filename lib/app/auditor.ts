// Wires an audit to the tenant's file and the model.
import { setting } from "../base/env.ts";
import type { Auditor } from "../tuner/audit/auditor.ts";
import type { Call } from "../tuner/policy/context.ts";
import { resolveRecruiter } from "../tuner/policy/recruiter.ts";
import type { SavedPolicy } from "../tuner/ras/outputs.ts";
import { authorityModel } from "./authority.ts";
import { loadTenant } from "./tenants.ts";

/** An auditor for a tenant's policy. Its criteria are those of the tenant's file, if there is one. */
export async function auditorFor(
  call: Call,
  saved: SavedPolicy,
  recruiterUsername: string | undefined,
): Promise<Auditor> {
  const { env, settings } = call;
  const { tenantId } = saved;
  const tenant = settings.local ? await loadTenant(env, tenantId) : undefined;
  let resolved: ReturnType<typeof resolveRecruiter> | undefined;
  return {
    call,
    saved,
    tenant,
    model: authorityModel(env),
    modelId: [setting(env, "COUNTERSIGN_MODEL_URL"), setting(env, "COUNTERSIGN_MODEL")].join(" "),
    criteria: tenant?.criteria ?? [],
    async recruiter() {
      resolved ??= resolveRecruiter(call, { tenantId, recruiterUsername });
      return (await resolved).recruiterUsername;
    },
  };
}
