// What every step of a change goes through, whichever front end takes it.
import { CountersignError, messageOf } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import type { Block } from "../../base/text/blocks.ts";
import { clip } from "../../base/text/escape.ts";
import type { Call } from "../policy/context.ts";
import { denied } from "./confirmation.ts";
import { recordRefusal, type Write } from "./save.ts";

const HEARTBEAT_MS = 5000;
const WRITING_TOOLS = ["update_policy", "reset_policy"];

/** A step's result for programs and, where there is one, the same for a terminal. */
export interface Outcome<Output> {
  output: Output;
  report?: Block[];
}

/** Anything thrown, as an error that an operator can read. */
export function forOperator(error: unknown, { env, text, signal }: Call): CountersignError {
  if (error instanceof CountersignError) return error;
  if (signal?.aborted) return new CountersignError("cancelled", "cancelled", text.errors.cancelled);
  const cause = clip(redactor(secretsIn(env))(messageOf(error)), 500);
  return new CountersignError("failed", "internal_error", text.errors.internal, { cause });
}

/** Gives signs of life until it is cleared. They also let an MCP client put off its time-out. */
function startHeartbeat({ progress, text }: Call): ReturnType<typeof setInterval> {
  let beats = 0;
  return setInterval(
    () => progress(text.progress.waited(++beats * HEARTBEAT_MS / 1000)),
    HEARTBEAT_MS,
  );
}

/**
 * Runs one step under the administrator's rule for `tool`. A write that is refused goes into the
 * history. Throws only {@link CountersignError}.
 */
export async function runStep<Input, Result>(
  call: Call,
  tool: string,
  input: Input,
  step: (input: Input, call: Call) => Promise<Result> | Result,
): Promise<Result> {
  const heartbeat = startHeartbeat(call);
  try {
    call.signal?.throwIfAborted();
    if (call.settings.rules.tools[tool]?.policy === "deny") {
      const { tenantId } = input as { tenantId?: string };
      throw denied("tool_policy_deny", call.text.confirm.denied, { tool, tenantId });
    }
    return await step(input, call);
  } catch (thrown) {
    const error = forOperator(thrown, call);
    if (WRITING_TOOLS.includes(tool) && error.kind === "refused") {
      await recordRefusal(call, input as Write, error);
    }
    throw error;
  } finally {
    clearInterval(heartbeat);
  }
}
