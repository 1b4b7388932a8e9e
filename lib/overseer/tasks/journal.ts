// What happens in one attempt: shown as it goes, and kept for the attempt's record.
import { type Redact, redactJson } from "../../base/redact.ts";
import { clip } from "../../base/text/escape.ts";
import { addUsd } from "../observers/budget.ts";
import type { Verification } from "../observers/evidence.ts";
import { describeEvent, type OversightEvent } from "../records/events.ts";
import { type FailedTest, verificationOf } from "../review/verify.ts";
import type { Turn } from "../observers/trajectory.ts";
import type { ClaimedAttempt } from "./prepare.ts";
import type { AttemptRecord } from "./task.ts";
import type { WorkerUsage } from "./worker.ts";

const LINE_LENGTH = 300;

/** Takes one line of what is happening, secrets masked. */
export type OnProgress = (who: string, what: string) => void;

/** The journal of one attempt. */
export class Journal {
  readonly #redact: Redact;
  readonly #onProgress: OnProgress;
  readonly #worker: NonNullable<AttemptRecord["worker"]> = { message: "", cost_usd: 0 };
  readonly #warnings = new Set<string>();
  #verify: Verification & { log: string } | null = null;
  #failedTests: FailedTest[] = [];

  constructor(redact: Redact, onProgress: OnProgress) {
    this.#redact = redact;
    this.#onProgress = onProgress;
  }

  tell(who: string, what: string): void {
    this.#onProgress(who, clip(this.#redact(what), LINE_LENGTH));
  }

  event(event: OversightEvent): void {
    if (event.type === "verify_ended") this.#verify = event;
    this.tell(...describeEvent(event));
  }

  /** The Worker goes back to work, so the last verify result is no longer about its files. */
  sentBack(): void {
    this.#verify = null;
  }

  failed(tests: FailedTest[]): void {
    this.#failedTests = tests;
  }

  turn({ text }: Turn): void {
    if (!text) return;
    this.#worker.message = text;
    this.tell("worker", `says: ${text}`);
  }

  usage({ costUsd, unpricedTokens }: WorkerUsage): void {
    const worker = this.#worker;
    worker.cost_usd = addUsd(worker.cost_usd, costUsd);
    if (unpricedTokens) worker.unpriced_tokens = (worker.unpriced_tokens ?? 0) + unpricedTokens;
  }

  warning(message: string): void {
    if (!this.#warnings.has(message)) this.tell("task", message);
    this.#warnings.add(message);
  }

  /** Writes the attempt's last record. */
  async save(
    { task, attempt }: ClaimedAttempt,
    ending: Pick<AttemptRecord, "state" | "reason">,
  ): Promise<void> {
    const verify = this.#verify;
    if (verify) await task.store.replace(`attempts/${attempt.attempt}/verify.log`, verify.log);
    const outcome = {
      ...ending,
      verify: verificationOf(verify),
      failed_tests: this.#failedTests.length > 0 ? this.#failedTests : undefined,
      worker: this.#worker,
      warnings: this.#warnings.size > 0 ? [...this.#warnings] : undefined,
    };
    const ended_at = new Date().toISOString();
    await task.save({ ...attempt, ...redactJson(outcome, this.#redact), ended_at });
  }
}
