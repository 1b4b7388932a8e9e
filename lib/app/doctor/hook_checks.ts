// The doctor's checks of each host's hooks.
import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Env } from "../../base/env.ts";
import { readSettingsText } from "../../base/text/decode.ts";
import { PLUGIN } from "../../overseer/agents/hooks/health.ts";
import { projectFolderToWrite } from "../../overseer/config/folders.ts";
import type { Host } from "../../overseer/session/host.ts";
import { hostsWithHooks } from "../agents.ts";
import type { Checklist } from "./checklist.ts";

/** Whether the user relies on our hooks. For when a host's settings cannot be parsed. */
async function mentionsOurHooks(paths: string[]): Promise<boolean> {
  const texts = await Promise.all(paths.map(readSettingsText));
  return texts.some((text) => text.includes("overseer hook") || text.includes(PLUGIN));
}

/** Checks each host that has our hooks for this project, and returns those hosts. */
export async function checkHooks(list: Checklist, cwd: string, env: Env): Promise<Host[]> {
  // A folder that cannot be read has been reported by the checks before this one.
  const project = resolve(await projectFolderToWrite(cwd).catch(() => cwd), "..", "..");
  const inUse: Host[] = [];
  for (const host of hostsWithHooks()) {
    const { title, projectFile, personalFile = projectFile } = host;
    const setup = await host.hooks.setup();
    const installation = await setup.find({ project, env }).catch(async (error) => {
      // A host skips a file that it cannot parse. That is no fault if our hooks are in none.
      const paths = [setup.userFile(env), join(project, projectFile), join(project, personalFile)];
      const vital = await mentionsOurHooks(paths);
      if (vital) inUse.push(host);
      await list.check(`${title} hooks`, () => Promise.reject(error), { vital });
    });
    if (!installation) continue;
    inUse.push(host);
    await list.check(`${title} hooks`, () => installation.checkFiles());
    await list.check(`${title} runs them`, () => installation.checkRuns());
    const isBelowTheTop = await realpath(cwd) !== await realpath(project);
    if (setup.onlyFromTheTop && !installation.forUser && isBelowTheTop) {
      list.warn(`${title} in this folder`, setup.onlyFromTheTop);
    }
  }
  if (inUse.length === 0) {
    const commands = hostsWithHooks().map(({ name }) => `"overseer install ${name}"`);
    await list.check("hooks", () => Promise.resolve(`none: ${commands.join(" or ")} adds them`));
  }
  return inUse;
}
