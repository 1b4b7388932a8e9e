// Points a scratch folder's environment at the pinned Claude Code or Codex, and that at a model.
import { mkdirSync } from "node:fs";
import { delimiter } from "node:path";
import { installedHosts } from "./install.ts";
import { requireOffline } from "./namespace.ts";

/** Both pinned programs come first on the PATH, so that no other copy can be reached. */
function usePinnedPrograms(s) {
  requireOffline();
  mkdirSync(s.path("tmp"), { recursive: true });
  s.env.TMPDIR = s.path("tmp");
  s.env.PATH = installedHosts() + delimiter + s.env.PATH;
}

/** Makes `claude` in `s` talk to `model`, with a key that is good for nothing else. */
export function useClaude(s, model) {
  usePinnedPrograms(s);
  Object.assign(s.env, {
    CLAUDE_CONFIG_DIR: s.path("home", ".claude"),
    ANTHROPIC_BASE_URL: new URL(model.url).origin,
    ANTHROPIC_API_KEY: "scripted-claude-key",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_RETRIES: "0",
  });
}

/** Makes `codex` in `s` talk to `model`, through the provider `scripted` in its `config.toml`. */
export function useCodex(s, model) {
  usePinnedPrograms(s);
  Object.assign(s.env, {
    CODEX_HOME: s.path("home", ".codex"),
    SCRIPTED_MODEL_KEY: "scripted-codex-key",
  });
  s.write({
    "home/.codex/config.toml": `model = "scripted-model"
model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
features = { plugins = false, apps = false }

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}"
wire_api = "responses"
env_key = "SCRIPTED_MODEL_KEY"
`,
  });
}

/** For a test that runs with each program: `for (const [name, use] of Object.entries(PROGRAMS))`. */
export const PROGRAMS = { claude: useClaude, codex: useCodex };

/** The words that give a program one prompt with no terminal, allowed to edit and run commands. */
export function headless(name, prompt, { resume } = {}) {
  if (name === "codex") {
    const flags = ["--json", "-s", "workspace-write", "-c", 'approval_policy="never"'];
    return ["codex", "exec", ...flags, ...resume ? ["resume", resume] : [], prompt];
  }
  const output = ["--output-format", "stream-json", "--verbose"];
  const permissions = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash"];
  return ["claude", "-p", prompt, ...output, ...permissions, ...resume ? ["--resume", resume] : []];
}
