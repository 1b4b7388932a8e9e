// The real Claude Code and Codex, installed on first use into the ignored .tools folder.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ROOT } from "../../support/scratch.ts";

const CLAUDE_VERSION = "2.1.358";
const CODEX_VERSION = "0.177.3";

/** Where each program is, under `node_modules`. Claude's own `bin` needs an install script. */
const PROGRAMS = {
  claude: `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`,
  codex: "@openai/codex/bin/codex.js",
};

function install(folder) {
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    const packages = [
      `@anthropic-ai/claude-code@${CLAUDE_VERSION}`,
      `@openai/codex@${CODEX_VERSION}`,
    ];
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", draft];
    execFileSync("npm", ["install", ...flags, ...packages], { cwd: draft, stdio: "pipe" });
    mkdirSync(join(draft, "bin"));
    for (const [name, path] of Object.entries(PROGRAMS)) {
      symlinkSync(join("..", "node_modules", path), join(draft, "bin", name));
    }
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The folder that holds `claude` and `codex`. Runs that race here wait for one installer. */
export function installedHosts() {
  const tools = join(ROOT, ".tools");
  const folder = join(tools, `claude-${CLAUDE_VERSION}-codex-${CODEX_VERSION}`);
  if (!existsSync(folder)) {
    mkdirSync(tools, { recursive: true });
    using lock = Deno.openSync(join(tools, "hosts.lock"), { create: true, write: true });
    lock.lockSync(true);
    if (!existsSync(folder)) install(folder);
  }
  return join(folder, "bin");
}
