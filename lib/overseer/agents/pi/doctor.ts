// The doctor's checks of Pi.
import { access } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { checkCredentials, checkVersion, observerModels, requireModel } from "./preflight.ts";
import { type ChosenPi, piFrom } from "./process.ts";
import { type Env, folderFrom } from "../../../base/env.ts";
import type { ModelUse } from "../../observers/agent.ts";
import type { AgentSetting } from "../../tasks/agents.ts";
import type { AgentChecks, RunCheck } from "../agent.ts";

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

/** Checks each model that Pi's Observers would run on, once. */
async function checkModels(
  check: RunCheck,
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
    await check("Observers' model", async () => {
      await checkCredentials(pi, requireModel(name, models, user));
      return `${name}, with credentials`;
    });
  }
}

/** The checks of the Pi that a setting names. */
export function piChecks({ env, cwd = ".", pi: named }: AgentSetting): AgentChecks {
  const pi = piFrom(named, { cwd, env });
  return {
    async program(check, vital) {
      await check("search tools", () => searchTools(env), { vital: false });
      return check("Pi", () => checkVersion(pi), { vital });
    },
    models: (check, uses, fallback) => checkModels(check, pi, uses, fallback),
  };
}
