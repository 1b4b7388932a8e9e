// The records of one attempt, and the tallies that go into its summary.
import { type Redact, redactJson } from "../../base/redact.ts";
import type { Signal } from "../git/signal.ts";
import type { Store } from "../../store/store.ts";
import type { OversightEvent } from "./events.ts";
import type { DropReason } from "../observers/checks.ts";
import type { RoleFinding } from "../observers/findings.ts";
import type { ReviewKind } from "../observers/port.ts";
import type { Review } from "../observers/reviews.ts";
import { maskRecord } from "./masking.ts";
import { appendLog, recordText } from "./stored.ts";
import type { Summary } from "./summary.ts";

/** The logs that all of a task's attempts share. */
export const LOGS: readonly string[] = ["findings.jsonl", "diagnostics.jsonl", "runs.jsonl"];

/** When in an attempt a review ran. */
export type Moment = { checkpoint: number; woken_by: "draw" | "signal" } | { cycle: number };

/** A line of `runs.jsonl`. */
export type RunRecord =
  & { at: string; attempt: number; findings: number }
  & Moment
  & Omit<Review, "findings" | "dropped">;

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
