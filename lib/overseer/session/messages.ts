// What a Session tells the agent, beyond what its Supervisor does.
import type { Env } from "../../base/env.ts";
import { describeFinding } from "../observers/findings.ts";
import type { Summary } from "../records/summary.ts";
import { briefingOf } from "../tasks/project.ts";
import type { TaskRecord } from "../tasks/task.ts";
import { sentence } from "./lines.ts";

/** How each of our messages to the agent begins. */
export const OUR_MARK = "[Oversight]";

/** Said at the first prompt, and with each message that sends the agent back. */
export const HOW_TO_PAUSE = "If you need an answer from the user, or the user wants a test left " +
  'failing for now, start a line of your last message with "PAUSED:" and say why. ' +
  "The review then waits. Use it for nothing else.";

/** For the prompt after a pause. */
export const PAUSED_NOTE = `${OUR_MARK} The work is paused, and its review is still owed: ` +
  'it runs at your next stop. If you must wait for the user again, start a line with "PAUSED:".';

/** For a prompt in which the person accepted. */
export const ACCEPTED_NOTE = `${OUR_MARK} The user has accepted what the last review found, ` +
  "so leave it as it is. Unless they ask for more, change nothing and stop: the work is then " +
  "reviewed again.";

/** What the agent should know before its first prompt. */
export function sessionBriefing(record: TaskRecord, env: Env): string {
  return [briefingOf(record, env), HOW_TO_PAUSE].filter(Boolean).join("\n");
}

/** For the prompt after a block, so that "fix that" means something to the agent. */
export function blockedNote({ reason, headline = reason, open_findings }: Summary): string {
  return [
    `${OUR_MARK} An automatic review ended the last turn as blocked: ${sentence(headline)}`,
    ...open_findings.map(describeFinding),
  ].join("\n\n");
}
