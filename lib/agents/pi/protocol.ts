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
    execute(id: string, params: Params, signal: unknown, update: unknown, ctx: PiContext): unknown;
  }): void;
  sendMessage(message: PiCustomMessage, options: { triggerTurn: boolean }): void;
}

/** A message's blocks of one type. */
export function blocksOf(message: PiMessage | undefined, type: string): PiBlock[] {
  const content = message?.content;
  return Array.isArray(content) ? content.filter((block) => block.type === type) : [];
}

/** What an event adds to the bill, in US dollars. Other events only repeat these amounts. */
export function costOf(event: PiEvent): number {
  if (event.type === "compaction_end") return event.result?.usage?.cost?.total ?? 0;
  const billed = event.type === "message_end" && event.message?.role === "assistant";
  return billed ? event.message?.usage?.cost?.total ?? 0 : 0;
}
