// Asks Codex which hooks it would run. Only Codex can say whether the user has trusted them.
import type { Env } from "../../../base/env.ts";
import { CountersignError } from "../../../base/errors.ts";
import { isObject, parseJson } from "../../../base/json.ts";
import { linesOf } from "../../../base/streams.ts";
import { VERSION } from "../../../base/version.ts";
import { startProcess } from "../../../platform/child.ts";
import { agentEnv } from "../../observers/agent_environment.ts";

const ANSWER_MS = 30_000;

/** A hook as Codex lists it. */
export interface CodexHook {
  /** Its place in Codex's record of trust. */
  key: string;
  /** Such as `userPromptSubmit`. */
  eventName: string;
  command?: string;
  enabled: boolean;
  currentHash: string;
  /** `trusted`, `untrusted` or `modified`. */
  trustStatus: string;
}

/** What Codex has loaded for one folder. */
export interface CodexHooks {
  hooks: CodexHook[];
  /** Whether it left the project's own settings out, because the project is not trusted. */
  projectUntrusted: boolean;
}

/** Lists the hooks of a folder. It starts no Session, calls no model and trusts nothing. */
export async function listCodexHooks(cwd: string, env: Env): Promise<CodexHooks> {
  const signal = AbortSignal.timeout(ANSWER_MS);
  const codex = startProcess("codex", ["app-server"], { cwd, env: agentEnv(env), signal });
  const clientInfo = { name: "countersign", version: VERSION };
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo } },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  codex.stdin?.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  codex.stderr?.resume();

  async function read(): Promise<CodexHooks | undefined> {
    let projectUntrusted = false;
    for await (const line of linesOf(codex.stdout)) {
      const message = parseJson(line!);
      if (!isObject(message)) continue;
      projectUntrusted ||= message.method === "configWarning" && line!.includes("is trusted");
      if (message.id !== 2) continue;
      const { result } = message as { result?: { data?: { hooks: CodexHook[] }[] } };
      const hooks = result?.data?.[0]?.hooks;
      return hooks && { hooks, projectUntrusted };
    }
  }
  const reading = read().catch(() => undefined).finally(() => codex.stdin?.end());
  await codex.exited;
  const listed = await reading;
  if (listed) return listed;
  const message = 'Codex did not list its hooks: see whether "codex" starts, and is up to date';
  throw new CountersignError("failed", "hooks_unknown", message);
}
