import type { Env } from "../../../base/env.ts";
import { redactor, secretsIn } from "../../../base/redact.ts";
import { cannotOversee, notReviewed } from "../../session/calls.ts";
import { oneLine } from "../../../base/text/escape.ts";

/** What the person is told when the hook itself fails. */
export function failureLine(event: "stop" | "prompt", cause: string, env: Env): string {
  const shown = oneLine(redactor(secretsIn(env))(cause));
  return event === "stop" ? notReviewed(shown) : cannotOversee(shown);
}
