import type { JsonObject } from "../../base/json.ts";
import type { Conversation } from "../ras/inputs.ts";

/** What a reviewer reads. */
export interface PolicyEvidence {
  base: JsonObject;
  draft: JsonObject;
  replies: (Conversation & { before: string; after: string })[];
  /** The operator's language, for the findings. */
  locale: "zh" | "en";
}

/** A reviewer's objection. */
export interface PolicyFinding {
  /** The display name of whoever objects. */
  reviewer: string;
  title: string;
  detail: string;
  quote?: string;
}

/** How a review ended. Only `approved` lets a patch through. */
export type PolicyReview =
  | { outcome: "approved" }
  | { outcome: "objected"; findings: PolicyFinding[] }
  | { outcome: "incomplete"; cause: string };

/** A second opinion on a patch that the service has passed. Either method may throw. */
export interface PolicyReviewer {
  /** The longest that `review` takes. */
  timeoutMs(): Promise<number>;
  review(evidence: PolicyEvidence, signal?: AbortSignal): Promise<PolicyReview>;
}
