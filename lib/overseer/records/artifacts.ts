// The records of one attempt, and the tallies that go into its summary.
import { CountersignError } from "../../core/errors.ts";
import { isObject, parseJson } from "../../core/json.ts";
import { type Redact, redactJson } from "../../core/redact.ts";
import type { Signal } from "../../evidence/signals/signal.ts";
import type { Store } from "../../store/store.ts";
import type { OversightEvent } from "./events.ts";
import type { DropReason } from "../observers/checks.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { ReviewKind } from "../observers/port.ts";
import type { Review } from "../observers/reviews.ts";
import { maskRecord } from "./masking.ts";
import type { Shape } from "./shapes.ts";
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

/** Tells whether a value is a record of this format, and of this shape if one is given. */
function recordTest(shape: Shape | undefined): (value: unknown) => boolean {
  const schema = shape?.();
  return (value) =>
    isObject(value) && value.schema_version === FORMAT &&
    (schema?.safeParse(value).success ?? true);
}

/** The record at `key`, if there is one. Throws `unknown_format` if this release cannot read it. */
export async function readRecord<Stored>(
  store: Store,
  key: string,
  shape?: Shape,
): Promise<Stored | undefined> {
  const text = await store.read(key);
  if (text === undefined) return undefined;
  const record = parseJson(text);
  if (recordTest(shape)(record)) return record as Stored;
  const message = `${key} is damaged, or was written by a later release of Countersign`;
  throw new CountersignError("failed", "unknown_format", message, { key });
}

/** The last `count` records in a log, oldest first. A line that a crash tore is passed over. */
export async function readLog<Stored>(
  store: Store,
  key: string,
  shape?: Shape,
  count = 100_000,
): Promise<Stored[]> {
  const lines = await store.tail(key, count);
  return lines.length === 0 ? [] : lines.map(parseJson).filter(recordTest(shape)) as Stored[];
}

/** Adds a record to a log, with its format's version. */
export function appendLog(store: Store, key: string, record: object): Promise<void> {
  return store.append(key, JSON.stringify({ schema_version: FORMAT, ...record }));
}

/** The numbers of the attempts or the cycles under `folder`, from low to high. */
export async function numbersIn(store: Store, folder: string): Promise<number[]> {
  const names = await store.list(folder);
  return names.map(Number).filter(Number.isInteger).sort((a, b) => a - b);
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

  /** A display that fails must not change the outcome, so whatever it throws is set aside. */
  tell(event: OversightEvent): void {
    const display = async (): Promise<unknown> =>
      await this.#onEvent?.(redactJson(event, this.#redact));
    display().catch(() => {});
  }

  /** Goes on from the tallies of an attempt that another process began. */
  resume({ activations = 0, no_verdicts = 0, findings = 0, corrections = 0 }: Summary): void {
    Object.assign(this.counts, { activations, no_verdicts, findings, corrections });
  }

  started(role: string, kind: ReviewKind): void {
    this.counts.activations++;
    this.tell({ type: "observer_started", role, kind });
  }

  /** Records a run, why it has no verdict if it has none, and the findings that were dropped. */
  async ended({ findings, dropped, ...run }: Review, moment: Moment): Promise<void> {
    const { role, kind, verdict, failure, cost_usd, unpriced_tokens } = run;
    const summary = failure?.message ?? run.summary;
    if (failure) this.counts.no_verdicts++;
    this.tell({ type: "observer_ended", role, kind, verdict, summary, cost_usd, unpriced_tokens });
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

  corrected(findings: RoleFinding[], signals: Signal[] = []): void {
    this.counts.corrections++;
    this.tell({ type: "correction", findings, signals: signals.length > 0 ? signals : undefined });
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
    const clean = maskRecord(content, this.#redact);
    const text = typeof clean === "string" ? clean : recordText(clean);
    return this.#inOrder(() => this.#store.replace(key, text));
  }

  #log(key: string, entry: object): Promise<void> {
    const at = new Date(this.#now()).toISOString();
    const record = maskRecord({ at, attempt: this.attempt, ...entry }, this.#redact);
    return this.#inOrder(() => appendLog(this.#store, key, record));
  }

  /** An earlier summary must never land on top of a later one. */
  #inOrder(write: () => Promise<void>): Promise<void> {
    const written = this.#writing.then(write);
    this.#writing = written.catch(() => {});
    return written;
  }
}
