import type { Env } from "../../core/env.ts";
import { redactor, secretsIn } from "../../core/redact.ts";
import { cannotOversee, notReviewed } from "../../overseer/sessions/calls.ts";
import { oneLine } from "../../text/escape.ts";

/** What the person is told when the hook itself fails. */
export function failureLine(event: "Stop" | "UserPromptSubmit", cause: string, env: Env): string {
  const shown = oneLine(redactor(secretsIn(env))(cause));
  return event === "Stop" ? notReviewed(shown) : cannotOversee(shown);
}
