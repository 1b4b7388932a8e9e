// What a host tells a Session, and what it is told in return.
import type { Turn } from "../observers/trajectory.ts";
import type { Summary } from "../records/summary.ts";

/** A turn begins. The host itself begins one when work in the background has ended. */
export interface Prompted {
  type: "prompt";
  text: string;
  /** False for whatever the host, a subagent, a timer or another program wrote. */
  byPerson: boolean;
  /** Whether the next stop is reviewed even if no file changes. */
  mustReview?: boolean;
}

/** The agent ran tools, and is about to call its model again. */
export interface ToolsRan {
  type: "tools";
  /** The same for every hook that reports these calls. */
  id: string;
  turn: Turn;
  /** False only if every tool is known to change nothing. */
  mayWrite: boolean;
  bySubagent: boolean;
  /** Prompts that these calls have set a timer for. */
  scheduled?: string[];
}

/** The agent wants to finish, or to pause. */
export interface Stopped {
  type: "stop";
  message: string;
  subagentsRunning: boolean;
  /** Prompts that a timer will send. */
  scheduled?: string[];
}

/** The turn is over, and no stop will come. */
export interface CutShort {
  type: "cut";
  status: "cancelled" | "incomplete";
  reason: string;
  /** Whether the whole Session is over too. */
  final?: boolean;
}

/** One call of a hook. */
export interface SessionCall {
  /** The host's name. */
  host: string;
  /** The folder in which the Session was started. */
  project: string;
  /** The folder that the agent is in now. */
  cwd: string;
  event: Prompted | ToolsRan | Stopped | CutShort;
}

/** What a hook passes on. Each part is optional. */
export interface SessionReply {
  /** One line for the person. The agent never sees it. */
  tell?: string;
  /** Text for the agent's next model call. */
  advise?: string;
  /** Why the agent may not finish yet. */
  sendBack?: string;
}

/** How an attempt ended. */
export type Ended = Summary & { task_id: string };

/** A reply, with what only a host in the same process can use. */
export interface Served extends SessionReply {
  /** Present if a stop or a cut ended an attempt that had work to review. */
  ended?: Ended;
  /** Present if the turn cannot be overseen. */
  error?: unknown;
}

/** The line for work that has no verdict. */
export function notReviewed(cause: string): string {
  return `Countersign: NOT REVIEWED: ${cause}`;
}

/** The line for a turn that begins with no oversight. */
export function cannotOversee(cause: string): string {
  return `Countersign cannot oversee this Session: ${cause}`;
}
