// Chooses what `overseer prune` removes, and removes it. Passes, waivers and blocks are never taken.
import { countersignHome, type Env } from "../../../base/env.ts";
import { CountersignError, messageOf } from "../../../base/errors.ts";
import { clip, oneLine } from "../../../base/text/escape.ts";
import { sweepObjects } from "../../git/object_store.ts";
import { bytesIn, DAY_MS, type KeptItem, keptItems } from "./kept_items.ts";

/** What is asked for. */
export interface PruneRequest {
  env: Env;
  /** Only these, whatever their age. */
  ids: readonly string[];
  olderThanDays: number;
  /** Whether work that was never applied may go too. */
  unapplied: boolean;
}

/** One review, task or Session, and what becomes of it. */
export interface Pruning {
  kind: KeptItem["kind"];
  id: string;
  folder: string;
  used_at: string;
  bytes: number;
  outcome: "due" | "removed" | "running" | "unapplied" | "failed";
  /** The work that only it holds, or why it could not be removed. */
  why?: string;
  /** Its branch, if that was left because it has commits of its own or is checked out. */
  branch_left?: string;
}

/** What would be removed, and how to do it. */
export interface PrunePlan {
  items: Pruning[];
  /** Removes what is due, and gives every item's outcome. */
  carryOut(): Promise<Pruning[]>;
}

function chosenOf(all: KeptItem[], { ids, olderThanDays }: PruneRequest): KeptItem[] {
  const unknown = ids.find((id) => !all.some((item) => item.id === id));
  if (unknown !== undefined) {
    const message = `nothing was removed: there is no task or review "${
      oneLine(clip(unknown, 100))
    }"`;
    throw new CountersignError("invalid", "unknown_task", message, { id: unknown });
  }
  if (ids.length > 0) return all.filter(({ id }) => ids.includes(id));
  return all.filter(({ usedAt }) => usedAt <= Date.now() - olderThanDays * DAY_MS);
}

async function outcomeOf(
  item: KeptItem,
  request: PruneRequest,
): Promise<Pick<Pruning, "outcome" | "why">> {
  if (await item.isRunning()) return { outcome: "running" };
  const why = await item.unapplied?.();
  return { outcome: why && !request.unapplied ? "unapplied" : "due", why };
}

/** The question may have stood for long, so each item is looked at again just before it goes. */
async function remove(item: KeptItem, planned: Pruning, request: PruneRequest): Promise<Pruning> {
  try {
    const fate = await outcomeOf(item, request);
    if (fate.outcome !== "due") return { ...planned, ...fate };
    return { ...planned, outcome: "removed", branch_left: await item.remove() || undefined };
  } catch (error) {
    return { ...planned, outcome: "failed", why: messageOf(error) };
  }
}

/** Looks at all that is kept. Nothing is removed before {@link PrunePlan.carryOut}. */
export async function planPrune(request: PruneRequest): Promise<PrunePlan> {
  const plan = new Map<KeptItem, Pruning>();
  for (const item of chosenOf(await keptItems(request.env), request)) {
    const { kind, id, folder, usedAt } = item;
    const used_at = new Date(usedAt).toISOString();
    const fate = await outcomeOf(item, request);
    plan.set(item, { kind, id, folder, used_at, bytes: bytesIn(folder), ...fate });
  }

  async function carryOut(): Promise<Pruning[]> {
    const outcomes = [];
    for (const [item, planned] of plan) {
      outcomes.push(planned.outcome === "due" ? await remove(item, planned, request) : planned);
    }
    await sweepObjects(countersignHome(request.env));
    return outcomes;
  }
  return { items: [...plan.values()], carryOut };
}
