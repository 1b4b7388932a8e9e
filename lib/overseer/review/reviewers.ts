// The terminal Roles of one cycle, from one Profile or from those of several paths.
import { digestOf } from "../../base/digest.ts";
import type { Role, Snapshot } from "../config/snapshot.ts";
import { addUsd } from "../observers/budget.ts";

/** The Roles that must each approve a change. It may have none. */
export interface Reviewers {
  /** The Profiles' ids, with commas between them. */
  profile: string;
  /** One Profile's own digest, or a digest of several. */
  digest: string;
  roles: Role[];
  timeoutSeconds: number;
  /** Null for no cap. */
  maxCostUsd: number | null;
}

/** The ids of the Profiles that the reviewers or a pass name. */
export function profileIdsOf({ profile }: Pick<Reviewers, "profile">): string[] {
  return profile.split(",").filter(Boolean);
}

/** Joins the terminal reviews of some Profiles. A Role that two of them name runs once. */
export function reviewersOf(snapshots: readonly Snapshot[]): Reviewers {
  const reviewing = snapshots.filter(({ profile }) => profile.terminal_review.enabled);
  const roles = new Map<string, Role>();
  for (const { profile, roles: all } of reviewing) {
    for (const id of profile.terminal_review.roles) if (!roles.has(id)) roles.set(id, all[id]!);
  }
  const profiles = reviewing.map(({ profile }) => profile);
  const digests = reviewing.map(({ digest }) => digest);
  const caps = profiles.flatMap(({ max_cost_usd }) => max_cost_usd ?? []);
  const isCapped = caps.length > 0 && caps.length === profiles.length;
  return {
    profile: profiles.map(({ id }) => id).join(","),
    digest: digests.length > 1 ? digestOf(digests) : digests[0] ?? "",
    roles: [...roles.values()],
    timeoutSeconds: Math.max(0, ...profiles.map((each) => each.terminal_review.timeout_seconds)),
    maxCostUsd: isCapped ? caps.reduce(addUsd) : null,
  };
}
