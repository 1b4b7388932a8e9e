// Points a scratch folder's environment at a pinned host, and that at a model.
import { mkdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { installedHost, installedHosts } from "./install.ts";
import { requireOffline } from "./namespace.ts";

/** The pinned programs come first on the PATH, so that no other copy can be reached. */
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

/** Makes `gemini` in `s` talk to `model`. */
export function useGemini(s, model) {
  usePinnedPrograms(s);
  Object.assign(s.env, {
    GOOGLE_GEMINI_BASE_URL: new URL(model.url).origin,
    GEMINI_API_KEY: "scripted-gemini-key",
    GEMINI_MODEL: "scripted-model",
    GEMINI_CLI_NO_RELAUNCH: "true",
  });
  const settings = {
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
  };
  s.write({ "home/.gemini/settings.json": JSON.stringify(settings) });
}

/** Makes `copilot` in `s` talk to `model`. */
export function useCopilot(s, model) {
  usePinnedPrograms(s);
  Object.assign(s.env, {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: model.url,
    COPILOT_MODEL: "scripted-model",
    // It unpacks 200 MB of itself at its first start.
    COPILOT_PKG_CACHE_HOME: join(installedHost("copilot"), "unpacked"),
  });
}

/** Makes `opencode` in `s` talk to `model`. */
export function useOpenCode(s, model) {
  usePinnedPrograms(s);
  const scripted = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: model.url },
    models: { model: {} },
  };
  const config = {
    model: "scripted/model",
    provider: { scripted },
    agent: { title: { disable: true } },
    snapshot: false,
  };
  Object.assign(s.env, {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    // It installs a package into each folder of plugins. Offline, that should fail at once.
    npm_config_offline: "true",
  });
}

/** For a test that runs with each program that can be a Worker: `for (const [name, use] of Object.entries(PROGRAMS))`. */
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
