// An evaluation as a person reads it. It is kept with the gate, the approval and the history.
import * as z from "../../base/zod.ts";
import type { Action, Offence } from "../ras/outputs.ts";

/** The verdicts of an evaluation. */
export const ACTIONS = ["ready_to_publish", "decide_with_warnings", "rollback_to_propose"] as const;

/** Passes that a headline tells apart: a real objection, or only a check that did not run. */
const HEADLINES = ["advisedAgainst", "rehearsed", "unjudged"] as const;

/** One case, with both of its replies. */
export interface ShownCase {
  kind: "primary" | "regression" | "related" | "general" | "saved";
  candidateMessage: string;
  conversationHistory?: string[];
  before: string;
  after: string;
  /** Whether this case keeps the gate shut. */
  blocks: boolean;
  /** What the checks and the judge said of it. */
  problems: string[];
}

/** Everything that an evaluation showed, in the language of the operator who asked for it. */
export interface ShownEvidence {
  verdict: Action;
  /** Set when the verdict's usual headline would mislead. */
  headline?: typeof HEADLINES[number];
  /** The reasons and the next step. */
  guidance: string;
  /** Each check's name and its result. */
  checks: string[][];
  /** The independent review's objections. */
  findings: string[];
  cases: ShownCase[];
  /** The sentences that blocked the change. */
  offences: Offence[];
  /** What this evaluation says nothing about. */
  notChecked: string[];
  warnings: string[];
}

/** The schema of stored offences. */
export function offencesSchema(): z.ZodType<Offence[]> {
  const text = z.string();
  return z.array(z.object({ candidateMessage: text, sentence: text, problem: text }));
}

/** The schema of stored evidence. Records from before evidence was kept have none. */
export function evidenceSchema(): z.ZodOptional<z.ZodType<ShownEvidence>> {
  const texts = z.array(z.string());
  const shownCase = z.object({
    kind: z.enum(["primary", "regression", "related", "general", "saved"]),
    candidateMessage: z.string(),
    conversationHistory: texts.optional(),
    before: z.string(),
    after: z.string(),
    blocks: z.boolean(),
    problems: texts,
  });
  return z.object({
    verdict: z.enum(ACTIONS),
    headline: z.enum(HEADLINES).optional(),
    guidance: z.string(),
    checks: z.array(texts),
    findings: texts,
    cases: z.array(shownCase),
    offences: offencesSchema(),
    notChecked: texts,
    warnings: texts,
  }).optional();
}

/** The schema of a stored diff. */
export function diffSchema(): z.ZodType<{ path: string; before?: unknown; after?: unknown }[]> {
  const side = z.unknown().optional();
  return z.array(z.object({ path: z.string(), before: side, after: side }));
}
