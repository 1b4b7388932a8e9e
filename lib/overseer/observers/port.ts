// The port through which a review reaches a model.
import type { RoleTool, ThinkingLevel } from "../config/snapshot.ts";

/** `approve`: nothing to fix. `revise`: the Worker can fix it. `block`: a person must decide. */
export type Verdict = "approve" | "revise" | "block";

/** An ordinary review runs while the Worker works; a terminal one decides whether it is done. */
export type ReviewKind = "ordinary" | "terminal";

/** A `minor` finding is shown to the reader, and forces no revision. */
export type Severity = "major" | "minor";

/** One fault that an Observer saw. */
export interface Finding {
  /** The fault in one line. */
  title: string;
  /** Why it is one, and what would fix it. */
  detail: string;
  /** The file, relative to the workspace. */
  path?: string;
  /** The line in that file, from 1. */
  line?: number;
  /** Text copied from that file, the diff or the verify log. It is checked. */
  quote?: string;
  /** How much it matters. A finding with none is `major`. */
  severity?: Severity;
  /** A test that shows the fault. It counts only from a Role with `may_test`. */
  test?: FindingTest;
}

/** One new test file. Countersign runs it in the sandbox: the Observer runs nothing. */
export interface FindingTest {
  /** Where the file would go, from the top of the work tree. */
  path: string;
  /** The whole file. */
  content: string;
}

/** One thing that the task asks for. */
export interface Requirement {
  /** The task's own words. */
  asked: string;
  /** An approval with a `missing` requirement counts as `revise`. */
  status: "done" | "missing";
  /** The file in which it is done, or should be. */
  path?: string;
  /** The line in that file, from 1. */
  line?: number;
}

/** A Role's claim that the person asked for what raised a signal. */
export interface Clearing {
  /** The signal's id. */
  id: string;
  /** Words copied from the task or the person's prompts. They are checked. */
  asked: string;
  /** Why those words call for what the signal reports. */
  reason: string;
}

/** How an Observer ends. */
export interface Report {
  /** `revise` and `block` need a finding. */
  verdict: Verdict;
  /** The reason for the verdict, in a sentence or two. */
  summary: string;
  /** The faults. */
  findings: Finding[];
  /** What the task asks for, and whether each is done. */
  requirements?: Requirement[];
  /** Signals that the task justifies. They count only from a Role with `may_clear`. */
  cleared?: Clearing[];
}

/** One activation of a Role. */
export interface ObserverRequest {
  /** The Role's id. */
  role: string;
  /** `provider/model`: the Role's, else the Worker's. Null when neither is known. */
  model: string | null;
  /** How much the model may reason. */
  thinkingLevel: ThinkingLevel;
  /** The system prompt: the rules of a review, and the Role's text. */
  system: string;
  /** The user message: the task and the fenced record. */
  prompt: string;
  /** The JSON Schema of its report, with only the members that this Role may give. */
  reportSchema: Record<string, unknown>;
  /** The only tools that it may have, besides the one with which it reports. */
  tools: readonly RoleTool[];
  /** The folder that those tools may read, less `.git/` and secret files. */
  folder: string;
  /** Files outside `folder` that they may read too, such as the whole diff. */
  files: readonly string[];
  /** Files in `folder` that hold secrets although their names do not say so, relative to it. */
  withheld: readonly string[];
  /** The most tool calls that it may make. */
  maxToolCalls: number;
  /** What is left of the budget, in US dollars; null when there is no cap. */
  maxCostUsd: number | null;
  /** Aborted at the deadline, when the budget is spent, and when the task stops. */
  signal: AbortSignal;
  /**
   * Call this as money is spent and tools are called, with the amounts since the last call. Where
   * the model's price is not known, give its tokens as `unpricedTokens`: they count against the budget.
   */
  onUsage(usage: { costUsd: number; toolCalls: number; unpricedTokens?: number }): void;
  /** Call this with the model that answers, so that a report can name it when `model` is null. */
  onModel?(model: string): void;
  /** Call this with what the user should know of the run, such as a setting that was not followed. */
  onNotice?(text: string): void;
}

/**
 * Runs one Observer. It rejects, with the reason, when there is no report. It is the runner that
 * confines the Observer, and that ends it when `signal` aborts. What it returns is checked.
 */
export type ObserverRunner = (request: ObserverRequest) => Promise<Report>;
