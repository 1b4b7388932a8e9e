// The doctor's checks of Pi.
import { access } from "node:fs/promises";
import { delimiter, join } from "node:path";
import {
  checkCredentials,
  checkVersion,
  observerModels,
  requireModel,
} from "../../overseer/agents/pi/preflight.ts";
import type { ChosenPi } from "../../overseer/agents/pi/process.ts";
import { type Env, folderFrom } from "../../base/env.ts";
import type { ModelUse } from "../../overseer/observers/agent.ts";
import type { Checklist } from "./checklist.ts";

async function searchTools(env: Env): Promise<string> {
  const own = join(folderFrom(env, "PI_CODING_AGENT_DIR", ".pi", "agent"), "bin");
  const folders = [...(env.PATH ?? "").split(delimiter), own];
  for (const names of [["rg"], ["fd", "fdfind"]]) {
    const places = folders.flatMap((folder) => names.map((name) => join(folder, name)));
    await Promise.any(places.map((path) => access(path))).catch(() => {
      throw new Error(`${names[0]} is missing: install it, or Pi will try to download it`);
    });
  }
  return "rg and fd are there, for grep and find";
}

/** Checks the program and its search tools. Answers whether Pi can be asked anything more. */
export async function checkPi(list: Checklist, pi: ChosenPi, vital: boolean): Promise<boolean> {
  await list.check("search tools", () => searchTools(pi.env), { vital: false });
  return list.check("Pi", () => checkVersion(pi), { vital });
}

/** Checks each model that Pi's Observers would run on, once. */
export async function checkPiModels(
  list: Checklist,
  pi: ChosenPi,
  uses: readonly ModelUse[],
  fallback: string | undefined,
): Promise<void> {
  const models = await observerModels(pi);
  const checked = new Set<string | undefined>();
  for (const { model, user } of uses) {
    const name = model ?? fallback ?? models.preferred;
    if (checked.has(name)) continue;
    checked.add(name);
    await list.check("Observers' model", async () => {
      await checkCredentials(pi, requireModel(name, models, user));
      return `${name}, with credentials`;
    });
  }
}
