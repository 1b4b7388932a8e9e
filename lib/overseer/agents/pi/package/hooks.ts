// Turns a running Pi's hooks into calls of the Session machine, and shows its answers.
import type { CutShort, Prompted, Served, SessionCall } from "../../../session/calls.ts";
import type { Turn } from "../../../observers/trajectory.ts";
import { reportOn } from "../../../tasks/report.ts";
import { textOf } from "../../content.ts";
import { ANSWERS_CUT, GO_ON, MAX_CONTINUATIONS } from "../../endings.ts";
import { deliverCorrections } from "../extensions/inbox.ts";
import type { Boundary, HostApi, HostContext } from "../host_api.ts";
import type { PiMessage } from "../protocol.ts";
import { turnReader } from "../turns.ts";
import { Display } from "./display.ts";
import { readFlags } from "./flags.ts";
import { Inputs } from "./inputs.ts";
import { type Admit, type AgentList, CORRECTION, type PiHostProcess } from "./names.ts";
import { HOST, PiSession } from "./session.ts";

/** Pi's own tools that change nothing. Any other may. */
const READ_ONLY = ["read", "grep", "find", "ls"];
const REVIEW_REQUEST = "[Oversight] The user asks for a review of the work as it stands. " +
  "Change nothing now, and stop: the review then runs.";

/** Why a run that has settled got no review. */
function cutOf(aborted: boolean, last: PiMessage | undefined): CutShort {
  if (aborted) return { type: "cut", status: "cancelled", reason: "it was interrupted" };
  let reason = "the Worker's run ended before the review";
  if (last?.stopReason === "length") reason = ANSWERS_CUT;
  if (last?.stopReason === "error") reason = `the Worker's provider failed: ${last.errorMessage}`;
  return { type: "cut", status: "incomplete", reason };
}

/** Oversees the Session that `first` belongs to. Pi loads the package anew for each Session. */
export function oversee(
  pi: HostApi,
  process: PiHostProcess,
  first: HostContext,
  list: AgentList,
): Admit {
  const display = new Display(pi, process, first);
  const inputs = new Inputs();
  const closing = new AbortController();
  let session: PiSession | undefined;
  /** Pi's run. One that is `refused` could not be overseen, and must not go on. */
  let run: "idle" | "overseen" | "refused" = "idle";
  let isReviewAsked = false;
  let advice: string | undefined;
  let last: PiMessage | undefined;
  let lastWords = "";
  /** How many answers in a row were cut at the output limit. */
  let cutAnswers = 0;

  /** Pi goes on after an error in a hook, so none may escape from a check. */
  async function check(context: HostContext): Promise<boolean> {
    try {
      session ??= new PiSession({ process, context, list }, {
        flags: readFlags(pi),
        onEvent: (event) => display.event(event),
        onStop: () => first.abort(),
      });
      await session.check(context);
      const task = await session.task();
      display.ready(task && await reportOn(task));
      return true;
    } catch (error) {
      display.refused(error);
      return false;
    }
  }

  async function serve(event: SessionCall["event"], interrupt?: AbortSignal): Promise<Served> {
    const { machine, cwd } = session!;
    const gone = AbortSignal.any(interrupt ? [interrupt, closing.signal] : [closing.signal]);
    const served = await machine.serve({ host: HOST, project: cwd, cwd, event }, Infinity, gone);
    // Pi may exit as soon as this hook returns.
    await machine.turnIsOver();
    if (served.error !== undefined) display.refused(served.error);
    return served;
  }

  async function prompted(prompt: Omit<Prompted, "type">, context: HostContext): Promise<void> {
    // Another extension can start a run with no `input`, and so with no check.
    if (run === "idle" && !await check(context)) run = "refused";
    if (run === "refused") return;
    // A script reads exit code 0 as "the task is done", even if the Worker did nothing.
    const mustReview = isReviewAsked || !context.hasUI;
    const { error, tell, advise } = await serve({ type: "prompt", ...prompt, mustReview });
    isReviewAsked = false;
    run = error === undefined ? "overseen" : "refused";
    if (run === "refused") return;
    advice = advise ?? advice;
    if (tell) display.tell(tell);
    display.began();
  }

  function recordStep(turn: Turn): void {
    const mayWrite = turn.tools?.some(({ name }) => !READ_ONLY.includes(name)) ?? false;
    session?.machine.recordTools({ type: "tools", id: "", turn, mayWrite, bySubagent: false });
  }

  /** Ends the run in the Session, unless the agent is sent back. */
  async function finish(event: SessionCall["event"], signal?: AbortSignal): Promise<Served> {
    const served = await serve(event, signal);
    if (served.sendBack) return served;
    run = "idle";
    if (served.ended) display.ended(served.ended);
    else if (served.error === undefined) display.nothingChanged();
    return served;
  }

  async function stopped(context: HostContext): Promise<string | undefined> {
    if (run !== "overseen") return undefined;
    display.reviewing(true);
    const event = { type: "stop", message: lastWords, subagentsRunning: false } as const;
    lastWords = "";
    const { sendBack } = await finish(event, context.signal);
    display.reviewing(false);
    return sendBack;
  }

  async function review(event: Boundary, context: HostContext): Promise<unknown> {
    if (event.outcome !== "completed" || event.continue || context.hasPendingMessages()) return;
    if (cutAnswers > MAX_CONTINUATIONS) return;
    const content = cutAnswers > 0 ? GO_ON : await stopped(context);
    if (!content) return;
    const message = { type: "custom_message", customType: CORRECTION, content, display: true };
    return { entries: [...event.entries, message], continue: true };
  }

  // In the system prompt it outlasts a compaction, and does not clutter the conversation.
  pi.on("before_agent_start", ({ systemPrompt }) => {
    const briefing = session?.briefing;
    return briefing && { systemPrompt: `${systemPrompt}\n\n${briefing}` };
  });
  pi.on("message_end", async ({ message }, context) => {
    if (message.role === "assistant") {
      last = message;
      cutAnswers = message.stopReason === "length" ? cutAnswers + 1 : 0;
    }
    if (message.role !== "user") return;
    const prompt = inputs.promptFor(textOf(message));
    await prompted(prompt, context);
    // It is no part of the task, but the Roles need it to make sense of the work.
    if (!prompt.byPerson) recordStep({ text: `An extension prompted the Worker: ${prompt.text}` });
  });
  pi.on("context", async (_, context) => {
    if (run === "idle") await prompted({ text: "", byPerson: false }, context);
    if (run === "refused") context.abort();
  });

  const readTurn = turnReader((turn) => {
    lastWords = turn.tools?.length ? "" : turn.text ?? "";
    if (turn.tools?.length) recordStep(turn);
  });
  pi.on("tool_execution_end", readTurn);
  pi.on("turn_end", readTurn);
  deliverCorrections(pi, async () => {
    const held = advice;
    advice = undefined;
    return held ?? await session?.machine.advice();
  });
  // The last turn's end is the last moment at which Pi tells a hook of Esc, `/new` or quitting.
  pi.on("turn_end", (event, context) => {
    const hasStopped = event.toolResults.length === 0 && event.message?.stopReason === "stop";
    return hasStopped ? review(event, context) : undefined;
  });
  // For a run that ends otherwise: by a tool, or at the model's output limit.
  pi.on("agent_before_settle", review);
  pi.on("agent_settled", async ({ aborted }) => {
    cutAnswers = 0;
    if (run === "overseen") await finish(cutOf(aborted, last));
    run = "idle";
  });

  pi.registerCommand("oversee", {
    description: "Verify and review the work as it stands",
    async handler(_, context) {
      if (!context.isIdle()) return context.ui.notify("Wait until the Worker stops.", "warning");
      if (!await check(context)) return;
      if (!await session!.task()) {
        return context.ui.notify("This Session has changed nothing.", "info");
      }
      isReviewAsked = true;
      const request = { customType: CORRECTION, content: REVIEW_REQUEST, display: false };
      pi.sendMessage(request, { triggerTurn: true });
    },
  });

  // Checked while the user types, so that a fault shows at once and the first prompt is not held up.
  const starting = first.hasUI && check(first);
  pi.on("session_shutdown", async ({ reason }) => {
    await starting;
    if (!session) return;
    closing.abort();
    const why = "the Session was closed";
    const { ended } = await serve({ type: "cut", status: "cancelled", reason: why, final: true });
    if (ended) display.ended(ended);
    if (reason === "quit" && await session.task()) display.quitting();
  });

  return async (input, context) => {
    const isAdmitted = await check(context);
    if (isAdmitted) inputs.add(input);
    return isAdmitted;
  };
}
