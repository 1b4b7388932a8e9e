// The environment of every agent that Countersign starts.
import type { Env } from "../../base/env.ts";

/** Set for each of our Workers and Observers. Our hooks do nothing where it is set. */
export const NESTED = "COUNTERSIGN_NESTED";

const TUNER_SECRETS = /^(REPLY_AUTHORITY_|COUNTERSIGN_(STORE|MODEL_KEY)$)/;

/** The user's environment, marked so that the agent does not set off our hooks again. */
export function agentEnv(env: Env): Env {
  return { ...env, [NESTED]: "1" };
}

/** An environment without the tuner's credentials, for which no agent's program has a use. */
export function withoutTunerSecrets(env: Env): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !TUNER_SECRETS.test(name)));
}
