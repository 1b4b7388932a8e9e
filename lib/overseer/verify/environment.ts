import type { Env } from "../../base/env.ts";

/** The files through which a step of GitHub Actions writes the job's summary and outputs. */
const GITHUB_COMMAND_FILE = /^GITHUB_(STEP_SUMMARY|OUTPUT|ENV|PATH|STATE)$/;

/** `env` for a run that the user did not ask for. Its failures must not show up as the job's. */
export function quietEnvironment(env: Env): Env {
  const names = Object.keys(env).filter((name) => env[name] && GITHUB_COMMAND_FILE.test(name));
  return { ...env, ...Object.fromEntries(names.map((name) => [name, "/dev/null"])) };
}
