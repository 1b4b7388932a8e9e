import { sha256 } from "../../base/digest.ts";
import { messageOf } from "../../base/errors.ts";
import { suggest } from "../../base/user_files/problems.ts";
import * as z from "../../base/zod.ts";
import type { Call } from "../policy/context.ts";
import type { Diagnostics } from "../ras/outputs.ts";
import type { RasClient } from "../ras/client.ts";
import { missingScopes, SCOPES } from "../ras/scopes.ts";
import { statusOf } from "../ras/status_errors.ts";
import { RULE_KEYS, VARIABLES } from "../policy/settings.ts";
import type { Tool } from "./tool.ts";

type Ras = Diagnostics["ras"];

/** Three probes must fit in roll's fixed 60 s. */
const PROBE_MS = 15_000;

function capabilities(missing: readonly string[]): NonNullable<Ras["authContext"]>["capabilities"] {
  const [canRead, canValidate, canPreview, canWrite, canJudge] = SCOPES
    .map((scope) => !missing.includes(scope)) as [boolean, boolean, boolean, boolean, boolean];
  return { canRead, canValidate, canPreview, canEvaluate: canPreview, canWrite, canJudge };
}

/** Fills in `ras` as far as the service answers. */
async function probe(call: Call, client: RasClient, ras: Ras, warnings: string[]): Promise<void> {
  const limit = { timeoutMs: Math.min(call.settings.timeoutMs, PROBE_MS) };
  ras.health = "error";
  const { status, timestamp } = await client.health(limit);
  if (status !== "ok") return void warnings.push(call.text.errors.unhealthy);
  Object.assign(ras, { health: "ok", healthTimestamp: timestamp });

  const account = await client.authContext(limit);
  const missing = missingScopes(account);
  ras.tokenRole = account.role;
  ras.authContext = {
    status: 200,
    ...account,
    missingScopes: missing.map((scope) => `reply-policy:${scope}`),
    capabilities: capabilities(missing),
  };
  if (missing.length > 0) {
    warnings.push(call.text.errors.missingScopes(missing.map((scope) => call.text.scopes[scope])));
  }
  if (account.role !== "admin") {
    ras.adminTenantsProbe = { status: 403, tokenRole: account.role };
    return;
  }
  const tenants = (await client.tenants(limit)).tenants.map(({ manifest, hasLocalReplyPolicy }) => (
    { tenantId: manifest.tenantId, displayName: manifest.displayName, hasLocalReplyPolicy }
  ));
  ras.adminTenantsProbe = { status: 200, tokenRole: "admin", tenantCount: tenants.length, tenants };
}

function policyWarnings({ settings }: Call, tools: readonly Tool[]): Diagnostics["policyWarnings"] {
  const warnings = settings.unknownRules.map((key) => (
    { code: "unknown_key", message: `"${key}" is ignored: ${suggest(key, RULE_KEYS)}` }
  ));
  for (const [name, { policy }] of Object.entries(settings.rules.tools)) {
    const tool = tools.find((each) => each.name === name);
    if (!tool) {
      const fix = suggest(name, tools.map((each) => each.name));
      warnings.push({ code: "unknown_tool", message: `"${name}" is ignored: ${fix}` });
    } else if (policy === "confirm" && tool.effect !== "writes") {
      const message = `"confirm" has no effect on ${name}, which writes no policy`;
      warnings.push({ code: "confirm_ignored", message });
    }
  }
  return warnings;
}

/** `diagnostic_status`. It checks the policy JSON against `tools`. */
export function diagnosticTool(tools: () => readonly Tool[]): Tool<object, Diagnostics> {
  return {
    name: "diagnostic_status",
    description:
      "Check the set-up: which variables are set, whether the service answers, and which tenants and rights the token has. Call it first, or after an unexplained error.",
    effect: "reads",
    input: () => z.object({}),
    worstCaseMs: () => 3 * PROBE_MS,
    async run(_, call) {
      const env = Object.fromEntries(VARIABLES.map((name) => {
        const value = call.env[name];
        return [
          name,
          value ? { present: true, fingerprint: sha256(value).slice(0, 8) } : { present: false },
        ];
      }));
      const ras: Ras = { health: "unreachable", tokenRole: "unknown" };
      const warnings: string[] = [];
      try {
        await probe(call, call.ras(), ras, warnings);
      } catch (error) {
        warnings.push(messageOf(error));
        if (ras.health === "ok" && statusOf(error) === 401) {
          ras.tokenRole = "invalid";
          ras.authContext ??= { status: 401, capabilities: capabilities(SCOPES) };
        }
      }
      const ignored = policyWarnings(call, tools());
      await call.reviewer?.timeoutMs().catch((error) => {
        ignored.push({ code: "review_unusable", message: `overseeProfile: ${messageOf(error)}` });
      });
      return { output: { env, effectiveEnvSources: env, policyWarnings: ignored, ras, warnings } };
    },
  };
}
