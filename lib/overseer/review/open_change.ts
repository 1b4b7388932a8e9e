// The one way in which a review, a task or a Session makes a change ready for its cycles.
import { memoryStore } from "../../store/memory.ts";
import type { Store } from "../../store/store.ts";
import type { GitOptions } from "../git/git.ts";
import { Budget } from "../observers/budget.ts";
import type { ObserverRunner } from "../observers/port.ts";
import type { Reviewing } from "../observers/reviews.ts";
import type { Artifacts } from "../records/artifacts.ts";
import { DecisionStore } from "../records/decisions.ts";
import type { OpenChange } from "./cycle_input.ts";
import { type Subject, verifyingFor } from "./subject.ts";

/** What differs between the ways in. */
interface OpenOptions {
  /** Runs git in the folder where verify runs. */
  git: GitOptions;
  artifacts: Artifacts;
  verifyTimeoutSeconds?: number;
  /** Where passes are kept. With none, they are not kept. */
  passes?: Store;
  /** Where waivers and standing blocks are kept. */
  decisions: Store;
  now?: () => number;
}

/** Opens a change for its cycles. */
export async function openChange(subject: Subject, options: OpenOptions): Promise<OpenChange> {
  const { git, artifacts, passes = memoryStore(), now = Date.now } = options;
  const { workspace: { root }, settings, redact } = subject;
  const verifying = verifyingFor(settings, git, {
    timeoutSeconds: options.verifyTimeoutSeconds,
    onEvent: (event) => artifacts.tell(event),
  });
  const decisions = await DecisionStore.open(options.decisions, git, redact);
  const ledger = { passes, decisions, root, cwd: git.cwd, redact, now };
  return { subject, verifying, artifacts, ledger };
}

/** How an open change's Roles are run, under a new budget. */
export function reviewingFor(
  { subject, verifying, artifacts }: OpenChange,
  roles: { observe: ObserverRunner; model: string | null; maxCostUsd: number | null },
  onEnd: Reviewing["onEnd"],
): Reviewing {
  return {
    observe: roles.observe,
    workerModel: roles.model,
    folder: subject.workspace.root,
    budget: new Budget(roles.maxCostUsd),
    redact: subject.redact,
    signal: verifying.signal,
    onStart: (role, kind) => artifacts.started(role, kind),
    onEnd,
  };
}
