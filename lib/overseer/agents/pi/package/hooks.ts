// Joins a running Pi's hooks to its Session's attempts.
import type { OpenAgents } from "../../../tasks/agents.ts";
import { reportOn } from "../../../tasks/report.ts";
import { ANSWERS_CUT, GO_ON, MAX_CONTINUATIONS } from "../../endings.ts";
import { deliverCorrections } from "../extensions/inbox.ts";
import type { Boundary, HostApi, HostContext } from "../host_api.ts";
import { type PiMessage, textOf } from "../protocol.ts";
import { turnReader } from "../turns.ts";
import { Attempts } from "./attempts.ts";
import { Display } from "./display.ts";
import { type Admit, CORRECTION, type PiHostProcess } from "./names.ts";
import { runningPi, SessionTask } from "./session_task.ts";

/** Pi's own tools that change nothing. Any other waits until an attempt is open. */
const READ_ONLY = ["read", "grep", "find", "ls"];
const REVIEW_REQUEST = "[Oversight] The user asks for a review of the work as it stands. " +
  "Change nothing now, and stop: the review then runs.";

/** Oversees the Session that `first` belongs to. Pi loads the package anew for each Session. */
export function oversee(
  pi: HostApi,
  host: PiHostProcess,
  first: HostContext,
  openAgents: OpenAgents,
): Admit {
  const self = runningPi(host);
  const display = new Display(pi, host, first);
  const session = new SessionTask(pi, self, openAgents);
  const attempts = new Attempts(session, self.env, display);
  let last: PiMessage | undefined;
  let admitted = false;
  /** How many answers in a row were cut at the output limit. */
  let cutAnswers = 0;

  /** Pi goes on after an error in a hook, so none may escape from a check. */
  function succeeds(check: Promise<unknown>): Promise<boolean> {
    return check.then(() => true, (error) => (display.refused(error), false));
  }
  const admit: Admit = (context) => succeeds(session.check(context).then(() => display.ready()));

  async function review(event: Boundary, context: HostContext): Promise<unknown> {
    if (event.outcome !== "completed" || event.continue || context.hasPendingMessages()) return;
    if (cutAnswers > MAX_CONTINUATIONS) return;
    const content = cutAnswers > 0 ? GO_ON : await attempts.workerStopped(context.signal);
    if (!content) return;
    const message = { type: "custom_message", customType: CORRECTION, content, display: true };
    return { entries: [...event.entries, message], continue: true };
  }

  // In the system prompt it outlasts a compaction, and does not clutter the conversation.
  pi.on("before_agent_start", ({ systemPrompt }) => {
    const { briefing } = session;
    return briefing && { systemPrompt: `${systemPrompt}\n\n${briefing}` };
  });
  pi.on("message_end", async ({ message }, context) => {
    if (message.role === "assistant") {
      last = message;
      cutAnswers = message.stopReason === "length" ? cutAnswers + 1 : 0;
    }
    if (message.role !== "user") return;
    // A script reads exit code 0 as "the task is done", even if the Worker did nothing.
    if (!context.hasUI) attempts.requireReview();
    await attempts.userSaid(textOf(message));
  });
  // Another extension can start a run with no prompt, and so with no `input`.
  pi.on("context", async (_, context) => {
    admitted ||= await admit(context);
    if (!admitted || attempts.due && !await succeeds(attempts.open(context))) context.abort();
  });
  pi.on("tool_call", async ({ toolName }, context) => {
    if (READ_ONLY.includes(toolName) || await succeeds(attempts.open(context))) return undefined;
    context.abort();
    return { block: true, reason: "Oversight could not start." };
  });

  const readTurn = turnReader((turn) => attempts.recordTurn(turn));
  pi.on("tool_execution_end", readTurn);
  pi.on("turn_end", readTurn);
  deliverCorrections(pi, () => attempts.takeCorrection());
  // The last turn's end is the last moment at which Pi tells a hook of Esc, `/new` or quitting.
  pi.on("turn_end", (event, context) => {
    const stopped = event.toolResults.length === 0 && event.message?.stopReason === "stop";
    return stopped ? review(event, context) : undefined;
  });
  // For a run that ends otherwise: by a tool, or at the model's output limit.
  pi.on("agent_before_settle", review);

  pi.on("agent_settled", ({ aborted }) => {
    admitted = false;
    cutAnswers = 0;
    if (aborted) return attempts.end("cancelled", "it was interrupted");
    if (last?.stopReason === "length") return attempts.end("incomplete", ANSWERS_CUT);
    const why = last?.stopReason === "error"
      ? `the Worker's provider failed: ${last.errorMessage}`
      : "the Worker's run ended before the review";
    return attempts.end("incomplete", why);
  });

  pi.registerCommand("oversee", {
    description: "Verify and review the work as it stands",
    async handler(_, context) {
      if (!context.isIdle()) return context.ui.notify("Wait until the Worker stops.", "warning");
      if (!session.task) return context.ui.notify("This Session has changed nothing.", "info");
      if (!await admit(context)) return;
      attempts.requireReview();
      const request = { customType: CORRECTION, content: REVIEW_REQUEST, display: false };
      pi.sendMessage(request, { triggerTurn: true });
    },
  });

  // Checked while the user types, so that a fault shows at once and the first prompt is not held up.
  const starting = first.hasUI && succeeds(
    session.check(first).then(async () =>
      display.ready(session.task && await reportOn(session.task))
    ),
  );
  pi.on("session_shutdown", async ({ reason }) => {
    await starting;
    await attempts.end("cancelled", "the Session was closed");
    if (reason === "quit" && session.task) display.quitting();
  });
  return admit;
}
