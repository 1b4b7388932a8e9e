// The parts of Claude Code's `stream-json` output that are used here.

/** A piece of a message. */
export interface ClaudeBlock {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: Record<string, unknown>;
  tool_use_id?: string;
  content?: string | ClaudeBlock[];
  is_error?: boolean;
}

/** A message. Each block of one answer comes in an event of its own, under the same id. */
export interface ClaudeMessage {
  id?: string;
  model?: string;
  content?: string | ClaudeBlock[];
  usage?: {
    input_tokens?: number;
    cache_read_input_tokens?: number;
    cache_creation_input_tokens?: number;
  };
}

/** What one model has used since the Session began. */
interface ModelUsage {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadInputTokens?: number;
  cacheCreationInputTokens?: number;
  costUSD?: number;
  costBasis?: string;
}

/** One line of output. */
export interface ClaudeEvent {
  type: string;
  subtype?: string;
  session_id?: string;
  /** Set for what a subagent does. */
  parent_tool_use_id?: string | null;
  message?: ClaudeMessage;
  request_id?: string;
  request?: { subtype?: string; input?: { agent_id?: string } };
  is_error?: boolean;
  terminal_reason?: string;
  stop_reason?: string;
  result?: string;
  errors?: string[];
  modelUsage?: Record<string, ModelUsage>;
  permission_denials?: { tool_name?: string }[];
}

/** The flags that make Claude Code print these events. */
export const HEADLESS: readonly string[] = ["-p", "--output-format", "stream-json", "--verbose"];

/** Whether an event holds a model's answer. Claude Code also words its own errors as answers. */
export function isAnswer({ type, message }: ClaudeEvent): boolean {
  return type === "assistant" && message?.model !== "<synthetic>";
}

/** The tokens of an answer's prompt, cached or not. */
export function promptTokens({ usage = {} }: ClaudeMessage): number {
  const cached = (usage.cache_read_input_tokens ?? 0) + (usage.cache_creation_input_tokens ?? 0);
  return (usage.input_tokens ?? 0) + cached;
}

/** What a `result` says that the Session has cost. The price of an unknown model is only a guess. */
export function totalsOf(
  { modelUsage = {} }: ClaudeEvent,
): { costUsd: number; unpricedTokens: number } {
  const totals = { costUsd: 0, unpricedTokens: 0 };
  for (const used of Object.values(modelUsage)) {
    const cached = (used.cacheReadInputTokens ?? 0) + (used.cacheCreationInputTokens ?? 0);
    const tokens = (used.inputTokens ?? 0) + (used.outputTokens ?? 0) + cached;
    if (used.costBasis === "unknown" || !used.costUSD) totals.unpricedTokens += tokens;
    else totals.costUsd += used.costUSD;
  }
  return totals;
}

/** Why a `result` is no success, if it is none. Its `subtype` says "success" after a provider error. */
export function failureIn(result: ClaudeEvent): string | undefined {
  if (result.is_error === false && result.terminal_reason === "completed") return undefined;
  return result.result || result.errors?.join("; ") || result.terminal_reason ||
    "it gave no reason";
}
