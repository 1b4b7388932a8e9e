// The parts of Pi's events and extension API that are used here. Pi itself is never imported.

/** A piece of a message. */
export interface PiBlock {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  arguments?: Record<string, unknown>;
}

/** What a model call cost. */
export interface PiUsage {
  /** Without the cached tokens. */
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  cost?: { total?: number };
}

/** A message in a Session. */
export interface PiMessage {
  role: string;
  content: string | PiBlock[];
  usage?: PiUsage;
  stopReason?: string;
  errorMessage?: string;
}

/** An event, as RPC and JSON modes print it and as an extension's hook gets it. */
export interface PiEvent {
  type: string;
  id?: string;
  method?: string;
  title?: string;
  message?: PiMessage;
  toolResults?: unknown[];
  entry?: { type?: string; usage?: PiUsage };
  toolCallId?: string;
  toolName?: string;
  args?: Record<string, unknown>;
  isError?: boolean;
  result?: { details?: unknown; structuredContent?: { exit_code?: unknown }; usage?: PiUsage };
}

/** What a hook may do to the run. */
export interface PiContext {
  abort(): void;
  ui: { input(title: string, placeholder: string): Promise<string | undefined> };
}

/** A message from an extension, which the model sees as the user's. */
export interface PiCustomMessage {
  customType: string;
  content: string;
  display: boolean;
}

/** A tool call that a hook may change or refuse. */
export interface PiToolCall {
  toolName: string;
  toolCallId: string;
  input: Record<string, unknown>;
}

/** What each hook is given. */
export interface PiHooks {
  before_agent_start: unknown;
  session_before_compact: unknown;
  context: { messages: PiMessage[] };
  message_end: { message: PiMessage };
  tool_call: PiToolCall;
  tool_execution_end: PiEvent;
  tool_result: PiToolCall & { content: PiBlock[]; isError: boolean };
  turn_end: PiEvent & { toolResults: unknown[]; entries: unknown[] };
  agent_before_settle: { outcome: string; entries: unknown[] };
}

/** What an extension's default export is given. */
export interface PiApi {
  on<Name extends keyof PiHooks>(
    name: Name,
    hook: (event: PiHooks[Name], context: PiContext) => unknown,
  ): void;
  registerTool<Params>(tool: {
    name: string;
    label: string;
    description: string;
    parameters: unknown;
    prepareArguments?(given: Record<string, unknown>): unknown;
    execute(id: string, params: Params, signal: unknown, update: unknown, ctx: PiContext): unknown;
  }): void;
  sendMessage(message: PiCustomMessage, options: { triggerTurn: boolean }): void;
}

/** The tokens of a model call's prompt, cached or not. */
export function promptTokens({ input = 0, cacheRead = 0, cacheWrite = 0 }: PiUsage = {}): number {
  return input + cacheRead + cacheWrite;
}

/** The usage that an event adds to the bill. Other events only repeat these. */
function billedIn(event: PiEvent): PiUsage | undefined {
  if (event.type === "compaction_end") return event.result?.usage;
  // A tool's result has a usage too, when the tool has called a model itself.
  if (event.type === "message_end") return event.message?.usage;
  const isUsageEntry = event.type === "entry_appended" && event.entry?.type === "usage";
  return isUsageEntry ? event.entry?.usage : undefined;
}

/** What an event adds to the bill. Pi gives a cost of 0 for a model whose price it does not know. */
export function costOf(event: PiEvent): { costUsd: number; unpricedTokens: number } {
  const usage = billedIn(event);
  const costUsd = usage?.cost?.total ?? 0;
  const tokens = promptTokens(usage) + (usage?.output ?? 0);
  return { costUsd, unpricedTokens: costUsd > 0 ? 0 : tokens };
}
