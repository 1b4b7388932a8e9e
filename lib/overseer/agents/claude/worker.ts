// Claude Code as a Worker: one process for an attempt, which takes its prompts on stdin.
import type { Worker, WorkerOptions } from "../../tasks/worker.ts";
import { ANSWERS_CUT, workerFailed } from "../endings.ts";
import { bareModel } from "../model_names.ts";
import { type Program, type RunningProgram, startProgram } from "../program.ts";
import { readSession, type SavedSession, saveSession, sessionLost } from "../saved_session.ts";
import { warnOfUncommitted } from "../uncommitted.ts";
import {
  type ClaudeEvent,
  failureIn,
  HEADLESS,
  isAnswer,
  promptTokens,
  totalsOf,
} from "./protocol.ts";
import { TurnReader } from "./turns.ts";

const PROJECT_FILES = [
  "CLAUDE.md",
  "CLAUDE.local.md",
  ".claude/settings.json",
  ".claude/settings.local.json",
  ".mcp.json",
];
/** Claude Code waits for this hook after a turn's tools, just before its next model call. */
const BEFORE_NEXT_CALL = "PostToolBatch";
/** How long it has to save its Session and exit, once its input has ended. */
const EXIT_MS = 3000;

function argumentsOf(model: string | undefined, session: SavedSession | undefined): string[] {
  const args = [...HEADLESS, "--input-format=stream-json"];
  // Nobody is there to approve an edit or a command. The user's own deny rules still hold.
  args.push("--permission-mode=acceptEdits", "--allowedTools=Bash");
  if (model) args.push(`--model=${bareModel(model, ["anthropic", "claude"])}`);
  if (session) args.push(`--resume=${session.id}`);
  return args;
}

class ClaudeWorker implements Worker {
  readonly resumed: boolean;
  readonly #options: WorkerOptions;
  readonly #child: RunningProgram;
  readonly #turns: TurnReader;
  #session: SavedSession | undefined;
  /** The prompt's size for each answer since the last bill. A run that is cut off sends none. */
  readonly #unbilled = new Map<string | undefined, number>();
  #onResult: ((result: ClaudeEvent) => void) | undefined;

  constructor(claude: Program, options: WorkerOptions, session: SavedSession | undefined) {
    const { cwd, signal, model } = options;
    this.resumed = session !== undefined;
    this.#options = options;
    this.#session = session;
    this.#turns = new TurnReader(options);
    // With background tasks, a run could end while a subagent is still changing files.
    const env = { ...claude.env, CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" };
    const onEvent = (event: ClaudeEvent): void => this.#read(event);
    this.#child = startProgram({ ...claude, env }, argumentsOf(model, session), {
      cwd,
      signal,
      onEvent,
    });
    this.#child.ended.catch(() => {});
    if (!options.takeCorrection) return;
    // A hook that is registered this way lasts for one process, and changes no settings.
    const hooks = { [BEFORE_NEXT_CALL]: [{ hookCallbackIds: ["corrections"] }] };
    this.#send({
      type: "control_request",
      request_id: "start",
      request: { subtype: "initialize", hooks },
    });
  }

  async prompt(text: string): Promise<void> {
    const answered = new Promise<ClaudeEvent>((resolve) => this.#onResult = resolve);
    // At the very start, a slash would run one of Claude Code's commands.
    const content = text.replace(/^\s*\//, "Task: /");
    this.#send({ type: "user", message: { role: "user", content } });
    const result = await Promise.race([answered, this.#child.ended]);
    if (typeof result === "string") throw workerFailed(result);
    if (result.stop_reason === "max_tokens") throw workerFailed(ANSWERS_CUT);
    const failure = failureIn(result);
    if (this.resumed && failure?.startsWith("No conversation found")) {
      throw sessionLost(this.#options.stateDir, "Claude Code");
    }
    if (failure) throw workerFailed(`the Worker's run failed: ${failure}`);
  }

  async close(): Promise<void> {
    this.#child.stdin?.end();
    const timer = setTimeout(this.#child.stop, this.#onResult ? 0 : EXIT_MS);
    await this.#child.ended.catch(() => {});
    clearTimeout(timer);
    const unpricedTokens = [...this.#unbilled.values()].reduce((sum, tokens) => sum + tokens, 0);
    this.#options.onUsage({ costUsd: 0, unpricedTokens });
  }

  #send(line: object): void {
    this.#child.stdin?.write(`${JSON.stringify(line)}\n`);
  }

  #read(event: ClaudeEvent): void {
    this.#turns.read(event);
    if (event.type === "control_request") this.#answerHook(event).catch(this.#child.stop);
    if (event.type === "result") this.#ended(event);
    if (!isAnswer(event)) return;
    this.#unbilled.set(event.message!.id, promptTokens(event.message!));
    // Only a Session that has had an answer is sure to be on disk.
    if (!this.#session) this.#save({ id: event.session_id!, cost_usd: 0, unpriced_tokens: 0 });
  }

  async #answerHook({ request_id, request }: ClaudeEvent): Promise<void> {
    const isOwnHook = request?.subtype === "hook_callback" && !request.input?.agent_id;
    const additionalContext = isOwnHook ? await this.#options.takeCorrection?.() : undefined;
    const hookSpecificOutput = additionalContext &&
      { hookEventName: BEFORE_NEXT_CALL, additionalContext };
    const response = { subtype: "success", request_id, response: { hookSpecificOutput } };
    this.#send({ type: "control_response", response });
  }

  #ended(result: ClaudeEvent): void {
    const { costUsd, unpricedTokens } = totalsOf(result);
    const before = this.#session;
    // A run that failed before any model call has no totals, and must not reset the Session's.
    if (before && costUsd + unpricedTokens > 0) {
      this.#unbilled.clear();
      this.#options.onUsage({
        costUsd: Math.max(costUsd - before.cost_usd, 0),
        unpricedTokens: Math.max(unpricedTokens - before.unpriced_tokens, 0),
      });
      this.#save({ id: before.id, cost_usd: costUsd, unpriced_tokens: unpricedTokens });
    }
    const denied = new Set(result.permission_denials?.map(({ tool_name }) => tool_name));
    if (denied.size > 0) {
      this.#options.onWarning(
        `Claude Code's permissions refused the Worker a use of ${[...denied].join(", ")}`,
      );
    }
    this.#onResult?.(result);
    this.#onResult = undefined;
  }

  #save(session: SavedSession): void {
    this.#session = session;
    saveSession(this.#options.stateDir, session);
  }
}

/** Starts a Worker with the user's own settings, tools and hooks. */
export async function startWorker(claude: Program, options: WorkerOptions): Promise<Worker> {
  warnOfUncommitted(PROJECT_FILES, options);
  return new ClaudeWorker(claude, options, await readSession(options.stateDir));
}
