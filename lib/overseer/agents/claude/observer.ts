// Claude Code as an Observer: started in an empty folder, with our read tools and none of its own.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { objectOf } from "../../../base/json.ts";
import { withScratch } from "../../../platform/scratch.ts";
import type { ObserverRequest, ObserverRunner, Report } from "../../observers/port.ts";
import { blocksOf, textOf } from "../content.ts";
import { compacted, noReport, observerFailed, toolCallsSpent } from "../endings.ts";
import { EvidenceCheck } from "../evidence_check.ts";
import { bareModel, effortOf } from "../model_names.ts";
import { type Program, startProgram } from "../program.ts";
import { REPORT_TOOL } from "../report_tool.ts";
import { reportIn } from "../reports.ts";
import { SERVER_NAME, TOKEN_VARIABLE, type ToolServer, withToolServer } from "../tools/server.ts";
import { Toolbox } from "../tools/toolbox.ts";
import { loginSettings } from "./login.ts";
import {
  type ClaudeBlock,
  type ClaudeEvent,
  type ClaudeMessage,
  failureIn,
  HEADLESS,
  isAnswer,
  promptTokens,
  totalsOf,
} from "./protocol.ts";

/** Claude Code's own tool for a structured answer. Calling it ends the run. */
const ANSWER_TOOL = "StructuredOutput";
/** Beyond the Role's tool calls: one that is refused, a reminder, and the report. */
const SPARE_TURNS = 3;

/** `--safe-mode` would turn off our tools too, so each source of instructions is shut by itself. */
const CONFINED = [
  "--restricted",
  "--strict-mcp-config",
  "--disable-slash-commands",
  "--no-session-persistence",
  "--tools=",
  "--permission-mode=dontAsk",
  `--allowedTools=mcp__${SERVER_NAME}`,
];

const CONFINED_ENV = {
  // Otherwise an `@path` in the diff pulls that file into the prompt.
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1",
  CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  // A summary in place of the record would let the Observer approve what it no longer sees.
  DISABLE_COMPACT: "1",
  ENABLE_TOOL_SEARCH: "false",
};

async function argumentsOf(
  request: ObserverRequest,
  server: ToolServer,
  scratch: string,
): Promise<string[]> {
  const login = await loginSettings(server.env);
  const env = { ...objectOf(login.env), ...CONFINED_ENV };
  const headers = { Authorization: `Bearer \${${TOKEN_VARIABLE}}` };
  const files = {
    "settings": JSON.stringify({ ...login, env, disableAllHooks: true }),
    "mcp-config": JSON.stringify({
      mcpServers: { [SERVER_NAME]: { type: "http", url: server.url, headers } },
    }),
    "system-prompt-file":
      `Here, the tool ${REPORT_TOOL} is named ${ANSWER_TOOL}.\n\n${request.system}`,
  };
  const args = [...HEADLESS, ...CONFINED];
  for (const [flag, text] of Object.entries(files)) {
    await writeFile(join(scratch, flag), text, { mode: 0o600 });
    args.push(`--${flag}=${join(scratch, flag)}`);
  }
  args.push(`--json-schema=${JSON.stringify(request.reportSchema)}`);
  args.push(`--max-turns=${request.maxToolCalls + SPARE_TURNS}`);
  args.push(`--effort=${effortOf(request.thinkingLevel)}`);
  if (request.maxCostUsd) args.push(`--max-budget-usd=${request.maxCostUsd}`);
  if (request.model) args.push(`--model=${bareModel(request.model, ["anthropic", "claude"])}`);
  return args;
}

/** What the events of one Observer have shown so far. */
class Observation {
  readonly #request: ObserverRequest;
  readonly #evidence: EvidenceCheck;
  /** The prompt's size for each answer. It stands in for the bill of a run that is cut off. */
  readonly #tokens = new Map<string | undefined, number>();
  /** The reports of the last answer that had any. */
  #reports: ClaudeBlock[] = [];
  #reportedIn: string | undefined;
  #result: ClaudeEvent | undefined;

  constructor(request: ObserverRequest) {
    this.#request = request;
    this.#evidence = new EvidenceCheck(request);
  }

  get hasLostEvidence(): boolean {
    return this.#evidence.fault !== undefined;
  }

  read(event: ClaudeEvent): void {
    if (isAnswer(event)) this.#answered(event.message!);
    for (const result of blocksOf(event.message, "tool_result")) this.#evidence.add(textOf(result));
    if (event.subtype === "compact_boundary") this.#evidence.fault = compacted();
    if (event.type === "result") this.#result = event;
  }

  charge(): void {
    const unpricedTokens = [...this.#tokens.values()].reduce((sum, tokens) => sum + tokens, 0);
    const totals = this.#result ? totalsOf(this.#result) : { costUsd: 0, unpricedTokens };
    this.#request.onUsage({ ...totals, toolCalls: 0 });
  }

  /** The report, once Claude Code has ended as `exit` says. Throws why there is none. */
  outcome(exit: string): Report {
    const result = this.#result;
    if (this.#evidence.fault) throw this.#evidence.fault;
    if (!result) throw observerFailed(exit);
    if (result.stop_reason === "max_tokens") {
      throw noReport("its answer was cut off at the output limit");
    }
    const failure = failureIn(result);
    // A report still counts if the run then met one of our own limits, or Claude Code's schema.
    const metLimit = result.subtype?.startsWith("error_max_");
    if (failure && !metLimit) throw observerFailed(`the provider failed: ${failure}`);

    const [report, another] = this.#reports;
    if (another) throw noReport("it gave two reports at once, which is no report");
    if (report) return reportIn(report.input, this.#request.folder);
    if (result.subtype === "error_max_turns") throw toolCallsSpent(this.#request.maxToolCalls);
    throw noReport(failure);
  }

  #answered(answer: ClaudeMessage): void {
    if (answer.model) this.#request.onModel?.(answer.model);
    if (!this.#tokens.has(answer.id)) this.#evidence.serverRead(promptTokens(answer));
    this.#tokens.set(answer.id, promptTokens(answer));
    // A report is the Observer's verdict only while it is the last thing that it said.
    if (answer.id !== this.#reportedIn) this.#reports = [];
    this.#reportedIn = answer.id;
    this.#reports.push(...blocksOf(answer, "tool_use").filter(({ name }) => name === ANSWER_TOOL));
  }
}

async function observe(
  claude: Program,
  request: ObserverRequest,
  server: ToolServer,
  scratch: string,
): Promise<Report> {
  const observation = new Observation(request);
  const program = { ...claude, env: { ...server.env, ...CONFINED_ENV } };
  const child = startProgram<ClaudeEvent>(program, await argumentsOf(request, server, scratch), {
    cwd: scratch,
    signal: request.signal,
    onEvent(event) {
      observation.read(event);
      if (observation.hasLostEvidence) child.stop();
    },
  });
  child.stdin?.end(request.prompt);
  return observation.outcome(await child.ended.finally(() => observation.charge()));
}

/** Runs each Observer as a fresh Claude Code, on the user's own login. */
export function claudeObserver(claude: Program): ObserverRunner {
  return async (request) => {
    const toolbox = await Toolbox.open(request, claude.env);
    return withToolServer(
      toolbox,
      claude.env,
      (server) => withScratch("observer", (scratch) => observe(claude, request, server, scratch)),
    );
  };
}
