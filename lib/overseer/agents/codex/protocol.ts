// The parts of the output of `codex exec --json` that are used here.
import { type Listening, type Program, startProgram } from "../program.ts";

/** Something that Codex has said or done. */
export interface CodexItem {
  type: string;
  text?: string;
  command?: string;
  exit_code?: number | null;
  status?: string;
  tool?: string;
  changes?: { path?: string }[];
}

/** One line of output. */
export interface CodexEvent {
  type: string;
  thread_id?: string;
  item?: CodexItem;
  /** Counted from the start of the Session. Codex gives no price. */
  usage?: { input_tokens?: number; output_tokens?: number };
  error?: { message?: string };
}

/** The flags of every run. Without the last, Codex waits for an unreachable provider for ever. */
export const HEADLESS: readonly string[] = [
  "exec",
  "--json",
  "--skip-git-repo-check",
  '--config=approval_policy="never"',
  "--disable=unbounded_connection_retries",
];

/** How one prompt ended. */
export interface CodexEnding {
  /** Why it did not come to a normal end, if it did not. */
  failure: string | undefined;
  /** The Session's tokens, if Codex gave them. */
  usage: CodexEvent["usage"];
}

/** Gives Codex one prompt, and waits for its exit. Its exit code alone says nothing. */
export async function runCodex(
  codex: Program,
  args: readonly string[],
  prompt: string,
  listening: Listening<CodexEvent>,
): Promise<CodexEnding> {
  let end: CodexEvent | undefined;
  const child = startProgram<CodexEvent>(codex, [...HEADLESS, ...args, "-"], {
    ...listening,
    onEvent(event) {
      if (event.type === "turn.completed" || event.type === "turn.failed") end = event;
      listening.onEvent(event);
    },
  });
  child.stdin?.end(prompt);
  const exit = await child.ended;
  if (end?.type === "turn.completed") return { failure: undefined, usage: end.usage };
  return { failure: end ? `the provider failed: ${end.error?.message}` : exit, usage: undefined };
}
