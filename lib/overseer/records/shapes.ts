// What each stored record must hold before it is believed. Members that are not named may be there.
import * as z from "../../base/zod.ts";

/** Makes a record's schema when it is first needed, which keeps start-up quick. */
export type Shape = () => z.ZodType;

const texts = (): z.ZodType => z.array(z.string());
const verdict = (): z.ZodType => z.enum(["approve", "revise", "block"]);

function verification(): z.ZodType {
  return z.object({
    command: z.string(),
    exit_code: z.number().nullable(),
    timed_out: z.boolean(),
  }).nullable();
}

function findings(): z.ZodType {
  const finding = z.object({
    role: z.string(),
    title: z.string(),
    detail: z.string(),
    verdict: verdict(),
    path: z.string().optional(),
    quote: z.string().optional(),
  });
  return z.array(finding);
}

function signals(): z.ZodType {
  const signal = z.object({
    kind: z.string(),
    path: z.string(),
    line: z.number(),
    detail: z.string(),
  });
  return z.array(signal);
}

/** `base.json`. */
export const baseShape: Shape = () => z.object({ commit: z.string().nullable(), tree: z.string() });

/** `summary.json`. */
export const summaryShape: Shape = () =>
  z.object({
    attempt: z.int(),
    status: z.enum(["disabled", "observed", "passed", "blocked", "incomplete", "cancelled"]),
    reason: z.string(),
    tree: z.string().nullable(),
    verify: verification(),
    cost_usd: z.number(),
    open_findings: findings(),
    signals: signals(),
  });

/** A cycle's `decision.json`. */
export const cycleShape: Shape = () =>
  z.object({
    attempt: z.int(),
    cycle: z.int(),
    decision: z.enum(["passed", "observed", "revise", "blocked", "incomplete"]),
    reason: z.string(),
    task: z.string(),
    base: baseShape(),
    tree: z.string(),
    verify: verification(),
    signals: signals(),
    reviews: z.array(
      z.object({ role: z.string(), verdict: verdict().nullable(), findings: findings() }),
    ),
  });

/** `review.json`. */
export const reviewShape: Shape = () => z.object({ cwd: z.string(), profile: z.string() });

/** The mark of a review that is under way. */
export const openReviewShape: Shape = () =>
  z.object({
    owner: z.object({ pid: z.int().positive(), started: z.string().nullable() }),
    pid_space: z.string(),
  });

/** A cycle's `diff-summary.json`. */
export const diffSummaryShape: Shape = () => {
  const hidden = z.object({ path: z.string(), rule: z.string(), source: z.string() });
  return z.object({ hidden: z.array(hidden).optional(), masked: z.number().optional() });
};

const refusalShape: Shape = () =>
  z.object({
    refused: z.string(),
    root: z.string(),
    profile: z.string().optional(),
    verify_command: z.string().nullish(),
  });

/** A line of `passes/TREE.jsonl`. */
export const outcomeShape: Shape = () => z.union([refusalShape(), passShape()]);

const passShape: Shape = () =>
  z.object({
    tree: z.string(),
    excludes: z.string(),
    base: baseShape(),
    profile: z.string(),
    snapshot_digest: z.string(),
    verify_command: z.string().nullable(),
    allowed_signals: texts().nullish(),
    signals: texts().optional(),
    hidden: texts().optional(),
    settings: z.object({ signals: z.record(z.string(), z.string()), tests: texts() }).optional(),
    waivers: z.array(waiverShape()).optional(),
    cleared: z.array(z.object({ what: z.string(), asked: z.string(), reason: z.string() }))
      .optional(),
    not_examined: texts().optional(),
    at: z.string(),
    root: z.string(),
    cwd: z.string(),
  });

/** A line of `waivers.jsonl`. */
export const waiverShape: Shape = () =>
  z.object({ id: z.string(), reason: z.string(), what: z.string(), at: z.string() });

/** A line of `waivers.jsonl`: a waiver, or the end of one. */
export const waiverLineShape: Shape = () =>
  z.union([waiverShape(), z.object({ id: z.string(), ended_at: z.string() })]);

/** A line of `blocks/TREE.jsonl`. */
export const blockShape: Shape = () => z.object({ findings: findings() });

/** A line of `raised.jsonl`. */
export const raisedShape: Shape = () =>
  z.object({ items: z.array(z.object({ id: z.string(), what: z.string() })) });

/** A task's `project.json`. */
export const projectShape: Shape = () => {
  const name = z.string().optional();
  const keys = z.object({
    verify: name,
    profile: name,
    rules: z.enum(["balanced", "strict"]).optional(),
    signals: z.record(z.string(), z.enum(["block", "note", "off"])).optional(),
    tests: texts().optional(),
    paths: z.array(z.object({ match: texts(), verify: name, profile: name })).optional(),
  });
  return z.object({
    file: z.object({ path: z.string(), folder: z.string(), keys }).nullable(),
    hidden: texts(),
    snapshots: z.array(z.unknown()),
  });
};

/** The examinations that a case keeps. */
export const examinationsShape: Shape = () => {
  const counts = z.object({ passed: z.int(), failed: z.int(), skipped: z.int() }).nullable();
  const square = z.object({ exit_code: z.int().nullable(), counts, failed: texts() }).nullable();
  const examination = z.object({
    command: z.string(),
    squares: z.record(z.string(), square),
    signals: signals(),
    flaky: texts(),
    not_examined: z.array(z.object({ cause: z.string(), mend: z.string() })),
    proved: z.string(),
  });
  return z.array(examination);
};
