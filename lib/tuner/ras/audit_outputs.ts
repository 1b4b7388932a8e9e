// What audits and drafts give to programs. These types are public.
import type { CaseIdentity, Conversation } from "./inputs.ts";

/** The replies that have a problem with one cause. */
export interface AuditGroup {
  /** A `gap` is a question that the tenant's facts do not answer. No patch can fix it. */
  kind: "false" | "rule" | "unanswered" | "criterion" | "gap";
  /** The subject, rule, guard or criterion. */
  cause: string;
  /** Its name, for the operator. */
  title: string;
  /** How many candidates met it. */
  candidates: number;
  /** `quote` is the words at fault, and `detail` is what the facts say. */
  examples: (Conversation & { reply: string; stage: string; quote: string; detail?: string })[];
}

/** What an audit found. */
export interface AuditReport {
  /** `fails`: a reply is false or breaks a rule. `weak`: there are other problems. */
  status: "fails" | "unfinished" | "weak" | "clean";
  /** For `countersign audit --show` and `countersign improve`. */
  id: string;
  /** When it was started, in ISO 8601. */
  at: string;
  /** Whether it read the bot's real replies, or replayed imported questions. */
  source: "export" | "replay";
  /** The policy that was in force then. */
  policyVersion: string;
  /** How many replies it covers. */
  replies: number;
  /** How many candidates they went to. */
  candidates: number;
  /** The policy's problems, worst first. */
  groups: AuditGroup[];
  /** What the tenant's facts lack. */
  gaps: AuditGroup[];
  /** For the operator. */
  notChecked: string[];
}

/** A change that `countersign improve` drafted. It must still pass the gate. */
export interface DraftReport {
  /** The version that it was drafted for. */
  basePolicyVersion: string;
  /** The change. */
  patch: Record<string, unknown>;
  /** What it is for. */
  reason: string;
  /** Cases for its evaluation. */
  cases: (CaseIdentity & Conversation)[];
  /** Its trial on conversations that the drafting never saw. `chance` is a sign test's p-value. */
  unseen: Record<"conversations" | "before" | "after" | "newlyFailing" | "chance", number>;
}

/** A tenant's newest audit and replays. */
export interface PolicyFindings {
  /** The tenant. */
  tenantId: string;
  /** The eight worst groups, with three examples each. Absent if there is no audit. */
  audit?: AuditReport;
  /** The draft that was made from that audit, if any. */
  draft?: DraftReport;
  /** The three newest, each with its counts by outcome and its five worst replies. */
  replays: {
    id: string;
    at: string;
    reason: string;
    basePolicyVersion: string;
    patch?: Record<string, unknown>;
    finished: boolean;
    counts: Record<string, number>;
    worst: (Record<"question" | "before" | "after" | "outcome", string> & { problems: string[] })[];
  }[];
  /** The same, for the operator. */
  operatorSummary: string;
}
