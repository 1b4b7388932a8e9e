// What the tools give. These types are public. Results also keep the service's unknown fields.
import type { DiffRow } from "./inputs.ts";

/** What an evaluation tells its caller to do next. */
export type Action = "ready_to_publish" | "decide_with_warnings" | "rollback_to_propose";

/** A policy as the service holds it. */
export interface SavedPolicy {
  /** The tenant. */
  tenantId: string;
  /** `tenant-file`, `global-file` or `default`; the service may add others. */
  source: string;
  /** Opaque. The next change names it as its base. */
  policyVersion: string;
  /** The policy document. */
  policy: Record<string, unknown>;
  /** For the operator. */
  warnings: string[];
}

/** What is known of a draft whether or not it is valid. */
export interface PatchValidation {
  /** Whether the service would accept the patch. */
  valid: boolean;
  /** The tenant. */
  tenantId: string;
  /** The version that was patched. */
  basePolicyVersion: string;
  /** Empty when the patch is not valid. */
  draftPolicyVersion: string;
  /** Empty when the patch is not valid. */
  source: string;
  /** For the operator. */
  warnings: string[];
  /** What would change. */
  diff: DiffRow[];
  /** The same for the operator, or why the patch is not valid. */
  policyComparisonMarkdown: string;
  /** The service's own reason, when the patch is not valid. */
  errors?: string[];
}

/** Whether a whole policy is valid: if so as the service normalises it, if not why. */
export type PolicyValidation =
  | (SavedPolicy & { valid: true })
  | { valid: false; tenantId: string; warnings: string[]; errors: string[] };

/** One message answered under the policy in force and under the draft. */
export interface Preview {
  /** What the candidate asked. */
  sampleMessage: string;
  /** The reply before the change. */
  currentReply: string;
  /** The reply after it. */
  previewReply: string;
  /** The stage that the draft's reply is in. */
  stage: string;
  /** The service's confidence in `currentReply`. */
  baseConfidence?: number;
  /** The service's confidence in `previewReply`. */
  draftConfidence?: number;
  /** What would change. */
  diff: DiffRow[];
  /** For the operator. */
  warnings: string[];
  /** Both replies, for the operator. */
  replyComparisonMarkdown: string;
  /** The change, for the operator. */
  policyComparisonMarkdown: string;
}

/** A page for the operator, and its parts. */
export interface FormattedPreview {
  /** The change. */
  policyComparisonMarkdown: string;
  /** Both replies. */
  replyComparisonMarkdown: string;
  /** Everything, under headings. */
  combinedMarkdown: string;
  /** The policy in words, when one was given. */
  policySummary?: string;
}

/** The service's own counts and verdicts, unchanged. Branch on `orchestration` instead. */
export interface EvaluationSummary {
  /** Cases replayed. */
  totalCases: number;
  /** Of those, primaries. */
  primaryCases: number;
  /** Of those, regressions. */
  regressionCases: number;
  /** Cases in which the draft gave no reply. */
  draftFailures: number;
  /** Regressions that the service warns of. */
  regressionWarnings: number;
  /** No reply of the draft breaks a hard rule. */
  hardRecommendedForPublish: boolean;
  /** No reply of the draft contradicts the tenant's facts. */
  factRecommendedForPublish: boolean;
  /** The judge found nothing worse, or was off. */
  judgeRecommendedForPublish: boolean;
  /** All three. */
  recommendedForPublish: boolean;
}

/** What the caller may do after an evaluation. */
export interface Orchestration {
  /** The branch to take. */
  action: Action;
  /** The gate is shut. */
  publishBlocked: boolean;
  /** Every compulsory check passed. */
  mandatoryPublishReady: boolean;
  /** A person must still agree to the write. */
  requiresExplicitPublishConfirmation: boolean;
  /** There are warnings, and none of them blocks. */
  judgeAdvisoryOnly: boolean;
  /** The reasons and the next step, in the operator's language. */
  guidance: string;
}

/** The result of an evaluation. */
export interface EvaluationResult {
  /** The tenant. */
  tenantId: string;
  /** The version that was patched. */
  basePolicyVersion: string;
  /** The service's name for the draft. */
  draftPolicyVersion: string;
  /** The service's own verdicts on the caller's cases. */
  summary: EvaluationSummary;
  /** Repeats the one in `summary`. */
  recommendedForPublish: boolean;
  /** The verdict that counts. */
  orchestration: Orchestration;
  /** The verdict and every case, for the operator. */
  evaluationSummaryMarkdown: string;
  /** For the operator. */
  warnings: string[];
}

/** A sentence for which a change was refused. */
export interface Offence {
  /** What the candidate asked. */
  candidateMessage: string;
  /** The sentence of the draft's reply, or all of it when no one sentence is at fault. */
  sentence: string;
  /** What is wrong with it, for the operator. */
  problem: string;
}

/** One thing that happened to a tenant's policy through this product. */
export interface HistoryEntry {
  /** Short enough to type, as in `countersign tune --undo ID`. */
  id: string;
  /** What happened. */
  kind: "evaluation" | "refusal" | "write";
  /** When, in ISO 8601. */
  at: string;
  /** The tool that was called. */
  tool: string;
  /** The version that the call was made against. */
  basePolicyVersion: string;
  /** The caller's patch; a reset has none. */
  patch?: Record<string, unknown>;
  /** The caller's reason for a write, or for one that was refused. */
  reason?: string;
  /** An evaluation's verdict, or the one that a write rested on. */
  verdict?: Action;
  /** For the operator: the reasons behind a verdict, a refusal or a failure. */
  message?: string;
  /** The error's code, for a refusal or for an evaluation that did not finish. */
  code?: string;
  /** The person at the terminal, or the MCP client's name. It is what they said, not a login. */
  proposedBy?: string;
  /** Who said yes to a write. Absent when the caller relayed the answer. */
  approvedBy?: string;
  /** Who said no to a write that waited for approval. */
  rejectedBy?: string;
  /** Why they did. */
  rejectionReason?: string;
  /** The sentences for which an evaluation, or the write after it, was refused. */
  offences?: Offence[];
  /** What an evaluation asked, and the replies before and after. */
  replies?: { candidateMessage: string; before: string; after: string }[];
  /** Whether a write is known to have been saved. */
  outcome?: "saved" | "unknown";
  /** The version that a saved write made. */
  policyVersion?: string;
  /** What a write changed. */
  diff?: DiffRow[];
  /** The ways in which the change takes protection away. */
  risks?: { path: string; cause: string }[];
  /** The id of the write that this one took back. */
  undoes?: string;
  /** Whether a later write has taken this one back. */
  undone?: boolean;
  /** Takes a write back. It needs an evaluation and a confirmation, as any patch does. */
  undoPatch?: Record<string, unknown>;
  /** Settings that the write added and that `undoPatch` cannot remove. */
  undoLeaves?: string[];
  /** Settings that were changed again later, and that `undoPatch` would take back too. */
  undoTakes?: string[];
}

/** A tenant's gate and recent past. */
export interface PolicyHistory {
  /** The tenant. */
  tenantId: string;
  /** The newest evaluation. Only `passed` lets its patch be saved, until `expiresAt`. */
  gate: {
    state: "none" | "unfinished" | "damaged" | "expired" | "blocked" | "passed" | "saved";
    basePolicyVersion?: string;
    evaluatedAt?: string;
    expiresAt?: string;
  };
  /** Newest first. */
  entries: HistoryEntry[];
  /** The same, for the operator. */
  operatorSummary: string;
  /** For the operator. */
  warnings: string[];
}

/** How the tuner is set up, and what the service says of its token. */
export interface Diagnostics {
  /** For each variable, whether it is set and a fingerprint of its value. */
  env: Record<string, { present: boolean; fingerprint?: string }>;
  /** The same, under the name that roll reads. */
  effectiveEnvSources: Record<string, { present: boolean; fingerprint?: string }>;
  /** Parts of the policy JSON that have no effect. */
  policyWarnings: { code: string; message: string }[];
  /** The service. */
  ras: {
    health: "ok" | "error" | "unreachable";
    healthTimestamp?: string;
    tokenRole: string;
    authContext?: {
      status: number;
      role?: string;
      clientId?: string;
      tenantIds?: string[] | null;
      scopes?: string[];
      missingScopes?: string[];
      capabilities: Record<
        `can${"Read" | "Validate" | "Preview" | "Evaluate" | "Write" | "Judge"}`,
        boolean
      >;
    };
    adminTenantsProbe?: {
      status: number;
      tokenRole: string;
      tenantCount?: number;
      tenants?: { tenantId: string; displayName: string; hasLocalReplyPolicy: boolean }[];
    };
  };
  /** For the operator: what does not work, and why. */
  warnings: string[];
}
