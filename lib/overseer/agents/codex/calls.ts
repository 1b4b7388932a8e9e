// The size of each of Codex's model calls. Its events give only a total, and say nothing when it
// summarises the conversation, so both are read from its log.
import { compacted, evidenceLost } from "../endings.ts";
import type { EvidenceCheck } from "../evidence_check.ts";

/** The variable that makes Codex log each call. */
export const LOG_CALLS = { RUST_LOG: "error,codex_otel.trace_safe=info" };

/** A conversation only grows. A prompt under this share of an earlier one was cut or summarised. */
const SHRUNK = 0.9;
/** Codex summarises no conversation that is smaller than this. */
const SAFE_TOKENS = 100_000;

/** One run's model calls. */
export class Calls {
  /** The model of the latest call. */
  model: string | undefined;
  #largest = 0;
  #last = 0;
  #hasShrunk = false;
  #total = 0;
  #taken = 0;

  /** Reads a line of stderr, and says whether it was a line of the log. */
  read(line: string): boolean {
    const input = Number(/ input_token_count="?(\d+)/.exec(line)?.[1] ?? 0);
    if (input > 0) {
      this.model = / model="?([^\s"]+)/.exec(line)?.[1];
      this.#hasShrunk ||= input < this.#largest * SHRUNK;
      this.#largest = Math.max(this.#largest, input);
      this.#last = input;
      this.#total += input + Number(/ output_token_count="?(\d+)/.exec(line)?.[1] ?? 0);
    }
    return line.includes("codex_otel");
  }

  /** The tokens since this was last called. `atLeast` is the run's own total, once that is known. */
  takeTokens(atLeast = 0): number {
    const before = this.#taken;
    this.#taken = Math.max(this.#total, atLeast, before);
    return this.#taken - before;
  }

  /** Throws unless the last call had the whole conversation. `inputTokens` is the run's total. */
  requireEvidence(evidence: EvidenceCheck, inputTokens: number): void {
    if (this.#hasShrunk) throw compacted();
    if (this.#last === 0 && inputTokens > SAFE_TOKENS) {
      throw evidenceLost("this version of Codex does not show whether it summarised the record");
    }
    evidence.serverRead(this.#last || inputTokens);
    if (evidence.fault) throw evidence.fault;
  }
}
