import { resolve } from "node:path";
import { choicesFor } from "../../app/agents.ts";
import type { Host } from "../host.ts";
import { PI_OPTION } from "./pi_option.ts";

/** The flags of every command that runs Roles. Give them to `openAgents`. */
export const OBSERVER_OPTIONS = {
  observer: { value: "NAME", help: `what runs the Roles: ${choicesFor("observer")}` },
  ...PI_OPTION,
} as const;

/** The program that `--pi` names, in a form that a later attempt can start from any folder. */
export function piProgram({ pi }: { pi: string | undefined }, host: Host): string | undefined {
  return pi && /[\\/]/.test(pi) ? resolve(host.cwd, pi) : pi;
}
