import { CountersignError } from "../../base/errors.ts";
import type { JsonObject } from "../../base/json.ts";
import type { Call } from "./context.ts";
import type { DiffRow, PolicyChange } from "../ras/inputs.ts";
import { baseOf, diffOf, merged } from "./policy_diff.ts";
import { statusOf } from "../ras/status_errors.ts";

/** The policy before and after a patch, and the rows that differ, as the service has them now. */
export async function draftFor(
  { ras, text }: Call,
  { tenantId, basePolicyVersion, patch }: PolicyChange,
): Promise<{ base: JsonObject; draft: JsonObject; diff: DiffRow[] }> {
  try {
    const { policy: draft, diff } = await ras().validatePatch({
      tenantId,
      basePolicyVersion,
      patch,
    });
    return { base: baseOf(draft, diff), draft, diff };
  } catch (error) {
    if (statusOf(error) !== 403) throw error;
  }
  // A token may write without the right to validate. The merge is then done here.
  const { policy: base, policyVersion } = await ras().policy(tenantId);
  if (policyVersion !== basePolicyVersion) {
    throw new CountersignError("refused", "version_conflict", text.errors.stale, { policyVersion });
  }
  const draft = merged(base, patch);
  return { base, draft, diff: diffOf(base, draft) };
}
