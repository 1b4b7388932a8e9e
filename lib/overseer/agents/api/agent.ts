import type { Env } from "../../../base/env.ts";
import type { Ports } from "../agent.ts";
import { apiObserver } from "./observer.ts";

/** The model that the environment names. It can only run Roles. */
export function apiAgent(env: Env): Ports {
  return { observer: apiObserver(env) };
}
