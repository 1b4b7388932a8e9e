// For a host that runs the Session in its own process, and so can say and show more than hooks can.
import type { OversightEvent } from "../records/events.ts";
import type { TaskRequest } from "../tasks/prepare.ts";

/** The host's own flags. They win over the project file. */
export type SessionFlags = Pick<
  TaskRequest,
  "profile" | "verify" | "verifyTimeoutSeconds" | "rules" | "examine" | "observer" | "pi"
>;

/** Such a host also gives the agent its briefing: see `sessionBriefing`. */
export interface Embedding {
  flags: SessionFlags;
  /** The model for Roles that name none, when an attempt opens. */
  roleModel(): string | undefined;
  onEvent(event: OversightEvent): void;
  /** `delegate stop` has ended the attempt. */
  onStop(): void;
}
