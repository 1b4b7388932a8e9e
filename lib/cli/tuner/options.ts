// What the tuner's commands share.
import { tunerContext } from "../../app/tuner_context.ts";
import type { TunerContext } from "../../tuner/context.ts";
import { DEMO_TENANT, resolveRecruiter } from "../../tuner/recruiter.ts";
import { callIn } from "../../tuner/tools/mod.ts";
import { usageError } from "../command.ts";
import type { Host } from "../host.ts";

export const LOCAL_OPTION = {
  local: { help: "use the embedded authority, not REPLY_AUTHORITY_URL" },
} as const;

export const TENANT_OPTIONS = {
  ...LOCAL_OPTION,
  tenant: { value: "ID", help: "the tenant (default: the recruiter's, or the token's only one)" },
} as const;

/** The tuner that the environment and `--local` describe. */
export function contextFor({ local }: { local: boolean }, host: Host): TunerContext {
  const env = local ? { ...host.env, REPLY_AUTHORITY_URL: "local" } : host.env;
  return tunerContext({ env }, () => host.self);
}

/** The tenant that was named, or else the only one that can be meant. */
export async function tenantFor(
  context: TunerContext,
  { tenant, recruiter }: { tenant?: string; recruiter?: string },
): Promise<string> {
  if (tenant) return tenant;
  const call = callIn(context);
  if (recruiter ?? context.settings.recruiter) {
    return (await resolveRecruiter(call, { recruiterUsername: recruiter })).tenantId;
  }
  if (context.settings.local) return DEMO_TENANT;
  const [only, other] = (await call.ras().authContext()).tenantIds ?? [];
  if (only && !other) return only;
  throw usageError(context.text.terminal.whichTenant);
}
