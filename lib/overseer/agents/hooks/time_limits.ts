import type { HookEventName } from "./hosts.ts";

/** How long a host lets each hook run, in seconds. Codex allows the last two no more than this. */
export const HOOK_TIMEOUT_SECONDS: Record<HookEventName, number> = {
  UserPromptSubmit: 120,
  PostToolBatch: 10,
  PostToolUse: 10,
  ConfigChange: 10,
  Stop: 3600,
  StopFailure: 10,
  Interrupt: 3,
  SessionEnd: 3,
};

/** A hook gives up before its host does, because a host that ends a hook tells nobody. */
export function deadlineSeconds(event: HookEventName): number {
  return HOOK_TIMEOUT_SECONDS[event] * 0.9;
}
