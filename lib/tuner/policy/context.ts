import { digestOf } from "../../base/digest.ts";
import type { Env } from "../../base/env.ts";
import type { Approvals } from "../../gate/approvals.ts";
import type { Gate } from "../../gate/gate.ts";
import { terminalCommand } from "../../platform/windows.ts";
import type { Store } from "../../store/store.ts";
import { RasClient } from "../ras/client.ts";
import type { Connection } from "../ras/transport.ts";
import type { PolicyReviewer } from "./reviewer.ts";
import type { Settings } from "./settings.ts";
import type { Catalogue } from "../locales/catalogue.ts";

/** Everything that the tools work with. It lasts as long as the process. */
export interface TunerContext {
  env: Env;
  settings: Settings;
  text: Catalogue;
  now(): number;
  /** Names the service that records are about. Throws `configuration_error`. */
  service(): string;
  /** Every name that its history and cases may be kept under. New ones go under the first. */
  serviceNames(): string[];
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
  /** The whole command that opens the console. Under roll, `countersign` is not on the PATH. */
  consoleCommand(): string;
}

/** One call of a tool. */
export interface Call extends TunerContext {
  /** Throws `configuration_error`. */
  ras(): RasClient;
  signal: AbortSignal | undefined;
  /** Says, in the operator's language, what a long call is doing. */
  progress(step: string): void;
  /** Who makes the call, as far as that is known: a person's name, or an MCP client's. */
  caller: string | undefined;
}

/** What a caller can add to one call. */
export type CallOptions = Partial<Pick<Call, "signal" | "progress" | "caller">>;

/** The context for one call. */
export function callIn(context: TunerContext, options: CallOptions = {}): Call {
  const { signal, progress = () => {}, caller } = options;
  const defaults = { timeoutMs: context.settings.timeoutMs, signal };
  const ras = (): RasClient => new RasClient(context.connection(), context.text, defaults);
  return { ...context, ras, signal, progress, caller };
}

/** A command about a tenant, for an operator to paste into a terminal. */
export function commandFor(context: TunerContext, tenantId: string, ...words: string[]): string {
  const local = context.settings.local ? ["--local"] : [];
  return terminalCommand(["countersign", ...words, "--tenant", tenantId, ...local]);
}

/** What is needed to read or add to a tenant's records. */
export type RecordPlace = Pick<TunerContext, "records" | "serviceNames" | "now" | "text">;

function subjectAt(service: string, tenantId: string): string {
  return JSON.stringify(["reply-policy", service, tenantId]);
}

/**
 * A tenant at one address: what the gate is kept for. A pass never carries over to another address,
 * even of the same authority, because that one may run with a model where this one rehearsed.
 */
export function subjectOf(context: TunerContext, tenantId: string): string {
  return subjectAt(context.service(), tenantId);
}

/** The names of a tenant's records in the Store. New records go under the first. */
export function recordNames(place: RecordPlace, tenantId: string): string[] {
  return place.serviceNames().map((name) => digestOf(subjectAt(name, tenantId)).slice(0, 32));
}
