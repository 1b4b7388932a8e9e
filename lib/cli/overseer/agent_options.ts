import { resolve } from "node:path";
import { choicesFor } from "../../app/agents.ts";
import type { Host } from "../host.ts";

/** The flags of every command that runs Roles. Give them to `openAgents`. */
export const OBSERVER_OPTIONS = {
  observer: { value: "NAME", help: `what runs the Roles: ${choicesFor("observer")}` },
  pi: { value: "PATH", help: "the Pi to start (default: pi on the PATH)" },
} as const;

/** The program that `--pi` names, in a form that a later attempt can start from any folder. */
export function piProgram({ pi }: { pi: string | undefined }, host: Host): string | undefined {
  return pi && /[\\/]/.test(pi) ? resolve(host.cwd, pi) : pi;
}
