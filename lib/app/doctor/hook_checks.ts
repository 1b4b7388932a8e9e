// The doctor's checks of the hooks in Claude Code and Codex.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import {
  checkInstalled,
  checkRuns,
  coversSubfolders,
  findInstallation,
  mentionsOurHooks,
  ONLY_FROM_THE_TOP,
} from "../../overseer/agents/hooks/health.ts";
import { HOST_NAMES, type HostName, HOSTS } from "../../overseer/agents/hooks/hosts.ts";
import type { Env } from "../../base/env.ts";
import { projectFolderToWrite } from "../../overseer/config/folders.ts";
import type { Checklist } from "./checklist.ts";

/** Checks each host that has our hooks for this project, and returns those hosts. */
export async function checkHooks(list: Checklist, cwd: string, env: Env): Promise<HostName[]> {
  // A folder that cannot be read has been reported by the checks before this one.
  const project = resolve(await projectFolderToWrite(cwd).catch(() => cwd), "..", "..");
  const hosts: HostName[] = [];
  for (const name of HOST_NAMES) {
    const { title } = HOSTS[name];
    const place = { name, project, env };
    const installation = await findInstallation(place).catch(async (error) => {
      // A host skips a file that it cannot parse. That is no fault if our hooks are in none.
      const isInUse = await mentionsOurHooks(place);
      if (isInUse) hosts.push(name);
      await list.check(`${title} hooks`, () => Promise.reject(error), { vital: isInUse });
    });
    if (!installation) continue;
    hosts.push(name);
    await list.check(`${title} hooks`, () => checkInstalled(installation));
    await list.check(`${title} runs them`, () => checkRuns(installation));
    if (!coversSubfolders(installation) && await realpath(cwd) !== await realpath(project)) {
      list.warn(`${title} in this folder`, ONLY_FROM_THE_TOP);
    }
  }
  if (hosts.length === 0) {
    const hint = 'none: "overseer install claude" or "overseer install codex" adds them';
    await list.check("hooks", () => Promise.resolve(hint));
  }
  return hosts;
}
