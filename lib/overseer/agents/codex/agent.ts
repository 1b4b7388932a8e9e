// Codex behind the two ports.
import { type Env, setting } from "../../../base/env.ts";
import { CountersignError } from "../../../base/errors.ts";
import type { ObserverAgent } from "../../observers/agent.ts";
import type { WorkerAgent } from "../../tasks/worker.ts";
import { askProgram, type Program, requireProgram } from "../program.ts";
import { ownProvider, readConfig } from "./config.ts";
import { codexObserver } from "./observer.ts";
import { startWorker } from "./worker.ts";

function noCredentials(message: string): CountersignError {
  return new CountersignError("failed", "no_credentials", message);
}

async function requireReady(codex: Program): Promise<void> {
  await requireProgram(codex, "@openai/codex");
  const config = await readConfig(codex.env);
  const { env_key, requires_openai_auth } = ownProvider(config) ?? {};
  if (typeof env_key === "string") {
    if (setting(codex.env, env_key)) return;
    throw noCredentials(`Codex's provider "${config.model_provider}" needs a key: set ${env_key}`);
  }
  const needsLogin = requires_openai_auth || (config.model_provider ?? "openai") === "openai";
  if (!needsLogin || setting(codex.env, "CODEX_API_KEY")) return;
  if ((await askProgram(codex, ["login", "status"])).ok) return;
  throw noCredentials('Codex is not logged in: run "codex login", or set CODEX_API_KEY');
}

/** The `codex` on the PATH. Only its provider can refuse a model. */
export function codexAgent(env: Env): { worker: WorkerAgent; observer: ObserverAgent } {
  const codex = { title: "Codex", command: "codex", env, outlivesUs: true };
  let ready: Promise<void> | undefined;
  const whenReady = (): Promise<void> => ready ??= requireReady(codex);
  return {
    worker: {
      name: "codex",
      preflight: ({ model }) => whenReady().then(() => model),
      start: (options) => startWorker(codex, options),
    },
    observer: {
      name: "codex",
      preflight: (_uses, fallback) => whenReady().then(() => fallback),
      observe: codexObserver(codex),
    },
  };
}
