import { newId } from "../base/ids.ts";
import { digestOf } from "../base/digest.ts";
import { type JsonObject, parseJson } from "../base/json.ts";
import * as z from "../base/zod.ts";
import type { Store } from "../store/store.ts";

/** One proposed change, as far as the gate knows it. */
export interface Draft {
  /** What is to be changed. A subject has one current evaluation. */
  subject: string;
  /** The state of the subject that the draft was made against. */
  baseVersion: string;
  /** A digest of the change, and of anything else that must not differ when it takes effect. */
  digest: string;
}

/** How an evaluation ended. `evidence` is the caller's own, handed back unread. */
export interface GateVerdict {
  passed: boolean;
  evidence: JsonObject;
}

/** A finished evaluation. */
export interface Evaluation extends Draft, GateVerdict {
  id: string;
  finishedAt: number;
}

/** Where a subject's newest evaluation stands. */
export type GateState =
  | { state: "none" | "unfinished" | "damaged" }
  | { state: "expired" | "blocked" | "passed"; evaluation: Evaluation };

/** A {@link GateState} for one draft. Only `passed` lets it through. */
export type Decision = GateState | { state: "mismatch"; evaluation: Evaluation };

/** How far ahead of this clock the clock that wrote a record may have been. */
export const CLOCK_SKEW_MS = 5000;

const pointerRecord = z.object({ format: z.literal(1), id: z.uuid() });
const resultRecord = z.object({
  format: z.literal(1),
  id: z.string(),
  subject: z.string(),
  baseVersion: z.string(),
  digest: z.string(),
  passed: z.boolean(),
  evidence: z.record(z.string(), z.unknown()),
  finishedAt: z.number(),
});

function folderOf(subject: string): string {
  return `subject-${digestOf(subject).slice(0, 32)}`;
}

/**
 * Lets a draft through only if the newest evaluation of its subject passed that very draft, not
 * long ago. Starting an evaluation points the subject at a new id and each result is stored under
 * its own id, so a slow or killed evaluation can never overwrite a later one.
 */
export class Gate {
  readonly #store: Store;
  readonly #ttlMs: number;
  readonly #now: () => number;

  constructor(store: Store, { ttlMs, now }: { ttlMs: number; now: () => number }) {
    this.#store = store;
    this.#ttlMs = ttlMs;
    this.#now = now;
  }

  /**
   * Shuts the subject's gate, and returns the function that records the verdict. That function
   * returns the evaluation's id, or undefined when a later one has started and this does not count.
   */
  async begin(draft: Draft): Promise<(verdict: GateVerdict) => Promise<string | undefined>> {
    const id = newId();
    const { subject, baseVersion, digest } = draft;
    const folder = folderOf(subject);
    // Listed before the pointer moves: none of these can ever be current again.
    const outdated = (await this.#store.list(folder)).filter((name) => /^result-/.test(name));
    await this.#store.replace(`${folder}/current.json`, JSON.stringify({ format: 1, id }));
    for (const name of outdated) await this.#store.take(`${folder}/${name}`);

    return async ({ passed, evidence }) => {
      const finishedAt = this.#now();
      const result = { format: 1, id, subject, baseVersion, digest, passed, evidence, finishedAt };
      await this.#store.replace(`${folder}/result-${id}.json`, JSON.stringify(result));
      const current = await this.stateOf(subject);
      return "evaluation" in current && current.evaluation.id === id ? id : undefined;
    };
  }

  /** Where the subject's newest evaluation stands now. */
  async stateOf(subject: string): Promise<GateState> {
    const folder = folderOf(subject);
    const pointerText = await this.#store.read(`${folder}/current.json`);
    if (pointerText === undefined) return { state: "none" };
    const id = pointerRecord.safeParse(parseJson(pointerText)).data?.id;
    if (!id) return { state: "damaged" };
    const resultText = await this.#store.read(`${folder}/result-${id}.json`);
    if (resultText === undefined) return { state: "unfinished" };
    const evaluation = resultRecord.safeParse(parseJson(resultText)).data;
    if (evaluation?.id !== id || evaluation.subject !== subject) return { state: "damaged" };
    const age = this.#now() - evaluation.finishedAt;
    if (age < -CLOCK_SKEW_MS) return { state: "damaged" };
    if (age > this.#ttlMs) return { state: "expired", evaluation };
    return { state: evaluation.passed ? "passed" : "blocked", evaluation };
  }

  /** Whether this draft may take effect now, and if not, why. */
  async check(draft: Draft): Promise<Decision> {
    const current = await this.stateOf(draft.subject);
    if (!("evaluation" in current)) return current;
    const { evaluation } = current;
    const same = evaluation.baseVersion === draft.baseVersion && evaluation.digest === draft.digest;
    return same ? current : { state: "mismatch", evaluation };
  }
}
