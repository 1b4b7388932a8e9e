// The records of one attempt, and the tallies that go into its summary.
import { CountersignError } from "../../core/errors.ts";
import { isObject, parseJson } from "../../core/json.ts";
import { type Redact, redactJson } from "../../core/redact.ts";
import type { Store } from "../../store/store.ts";
import type { OversightEvent } from "./events.ts";
import type { ReviewKind } from "../observers/evidence.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { DropReason, Review } from "../observers/reviews.ts";
import type { Summary } from "./summary.ts";

const FORMAT = 1;

/** The logs that all of a task's attempts share. */
export const LOGS: readonly string[] = ["findings.jsonl", "diagnostics.jsonl", "runs.jsonl"];

/** When in an attempt a review ran. */
export type Moment = { checkpoint: number; woken_by: "draw" | "signal" } | { cycle: number };

/** A line of `runs.jsonl`. */
export type RunRecord =
  & { at: string; attempt: number; findings: number }
  & Moment
  & Omit<Review, "findings" | "dropped">;

/** A record as JSON that people can read, with its format's version. */
export function recordText(record: object): string {
  return `${JSON.stringify({ schema_version: FORMAT, ...record }, null, 2)}\n`;
}

/** The record at `key`, if there is one. Throws `unknown_format` if this release cannot read it. */
export async function readRecord<Stored>(store: Store, key: string): Promise<Stored | undefined> {
  const text = await store.read(key);
  if (text === undefined) return undefined;
  const record = parseJson(text);
  if (isObject(record) && record.schema_version === FORMAT) return record as Stored;
  const message = `${key} is damaged, or was written by a later release of Countersign`;
  throw new CountersignError("failed", "unknown_format", message, { key });
}

/** The records in a log, oldest first. A line that a crash tore is passed over. */
export async function readLog<Stored>(store: Store, key: string): Promise<Stored[]> {
  const records = (await store.tail(key, 100_000)).map(parseJson);
  return records.filter((line) => isObject(line) && line.schema_version === FORMAT) as Stored[];
}

/** Writes what happens in one attempt to a Store and tells a display, secrets masked in both. */
export class Artifacts {
  readonly attempt: number;
  readonly counts = { activations: 0, no_verdicts: 0, findings: 0, corrections: 0 };
  readonly #store: Store;
  readonly #redact: Redact;
  readonly #now: () => number;
  readonly #onEvent: ((event: OversightEvent) => void) | undefined;
  #writing: Promise<unknown> = Promise.resolve();

  constructor(
    { store, attempt, redact, now = Date.now, onEvent }: {
      store: Store;
      attempt: number;
      redact: Redact;
      now?: () => number;
      onEvent?: (event: OversightEvent) => void;
    },
  ) {
    this.attempt = attempt;
    this.#store = store;
    this.#redact = redact;
    this.#now = now;
    this.#onEvent = onEvent;
  }

  tell(event: OversightEvent): void {
    this.#onEvent?.(redactJson(event, this.#redact));
  }

  started(role: string, kind: ReviewKind): void {
    this.counts.activations++;
    this.tell({ type: "observer_started", role, kind });
  }

  /** Records a run, why it has no verdict if it has none, and the findings that were dropped. */
  async ended({ findings, dropped, ...run }: Review, moment: Moment): Promise<void> {
    const { role, kind, verdict, failure, cost_usd } = run;
    const summary = failure?.message ?? run.summary;
    if (failure) this.counts.no_verdicts++;
    this.tell({ type: "observer_ended", role, kind, verdict, summary, cost_usd });
    await this.#log("runs.jsonl", { ...moment, ...run, findings: findings.length });
    if (failure) await this.diagnostic({ ...failure, role, ...moment });
    for (const { reason, finding } of dropped) await this.dropped(finding, reason, moment);
  }

  dropped(finding: RoleFinding, reason: DropReason, moment: Moment): Promise<void> {
    this.tell({ type: "finding_dropped", reason, finding });
    const message = "a finding was not sent to the Worker";
    return this.diagnostic({ code: reason, message, role: finding.role, ...moment, finding });
  }

  finding(finding: RoleFinding, delivered: boolean, moment: Moment): Promise<void> {
    this.counts.findings++;
    return this.#log("findings.jsonl", { ...moment, delivered, ...finding });
  }

  corrected(findings: RoleFinding[]): void {
    this.counts.corrections++;
    this.tell({ type: "correction", findings });
  }

  diagnostic(entry: { code: string; message: string; [more: string]: unknown }): Promise<void> {
    return this.#log("diagnostics.jsonl", entry);
  }

  /** Writes a cycle's files in order: a record, or a text as it is. */
  async cycle(cycle: number, files: Record<string, object | string>): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      await this.#replace(`attempts/${this.attempt}/cycles/${cycle}/${name}`, content);
    }
  }

  async summary(summary: Summary): Promise<void> {
    const keys = [`attempts/${this.attempt}/summary.json`, "summary.json"];
    await Promise.all(keys.map((key) => this.#replace(key, summary)));
  }

  #replace(key: string, content: object | string): Promise<void> {
    const clean = redactJson(content, this.#redact);
    const text = typeof clean === "string" ? clean : recordText(clean);
    return this.#inOrder(() => this.#store.replace(key, text));
  }

  #log(key: string, entry: object): Promise<void> {
    const at = new Date(this.#now()).toISOString();
    const record = { schema_version: FORMAT, at, attempt: this.attempt, ...entry };
    const line = JSON.stringify(redactJson(record, this.#redact));
    return this.#inOrder(() => this.#store.append(key, line));
  }

  /** An earlier summary must never land on top of a later one. */
  #inOrder(write: () => Promise<void>): Promise<void> {
    const written = this.#writing.then(write);
    this.#writing = written.catch(() => {});
    return written;
  }
}
