// What the tools take. These types are public.

/** A proposed change to one tenant's policy. */
export interface PolicyChange {
  /** The tenant. */
  tenantId: string;
  /** The `policyVersion` that the patch was written against. */
  basePolicyVersion: string;
  /** Objects merge into the policy; lists and plain values replace. Nothing is ever deleted. */
  patch: Record<string, unknown>;
}

/** What a write needs besides its target. */
export interface WriteRequest {
  /** Why, for the service's audit log and for the person who confirms. */
  reason: string;
  /** From a `needs_confirmation` error's `retryInput`, once a person has agreed. */
  toolActionApproval?: { id: string };
}

/** One setting that differs. */
export interface DiffRow {
  /** Dotted, such as `persona.tone`. */
  path: string;
  /** Null or absent when the setting was not there. */
  before?: unknown;
  /** The value under the draft. */
  after?: unknown;
}

/** What every evaluation case has. */
export interface CaseIdentity {
  /** Unique within an evaluation. */
  caseId: string;
  /** A `primary` case shows the intended effect; a `regression` case shows what must not suffer. */
  role: "primary" | "regression";
  /** For a regression only: whether it is near the change or a general check. */
  regressionScope?: "related" | "general";
  /** Free labels, passed on to the service. */
  tags?: string[];
}

/** What a candidate has said. */
export interface Conversation {
  /** The message to be answered. */
  candidateMessage: string;
  /** Earlier messages, oldest first. */
  conversationHistory?: string[];
}

/** Phrases that the tuner itself looks for in the draft's reply, whatever the service checks. */
export interface Expectations {
  /** The reply must hold every one of these. */
  must_say?: string[];
  /** The reply must hold none of these. */
  must_not_say?: string[];
}

/** Whose account answers a message. */
export interface Target {
  /** The recruiting platform. */
  platform: "zhipin";
  /** The tenant. */
  tenantId: string;
  /** A recruiter who is bound to that tenant. */
  recruiterBinding: { platform: "zhipin"; username: string };
  /** Any id. */
  conversationId: string;
  /** Any id. */
  candidateId: string;
}

/** A case that is ready to be evaluated. */
export interface BuiltCase extends CaseIdentity, Expectations {
  /** What is replayed. */
  input: Conversation & { target: Target };
}

/** The input of an evaluation, and the output of building its cases. */
export interface EvaluationRequest extends PolicyChange {
  /** At least one primary and one regression. Three at most are sent. */
  cases: BuiltCase[];
  /** What the change is for. The embedded authority's judge says whether it happened. */
  purpose?: string;
}

/** The input for building cases. */
export interface CasesRequest extends PolicyChange {
  /** The recruiter whose account answers. */
  recruiterUsername: string;
  /** When given, a primary case must repeat it. */
  previewSampleMessage?: string;
  /** At least one primary and one regression. */
  cases: (CaseIdentity & Conversation & Expectations)[];
}

/** The input of a preview. */
export interface PreviewRequest extends PolicyChange {
  /** By default, a greeting that asks about the job. */
  sampleMessage?: string;
  /** Earlier messages, oldest first. */
  conversationHistory?: string[];
  /** By default, `REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME`. */
  recruiterUsername?: string;
}

/** The parts of a page for the operator. */
export interface FormatRequest {
  /** Gives the table's rows when neither `comparisonRows` nor `diff` does. */
  patch: Record<string, unknown>;
  /** What the candidate asked. */
  sampleMessage: string;
  /** The reply before the change. */
  currentReply: string;
  /** The reply after it. */
  previewReply: string;
  /** The conversation's stage. */
  stage?: string;
  /** A whole policy, to be summarised above the table. */
  policySummary?: Record<string, unknown>;
  /** Gives the table's rows when `comparisonRows` does not. */
  diff?: DiffRow[];
  /** The table's rows, in the caller's own words. */
  comparisonRows?: { label: string; before: string; after: string }[];
  /** An evaluation's summary, to be put last. */
  evaluationSummaryMarkdown?: string;
  /** Warnings to show on the page, besides those that the tuner remembers for this patch. */
  warnings?: string[];
}

/** A module of the policy. */
export type PolicySection =
  | "persona"
  | "stageGoals"
  | "hardConstraints"
  | "industryVoices"
  | "factGate"
  | "qualificationPolicy"
  | "outputGuards";
