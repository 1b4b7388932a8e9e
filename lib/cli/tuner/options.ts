// The flags that the tuner's commands share.
import { tunerContext } from "../../app/tuner_context.ts";
import { setting } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { callIn, type TunerContext } from "../../tuner/policy/context.ts";
import type { SavedPolicy } from "../../tuner/ras/outputs.ts";
import { DEMO_TENANT, resolveRecruiter } from "../../tuner/policy/recruiter.ts";
import { requireTenant, withNearestTenant } from "../../tuner/tools/tenants.ts";
import type { Catalogue } from "../../tuner/locales/catalogue.ts";
import { commandWords } from "../../tuner/locales/command_words.ts";
import { callTool, tools } from "../../tuner/tools/mod.ts";
import { usageError } from "../command.ts";
import type { Host } from "../host.ts";

export const LOCAL_OPTION = {
  local: { help: "use the embedded authority, not REPLY_AUTHORITY_URL" },
} as const;

export const TENANT_OPTIONS = {
  ...LOCAL_OPTION,
  tenant: { value: "ID", help: "the tenant (default: the recruiter's, or the token's only one)" },
} as const;

export const RECRUITER_OPTION = {
  recruiter: { value: "NAME", help: "the recruiter whose account answers" },
} as const;

export const BY_OPTION = {
  by: { value: "NAME", help: "your name, for the history (default: your login)" },
} as const;

/** The tuner that the environment and `--local` describe. */
export function contextFor({ local }: { local: boolean }, host: Host): TunerContext {
  const env = local ? { ...host.env, REPLY_AUTHORITY_URL: "local" } : host.env;
  const context = tunerContext({ env }, () => host.self);
  if (setting(env, "REPLY_AUTHORITY_URL")) return context;
  // A person at a terminal has a way out that a tool's caller has not.
  function offerLocal(): never {
    const message = commandWords(context.text).usage.noService;
    const details = { variable: "REPLY_AUTHORITY_URL" };
    throw new CountersignError("failed", "configuration_error", message, details);
  }
  return { ...context, service: offerLocal, serviceNames: offerLocal, connection: offerLocal };
}

/** Who runs the command, as far as that is known. */
export function personFor({ by }: { by?: string }, { env }: Host): string | undefined {
  return by?.trim() ?? setting(env, "USER") ?? setting(env, "USERNAME") ?? setting(env, "LOGNAME");
}

/** The names in a flag such as `a,b`, typed with any input method, each once. */
export function namesIn(flag = ""): string[] {
  return [...new Set(flag.split(/[,，、]/).map((name) => name.trim()).filter(Boolean))];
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

/** The tenants in `--tenant a,b`, or else the only one that can be meant. */
export async function tenantsFor(
  context: TunerContext,
  flags: { tenant?: string; recruiter?: string },
): Promise<string[]> {
  const named = namesIn(flags.tenant);
  return named.length > 0 ? named : [await tenantFor(context, flags)];
}

/** A tenant's policy. For a mistyped tenant, the error names the one that may be meant. */
export async function policyOf(context: TunerContext, tenantId: string): Promise<SavedPolicy> {
  try {
    const { operatorSummary: _, ...saved } =
      (await callTool(context, tools.getPolicy, { tenantId })).output;
    return saved;
  } catch (error) {
    throw await withNearestTenant(callIn(context), tenantId, error);
  }
}

/** Rethrows the error of a missing record, unless it is the tenant that does not exist. */
export function unlessMistyped(
  context: TunerContext,
  tenantId: string,
): (error: unknown) => Promise<never> {
  return async (error) => {
    await requireTenant(callIn(context), tenantId);
    throw error;
  };
}

/** The format that `--format` or `--json` asks for. The first of `known` is the usual one. */
export function formatFor<const Format extends string>(
  flags: { format?: string; json: boolean },
  known: readonly Format[],
  text: Catalogue,
): Format {
  const wanted = flags.json ? "json" : flags.format?.toLowerCase() ?? known[0];
  const format = known.find((each) => each === wanted);
  if (format) return format;
  throw usageError(commandWords(text).usage.format(flags.format ?? "", known));
}
