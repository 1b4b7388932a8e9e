// The real JavaScript test runners, installed on first use into the ignored .tools folder.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./scratch.ts";

/** Versions that run on Node 20. */
const PACKAGES = {
  jest: { jest: "30.2.0" },
  mocha: { mocha: "11.7.5" },
  vitest: { vitest: "3.2.4", vite: "6.4.6" },
};

function install(folder, dependencies) {
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    writeFileSync(join(draft, "package.json"), JSON.stringify({ private: true, dependencies }));
    const args = ["install", "--no-audit", "--no-fund", "--ignore-scripts"];
    const { success, stderr } = new Deno.Command("npm", { args, cwd: draft }).outputSync();
    if (!success) throw new Error(`cannot install a runner:\n${new TextDecoder().decode(stderr)}`);
    renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/** The `node_modules` folder that holds a runner. Test files that race wait for one installer. */
export function installedRunner(name) {
  const tools = join(ROOT, ".tools");
  const folder = join(tools, `${name}-${PACKAGES[name][name]}`);
  if (!existsSync(folder)) {
    mkdirSync(tools, { recursive: true });
    using lock = Deno.openSync(join(tools, `${name}.lock`), { create: true, write: true });
    lock.lockSync(true);
    if (!existsSync(folder)) install(folder, PACKAGES[name]);
  }
  return join(folder, "node_modules");
}
