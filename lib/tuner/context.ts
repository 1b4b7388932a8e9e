import type { Env } from "../core/env.ts";
import type { Approvals } from "../gate/approvals.ts";
import type { Gate } from "../gate/gate.ts";
import type { Store } from "../store/store.ts";
import type { RasClient } from "./ras/client.ts";
import type { Connection } from "./ras/transport.ts";
import type { PolicyReviewer } from "./reviewer.ts";
import type { Settings } from "./settings.ts";
import type { Catalogue } from "./text/catalogue.ts";

/** Everything that the tools work with. It lasts as long as the process. */
export interface TunerContext {
  env: Env;
  settings: Settings;
  text: Catalogue;
  now(): number;
  /** Names the service that records are about. Throws `configuration_error`. */
  service(): string;
  /** Throws `configuration_error`. */
  connection(): Connection;
  gate: Gate;
  approvals: Approvals;
  /** History and saved cases. */
  records: Store;
  /** Recruiter names that were resolved lately. */
  bindings: Map<string, { tenantId: string; until: number }>;
  reviewer: PolicyReviewer | undefined;
  /** What an operator pastes into a terminal to decide on an approval. */
  approveCommand(id: string): string;
}

/** One call of a tool. */
export interface Call extends TunerContext {
  /** Throws `configuration_error`. */
  ras(): RasClient;
  signal: AbortSignal | undefined;
  /** Says, in the operator's language, what a long call is doing. */
  progress(step: string): void;
}

/** A tenant at one service: what the gate, the history and the saved cases are kept for. */
export function subjectOf(context: TunerContext, tenantId: string): string {
  return JSON.stringify(["reply-policy", context.service(), tenantId]);
}
