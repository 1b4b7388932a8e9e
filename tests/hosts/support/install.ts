// The real hosts, installed on first use into the ignored .tools folder.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { installedOnce } from "../../support/runners_install.ts";

const PLATFORM = `${process.platform}-${process.arch}`;

/** Each program's package and version, and its file there. Some makers' own `bin` needs an install script. */
const PROGRAMS = {
  claude: [`@anthropic-ai/claude-code-${PLATFORM}`, "2.1.358", "claude"],
  codex: ["@openai/codex", "0.177.3", "bin/codex.js"],
  gemini: ["@google/gemini-cli", "0.72.0", "bundle/gemini.js"],
  copilot: [`@github/copilot-${PLATFORM}`, "1.0.102", "copilot"],
  opencode: [`opencode-${PLATFORM}`, "1.19.5", "bin/opencode"],
};

function install(name, folder) {
  const [pkg, version, file] = PROGRAMS[name];
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefix", draft];
    execFileSync("npm", ["install", ...flags, `${pkg}@${version}`], { cwd: draft, stdio: "pipe" });
    mkdirSync(join(draft, "bin"));
    symlinkSync(join("..", "node_modules", pkg, file), join(draft, "bin", name));
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The folder in which a host is installed. */
export function installedHost(name) {
  return installedOnce(`${name}-${PROGRAMS[name][1]}`, "bin", (folder) => install(name, folder));
}

/** The folders that hold every host's program, as a part of a PATH. */
export function installedHosts() {
  return Object.keys(PROGRAMS).map((name) => join(installedHost(name), "bin")).join(delimiter);
}
