// What a Session tells the agent, beyond what its Supervisor does.
import type { Env } from "../../base/env.ts";
import { briefingOf } from "../tasks/project.ts";
import type { TaskRecord } from "../tasks/task.ts";

/** What the agent should know before its first prompt. */
export function sessionBriefing(record: TaskRecord, env: Env): string {
  return briefingOf(record, env) ?? "";
}
