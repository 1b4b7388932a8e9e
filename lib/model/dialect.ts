// Finds out which optional parts of a request a server takes, from what it refuses.
import type { ChatRequest, Effort } from "./messages.ts";

/** One way to ask for an amount of thinking. `disabled` is the switch of DeepSeek, GLM and Kimi. */
export interface Thinking {
  effort?: Effort;
  disabled?: true;
}

/** What one server takes. */
export interface Dialect {
  /** The ways to ask for an effort that it has not refused. The first is the one to send. */
  ways: readonly Thinking[];
  /** Names of optional fields that it refuses, in the request or in a model's earlier turns. */
  omitted: readonly string[];
}

/** Optional fields of a request. */
const OPTIONS = ["stream_options", "encrypted_content"];
/** Fields of a model's turn that the APIs themselves define. */
const STANDARD_FIELDS = ["role", "content", "tool_calls", "output"];

/** Whether a refusal may be of the thinking level. Each server words it in its own way. */
export function isAboutThinking(said: string): boolean {
  return /reason|think|effort/i.test(said);
}

/** The dialect to try first. Some models take tools only with thinking off, so that comes last. */
export function firstDialect(effort: Effort | undefined): Dialect {
  if (effort === undefined) return { ways: [{}], omitted: [] };
  const ways: Thinking[] = effort === "none"
    ? [{ effort, disabled: true }, { effort }, { disabled: true }, {}]
    : [{ effort }, {}, { effort: "none" }];
  return { ways, omitted: [] };
}

/** The dialect to try after a server refused a request with the words `said`, if one could help. */
export function nextDialect(
  { ways, omitted }: Dialect,
  { messages }: ChatRequest,
  said: string,
): Dialect | undefined {
  const echoed = messages.filter(({ role }) => role === "assistant").flatMap(Object.keys)
    .filter((name) => !STANDARD_FIELDS.includes(name));
  // A field named `reasoning` is not meant by a refusal of `reasoning_effort`.
  const words = said.split(/\W+/);
  const named = [...OPTIONS, ...echoed].find((name) =>
    words.includes(name) && !omitted.includes(name)
  );
  if (named) return { ways, omitted: [...omitted, named] };
  if (ways.length > 1 && isAboutThinking(said)) return { ways: ways.slice(1), omitted };
  return undefined;
}

/** What the user should know when the model did not think as much or as little as was asked. */
export function thinkingNotice(
  asked: Effort | undefined,
  used: Thinking,
  answer: { thought: boolean; refusedWith: string },
): string | undefined {
  if (asked === "none") {
    const isOn = answer.thought || Object.keys(used).length === 0;
    return isOn ? "may think although thinking_level is off: it cannot be turned off" : undefined;
  }
  if (used.effort === asked) return undefined;
  const outcome = used.effort === "none" ? "it does not think" : "the server's default is used";
  const remedy = answer.refusedWith.includes("/responses")
    ? ". To keep that level, end COUNTERSIGN_MODEL_URL with /responses"
    : "";
  return `does not take the thinking level "${asked}" here, so ${outcome}${remedy}`;
}
