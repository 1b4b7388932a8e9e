// How the tests drive each host's real program. Every host that has hooks needs one.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { listCodexHooks } from "../../../lib/overseer/agents/codex/trust.ts";
import { headless, useClaude, useCodex, useCopilot, useGemini, useOpenCode } from "./programs.ts";

/** Does what a user does in Codex's dialog for a folder. */
export function trustProject(s, folder) {
  const entry = `\n[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`;
  appendFileSync(join(s.env.CODEX_HOME, "config.toml"), entry);
}

/** Does what a user does in Codex's dialog for hooks. */
export async function trustHooks(s, folder) {
  const { hooks } = await listCodexHooks(folder, s.env);
  assert.notEqual(hooks.length, 0, "Codex has no hook to trust");
  for (const { key, currentHash } of hooks) {
    const [own, content] = currentHash.split("/");
    const lines = [`[hooks.state.${JSON.stringify(key)}]`, `trusted_hash = "${own}"`];
    if (content) lines.push(`trusted_content_hash = "${content}"`);
    appendFileSync(join(s.env.CODEX_HOME, "config.toml"), `\n${lines.join("\n")}\n`);
  }
}

/**
 * - `use(s, model)` points a scratch folder at the pinned program, and that at the model.
 * - `words(prompt, { resume, flags })` gives it one prompt with no terminal.
 * - `sessionOf(event)` finds the id to resume in a JSON line of its output.
 * - `trust(s, folder)`, if given, approves the hooks as a user would.
 * - `toldIn(answer)`, if given, finds the person's line in a hook's answer.
 */
export const DRIVERS = {
  claude: {
    use: useClaude,
    words: (prompt, { resume, flags }) => [...headless("claude", prompt, { resume }), ...flags],
    sessionOf: (event) => event.session_id,
  },
  codex: {
    use: useCodex,
    words: (prompt, { resume, flags }) =>
      headless("codex", prompt, { resume }).toSpliced(2, 0, ...flags),
    sessionOf: (event) => event.thread_id,
    async trust(s, folder) {
      trustProject(s, folder);
      await trustHooks(s, folder);
    },
  },
  gemini: {
    use: useGemini,
    words: (prompt, { resume, flags }) => [
      ...["gemini", "-p", prompt, "--yolo", "--output-format", "stream-json"],
      ...resume ? ["--resume", resume] : [],
      ...flags,
    ],
    sessionOf: (event) => event.session_id,
    trust: (s, folder) =>
      s.write({ "home/.gemini/trustedFolders.json": JSON.stringify({ [folder]: "TRUST_FOLDER" }) }),
  },
  copilot: {
    use: useCopilot,
    words: (prompt, { resume, flags }) => [
      ...["copilot", "-p", prompt, "--allow-all-tools", "--output-format", "json"],
      ...resume ? [`--resume=${resume}`] : [],
      ...flags,
    ],
    sessionOf: (event) => event.sessionId,
    trust: (s, folder) =>
      s.write({ "home/.copilot/config.json": JSON.stringify({ trustedFolders: [folder] }) }),
    toldIn: (answer) => answer.message,
  },
  opencode: {
    use: useOpenCode,
    words: (prompt, { resume, flags }) => [
      ...["opencode", "run", prompt, "--format", "json"],
      ...resume ? ["--session", resume] : [],
      ...flags,
    ],
    sessionOf: (event) => event.sessionID,
    toldIn: (answer) => answer.tell,
  },
};
