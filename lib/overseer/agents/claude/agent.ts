// Claude Code behind the two ports.
import type { Env } from "../../../base/env.ts";
import { CountersignError } from "../../../base/errors.ts";
import type { ObserverAgent } from "../../observers/agent.ts";
import type { WorkerAgent } from "../../tasks/worker.ts";
import { askProgram, type Program, requireProgram } from "../program.ts";
import { claudeObserver } from "./observer.ts";
import { startWorker } from "./worker.ts";

async function requireReady(claude: Program, cwd?: string): Promise<void> {
  await requireProgram(claude, "@anthropic-ai/claude-code");
  if ((await askProgram(claude, ["auth", "status"], cwd)).ok) return;
  const message = 'Claude Code is not logged in: run "claude auth login", or set ANTHROPIC_API_KEY';
  throw new CountersignError("failed", "no_credentials", message);
}

/** The `claude` on the PATH. It has no list of models, so only its provider can refuse one. */
export function claudeAgent(env: Env): { worker: WorkerAgent; observer: ObserverAgent } {
  const claude = { title: "Claude Code", command: "claude", env, outlivesUs: true };
  return {
    worker: {
      name: "claude",
      preflight: ({ cwd, model }) => requireReady(claude, cwd).then(() => model),
      start: (options) => startWorker(claude, options),
    },
    observer: {
      name: "claude",
      preflight: (_uses, fallback) => requireReady(claude).then(() => fallback),
      observe: claudeObserver(claude),
    },
  };
}
