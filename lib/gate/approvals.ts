import { newId } from "../base/ids.ts";
import { type JsonObject, parseJson } from "../base/json.ts";
import * as z from "../base/zod.ts";
import { exclusively } from "../store/exclusive.ts";
import type { Store } from "../store/store.ts";
import { CLOCK_SKEW_MS } from "./gate.ts";

/** The longest that an approval may last. A record that claims more is damaged. */
export const MAX_TTL_MS = 3_600_000;

/** What a person was asked, and what came of it, is kept this long after the approval is over. */
const KEPT_MS = 12 * 3_600_000;

/** Permission to do one exact thing, once. */
export interface Approval {
  id: string;
  /** A digest of the act and of everything that it depends on. */
  digest: string;
  /** A digest of the change alone. Asked about twice, it has one approval and one answer. */
  subject?: string;
  /** Whether the id is worth nothing until a person has granted it. */
  needsGrant: boolean;
  /** The caller's own description of the act, for that person. */
  request: JsonObject;
  createdAt: number;
  expiresAt: number;
}

/** Who decided on an approval and why, as they gave it. */
export interface Decider {
  by?: string;
  reason?: string;
}

const RESULTS = ["started", "done", "failed", "unknown"] as const;

/** What came of an approval that was spent. */
export interface ActOutcome {
  result: typeof RESULTS[number];
  /** Why it failed, for a person. */
  message?: string;
  at: number;
}

/** All that the Store knows of an approval. */
export interface ApprovalStatus {
  approval: Approval;
  /** Whether it is neither spent, rejected nor over. */
  isLive: boolean;
  /** The person's latest answer. */
  decision?: Decider & { granted: boolean };
  outcome?: ActOutcome;
}

/** The answer to presenting an approval's id. */
export type ApprovalTaking =
  | { state: "invalid" }
  | { state: "rejected"; decider: Decider }
  | { state: "waiting"; approval: Approval }
  /** Call `handBack` only when the act certainly did not happen. */
  | { state: "claimed"; approval: Approval; decider: Decider; handBack(): Promise<void> };

const ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const OWN_FILE = /^(approval|decision|status|answer)-([0-9a-f-]+)\.json$/;

const approvalRecord = z.object({
  format: z.literal(1),
  id: z.string(),
  digest: z.string(),
  subject: z.hex().optional(),
  needsGrant: z.boolean(),
  request: z.record(z.string(), z.unknown()),
  createdAt: z.number(),
  expiresAt: z.number(),
});
// A person's decision is a record of its own: rewriting the approval could bring back a spent one.
const decisionRecord = z.object({
  format: z.literal(1),
  digest: z.string(),
  granted: z.boolean(),
  by: z.string().optional(),
  reason: z.string().optional(),
  expiresAt: z.number(),
});
// Spending or rejecting an approval removes it, so a copy says afterwards what it was for.
const statusRecord = approvalRecord.extend({
  outcome: z.object({ result: z.enum(RESULTS), message: z.string().optional(), at: z.number() })
    .optional(),
});
const expiringRecord = z.object({
  format: z.literal(1),
  expiresAt: z.number(),
  needsGrant: z.boolean().optional(),
});

/** Single-use approvals, safe among any number of processes that share the Store. */
export class Approvals {
  readonly #store: Store;
  readonly #now: () => number;

  constructor(store: Store, { now }: { now: () => number }) {
    this.#store = store;
    this.#now = now;
  }

  /**
   * Stores a new approval, and clears away old ones. A person is asked only once about a subject:
   * a live approval of the same act is returned, and one of another act on it is replaced.
   */
  async issue(
    { ttlMs, ...act }: Omit<Approval, "id" | "createdAt" | "expiresAt"> & { ttlMs: number },
  ): Promise<Approval> {
    await this.#sweep();
    const createdAt = this.#now();
    const approval = { id: newId(), ...act, createdAt, expiresAt: createdAt + ttlMs };
    if (!act.needsGrant) return await this.#put("approval", approval);
    return await exclusively(this.#store, "issue", async () => {
      const twins = await this.#liveTwinsOf(approval);
      const same = twins.find(({ digest }) => digest === act.digest);
      if (same) return same;
      for (const { id } of twins) {
        if (await this.revoke(id)) await this.#store.take(`status-${id}.json`);
      }
      await this.#put("approval", approval);
      return await this.#put("status", approval);
    });
  }

  /** Spends the approval if it is for this `digest`. One for something else is left as it is. */
  async claim(
    id: string,
    { digest, needsGrant }: Pick<Approval, "digest" | "needsGrant">,
  ): Promise<ApprovalTaking> {
    if (!ID.test(id)) return { state: "invalid" };
    const approval = await this.#live(id);
    const decision = await this.#decisionOn(id, approval);
    const decider = { by: decision?.by, reason: decision?.reason };
    if (decision?.granted === false) return { state: "rejected", decider };
    if (approval?.digest !== digest || (needsGrant && !approval.needsGrant)) {
      return { state: "invalid" };
    }
    if (approval.needsGrant && decision?.digest !== digest) return { state: "waiting", approval };
    if (!await this.revoke(id)) return { state: "invalid" };
    const handBack = async (): Promise<void> => void await this.#put("approval", approval);
    return { state: "claimed", approval, decider, handBack };
  }

  /** Makes an approval unusable. Of any number of callers, one gets true. */
  async revoke(id: string): Promise<boolean> {
    return await this.#store.take(`approval-${id}.json`) !== undefined;
  }

  /** Records what came of an approval. Only the caller that claimed it may. */
  async note(approval: Approval, result: ActOutcome["result"], message?: string): Promise<void> {
    await this.#put("status", { ...approval, outcome: { result, message, at: this.#now() } });
  }

  /** Whether an approval is neither spent nor over. Only {@link claim} can be relied on. */
  async isLive(id: string): Promise<boolean> {
    return ID.test(id) && await this.#live(id) !== undefined;
  }

  /** The approvals that need a person or were spent, with those that ended lately, oldest first. */
  async statuses(): Promise<ApprovalStatus[]> {
    const statuses: ApprovalStatus[] = [];
    for (const id of await this.#ids()) {
      const kept = await this.#read(`status-${id}.json`, statusRecord) ??
        await this.#read(`approval-${id}.json`, statusRecord);
      if (kept?.id !== id || this.#now() >= kept.expiresAt + KEPT_MS) continue;
      const { outcome, ...copy } = kept;
      if (!copy.needsGrant && !outcome) continue;
      // A person must be shown the very record that a yes would apply to.
      const live = await this.#live(id);
      const approval = live ?? copy;
      const decision = await this.#decisionOn(id, approval);
      statuses.push({ approval, isLive: live !== undefined, decision, outcome });
    }
    return statuses.sort((a, b) => a.approval.createdAt - b.approval.createdAt);
  }

  /** The approvals that needed a person and ran out unspent. Each is given to one caller, once. */
  async takeExpired(): Promise<Approval[]> {
    const expired: Approval[] = [];
    for (const id of await this.#ids()) {
      const approval = await this.#read(`approval-${id}.json`, approvalRecord);
      if (!approval?.needsGrant || this.#now() < approval.expiresAt) continue;
      await this.#keepCopy(approval);
      if (await this.revoke(id)) expired.push(approval);
    }
    return expired;
  }

  /** Records a person's decision. False when the approval no longer waits for one. */
  async decide(
    approval: Approval,
    granted: boolean,
    { by, reason }: Decider = {},
  ): Promise<boolean> {
    const { id, digest, subject, expiresAt } = approval;
    if ((await this.#live(id))?.digest !== digest) return false;
    // A rejection takes the approval itself, so that no later or racing grant can revive it.
    if (!granted && !await this.revoke(id)) return false;
    const decision = JSON.stringify({ format: 1, digest, granted, by, reason, expiresAt });
    if (subject) await this.#store.replace(`answer-${subject}.json`, decision);
    await this.#store.replace(`decision-${id}.json`, decision);
    if (granted) return true;
    await this.#keepCopy(approval);
    for (const twin of await this.#liveTwinsOf(approval)) {
      if (await this.revoke(twin.id)) {
        await this.#store.replace(`decision-${twin.id}.json`, decision);
      }
    }
    return true;
  }

  async #ids(): Promise<Set<string>> {
    const names = await this.#store.list("");
    return new Set(names.map((name) => OWN_FILE.exec(name)?.[2] ?? "").filter((id) => ID.test(id)));
  }

  async #put<Kept extends Approval>(kind: "approval" | "status", kept: Kept): Promise<Kept> {
    await this.#store.replace(`${kind}-${kept.id}.json`, JSON.stringify({ format: 1, ...kept }));
    return kept;
  }

  /** An approval that an older release issued has no copy yet. */
  async #keepCopy(approval: Approval): Promise<void> {
    if (!await this.#store.read(`status-${approval.id}.json`)) await this.#put("status", approval);
  }

  async #liveTwinsOf({ subject, digest }: Approval): Promise<Approval[]> {
    const statuses = await this.statuses();
    return statuses.filter(({ isLive }) => isLive).map(({ approval }) => approval)
      .filter((each) => each.digest === digest || (subject && each.subject === subject));
  }

  async #read<T>(name: string, record: z.ZodType<T>): Promise<T | undefined> {
    return record.safeParse(parseJson(await this.#store.read(name) ?? "")).data;
  }

  /** A yes no longer counts once the person has said no to the same subject. */
  async #decisionOn(
    id: string,
    approval: Approval | undefined,
  ): Promise<z.output<typeof decisionRecord> | undefined> {
    const own = await this.#read(`decision-${id}.json`, decisionRecord);
    if (!own?.granted || !approval?.subject) return own;
    const latest = await this.#read(`answer-${approval.subject}.json`, decisionRecord);
    return latest?.granted === false ? latest : own;
  }

  async #live(id: string): Promise<Approval | undefined> {
    const approval = await this.#read(`approval-${id}.json`, approvalRecord);
    if (approval?.id !== id) return undefined;
    const { createdAt, expiresAt } = approval;
    const now = this.#now();
    const sound = createdAt <= now + CLOCK_SKEW_MS && expiresAt - createdAt <= MAX_TTL_MS;
    return sound && now < expiresAt ? approval : undefined;
  }

  /** Removes only what is certainly ours and certainly over. */
  async #sweep(): Promise<void> {
    for (const name of await this.#store.list("")) {
      const record = OWN_FILE.test(name) ? await this.#read(name, expiringRecord) : undefined;
      const keptMs = name.startsWith("approval-") && !record?.needsGrant ? 0 : KEPT_MS;
      if (record && record.expiresAt + keptMs <= this.#now()) await this.#store.take(name);
    }
  }
}
