// A worktree is a new folder to Pi, so the trust that the user gave their project does not reach it.
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { WorkerOptions } from "../../tasks/worker.ts";
import { warnOfUncommitted } from "../uncommitted.ts";

/** What Pi loads from a project only once the user has trusted it. */
const RESOURCES = [
  ".pi/settings.json",
  ".pi/mcp.json",
  ".pi/extensions",
  ".pi/skills",
  ".pi/prompts",
  ".pi/SYSTEM.md",
  ".pi/APPEND_SYSTEM.md",
  ".agents/skills",
];

/** The title of the dialog with which Pi says that it does not trust its folder. */
export const UNTRUSTED_DIALOG = "countersign:untrusted";

const EXTENSION = `export default function (pi) {
  let asked = false;
  pi.on("before_agent_start", async (_, context) => {
    if (!asked && !context.isProjectTrusted()) await context.ui.input("${UNTRUSTED_DIALOG}", "");
    asked = true;
  });
}
`;

/** What the user is told. Trust is theirs to give, so it is never given for them. */
export function untrustedWarning(cwd: string): string {
  return "Pi does not trust the new worktree, so the Worker runs without the project's .pi/ " +
    `settings, extensions and skills. To load them, start pi in ${cwd}, use /trust, and follow the task`;
}

/** Warns of resources that the worktree lacks. Returns the flags that make Pi report on the rest. */
export async function checkResources(origin: string, options: WorkerOptions): Promise<string[]> {
  warnOfUncommitted(RESOURCES, options);
  const isInBoth = (name: string): boolean =>
    [origin, options.cwd].every((folder) => existsSync(join(folder, name)));
  if (!RESOURCES.some(isInBoth)) return [];
  const file = join(options.stateDir, "trust.mjs");
  await writeFile(file, EXTENSION, { mode: 0o600 });
  return ["-e", file];
}
