// What has become of the change that a replay tried.
import { sameJson } from "../../../base/json.ts";
import type { ReplayHeading } from "../../evaluation/questions/kept_replays.ts";
import { searchHistory } from "../../history/search.ts";
import { callIn, type TunerContext } from "../../policy/context.ts";
import type { HistoryEntry } from "../../ras/outputs.ts";

/** A replay can be read while the service is away, so the service is not waited for long. */
const PROBE_MS = 3000;
const ENTRIES_SEARCHED = 1000;

/** `outdated` is unsaved too: the policy, the facts or the model have changed since the replay. */
export type ReplayState = "saved" | "undone" | "rejected" | "outdated" | "unsaved" | "unknown";

async function isOutdated(context: TunerContext, replay: ReplayHeading): Promise<boolean> {
  const { tenantId, basePolicyVersion, patch, basis } = replay;
  const ras = callIn(context, { signal: AbortSignal.timeout(PROBE_MS) }).ras();
  if ((await ras.policy(tenantId)).policyVersion !== basePolicyVersion) return true;
  if (!patch || !basis) return false;
  return (await ras.validatePatch({ tenantId, basePolicyVersion, patch })).replyBasis !== basis;
}

/** Reads the history and asks the service. With no answer from the service it is `unknown`. */
export async function replayStateOf(
  context: TunerContext,
  replay: ReplayHeading,
): Promise<ReplayState> {
  const isOfThisChange = ({ basePolicyVersion, diff }: HistoryEntry): boolean =>
    basePolicyVersion === replay.basePolicyVersion && sameJson(diff, replay.diff);
  const { found } = await searchHistory(context, replay.tenantId, { limit: ENTRIES_SEARCHED });
  const entries = found.map(({ entry }) => entry).filter(isOfThisChange);
  const write = entries.find(({ kind }) => kind === "write");
  if (write?.outcome === "saved") return write.undone ? "undone" : "saved";
  if (write) return "unknown";
  if (entries[0]?.code === "approval_rejected") return "rejected";
  return await isOutdated(context, replay).then(
    (is) => is ? "outdated" : "unsaved",
    () => "unknown",
  );
}
