import { newId } from "../base/ids.ts";
import { type JsonObject, parseJson } from "../base/json.ts";
import * as z from "../base/zod.ts";
import type { Store } from "../store/store.ts";
import { CLOCK_SKEW_MS } from "./gate.ts";

/** The longest that an approval may last. A record that claims more is damaged. */
export const MAX_TTL_MS = 3_600_000;

/** Leave to do one exact thing, once. */
export interface Approval {
  id: string;
  /** A digest of the act and of everything that it depends on. */
  digest: string;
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

/** The answer to presenting an approval's id. */
export type ApprovalTaking =
  | { state: "invalid" }
  | { state: "rejected"; decider: Decider }
  | { state: "waiting"; approval: Approval }
  /** Call `handBack` only when the act certainly did not happen. */
  | { state: "claimed"; approval: Approval; decider: Decider; handBack(): Promise<void> };

const ID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const OWN_FILE = /^(?:approval|decision)-([0-9a-f-]{36})\.json$/;

const approvalRecord = z.object({
  format: z.literal(1),
  id: z.string(),
  digest: z.string(),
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
const expiringRecord = z.object({ format: z.literal(1), expiresAt: z.number() });

/** Single-use approvals, safe among any number of processes that share the Store. */
export class Approvals {
  readonly #store: Store;
  readonly #now: () => number;

  constructor(store: Store, { now }: { now: () => number }) {
    this.#store = store;
    this.#now = now;
  }

  /** Stores a new approval, and clears away expired ones. */
  async issue(
    { ttlMs, ...act }: Pick<Approval, "digest" | "needsGrant" | "request"> & { ttlMs: number },
  ): Promise<Approval> {
    await this.#sweep();
    const createdAt = this.#now();
    const approval = { id: newId(), ...act, createdAt, expiresAt: createdAt + ttlMs };
    await this.#put(approval);
    return approval;
  }

  /** Spends the approval if it is for this `digest`. One for something else is left as it is. */
  async claim(
    id: string,
    { digest, needsGrant }: Pick<Approval, "digest" | "needsGrant">,
  ): Promise<ApprovalTaking> {
    if (!ID.test(id)) return { state: "invalid" };
    const decision = await this.#decision(id);
    const decider = { by: decision?.by, reason: decision?.reason };
    if (decision?.granted === false) return { state: "rejected", decider };
    const approval = await this.#live(id);
    if (approval?.digest !== digest || (needsGrant && !approval.needsGrant)) {
      return { state: "invalid" };
    }
    if (approval.needsGrant && decision?.digest !== digest) return { state: "waiting", approval };
    if (await this.#store.take(`approval-${id}.json`) === undefined) return { state: "invalid" };
    return { state: "claimed", approval, decider, handBack: () => this.#put(approval) };
  }

  /** Whether an approval is neither spent nor over. Only {@link claim} can be relied on. */
  async isLive(id: string): Promise<boolean> {
    return ID.test(id) && await this.#live(id) !== undefined;
  }

  /** The approvals that need a person and are neither spent nor over, oldest first. */
  async live(): Promise<(Approval & { granted: boolean })[]> {
    const live: (Approval & { granted: boolean })[] = [];
    for (const id of await this.#ids()) {
      const approval = await this.#live(id);
      if (!approval?.needsGrant) continue;
      live.push({ ...approval, granted: (await this.#decision(approval.id))?.granted ?? false });
    }
    return live.sort((a, b) => a.createdAt - b.createdAt);
  }

  /** The approvals that needed a person and ran out unspent. The next {@link issue} clears them. */
  async expired(): Promise<Approval[]> {
    const expired: Approval[] = [];
    for (const id of await this.#ids()) {
      const approval = await this.#read(`approval-${id}.json`, approvalRecord);
      if (approval?.needsGrant && approval.expiresAt <= this.#now()) expired.push(approval);
    }
    return expired;
  }

  /** Records a person's decision. False when the approval no longer waits for one. */
  async decide(
    { id, digest, expiresAt }: Approval,
    granted: boolean,
    { by, reason }: Decider = {},
  ): Promise<boolean> {
    if ((await this.#live(id))?.digest !== digest) return false;
    // A rejection takes the approval itself, so that no later or racing grant can revive it.
    if (!granted && await this.#store.take(`approval-${id}.json`) === undefined) return false;
    const decision = { format: 1, digest, granted, by, reason, expiresAt };
    await this.#store.replace(`decision-${id}.json`, JSON.stringify(decision));
    return true;
  }

  async #ids(): Promise<Set<string>> {
    const names = await this.#store.list("");
    return new Set(names.flatMap((name) => OWN_FILE.exec(name)?.[1] ?? []));
  }

  #put(approval: Approval): Promise<void> {
    const text = JSON.stringify({ format: 1, ...approval });
    return this.#store.replace(`approval-${approval.id}.json`, text);
  }

  async #read<T>(name: string, record: z.ZodType<T>): Promise<T | undefined> {
    return record.safeParse(parseJson(await this.#store.read(name) ?? "")).data;
  }

  #decision(id: string): Promise<z.output<typeof decisionRecord> | undefined> {
    return this.#read(`decision-${id}.json`, decisionRecord);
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
      if (record && record.expiresAt <= this.#now()) await this.#store.take(name);
    }
  }
}
