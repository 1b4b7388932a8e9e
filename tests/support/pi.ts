// Points a scratch folder's environment at the real Pi, and that Pi at a scripted model.
import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { installedPi } from "./pi_install.ts";

/** What one answer of the scripted model costs, in USD. */
export const ANSWER_USD = 0.01;

/**
 * Puts Pi on the PATH of `s`, with the models `scripted/worker` (Pi's default) and
 * `scripted/observer` served by `model`. Returns the path of `pi`.
 */
export function usePi(s, model) {
  const pi = installedPi();
  const cost = { input: 10, output: 10, cacheRead: 0, cacheWrite: 0 };
  const models = ["worker", "observer"].map((id) => (
    { id, reasoning: true, contextWindow: 1_000_000, maxTokens: 8000, cost }
  ));
  const provider = { baseUrl: model.url, api: "openai-completions", apiKey: "scripted", models };
  s.write({
    "home/.pi/agent/models.json": JSON.stringify({ providers: { scripted: provider } }),
    "home/.pi/agent/settings.json": JSON.stringify({
      defaultProvider: "scripted",
      defaultModel: "worker",
      retry: { baseDelayMs: 1 },
    }),
  });
  Object.assign(s.env, { PATH: dirname(pi) + delimiter + s.env.PATH, PI_OFFLINE: "1" });
  return pi;
}

const onPath = (name) =>
  Deno.env.get("PATH").split(delimiter).some((folder) => existsSync(join(folder, name)));

/** Defines a test that needs Pi's `grep` and `find`, and says why when it must be skipped. */
export function testWithSearchTools(name, fn) {
  const ignore = !onPath("rg") || !(onPath("fd") || onPath("fdfind"));
  Deno.test({ name: ignore ? `${name} (skipped: install ripgrep and fd)` : name, ignore, fn });
}
