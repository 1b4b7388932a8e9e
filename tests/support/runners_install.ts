// The real test runners, installed on first use into the ignored .tools folder.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./scratch.ts";

/** Versions that run on Node 20. */
const PACKAGES = {
  jest: { jest: "30.2.0" },
  mocha: { mocha: "11.7.5" },
  turbo: { turbo: "2.11.13" },
  nx: { nx: "21.6.4" },
  vitest: { vitest: "3.2.4", vite: "6.4.6" },
  yarn: { "@yarnpkg/cli-dist": "4.19.0" },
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

/** A folder of .tools, which `make` fills if it lacks `proof`. Test files that race wait for one. */
export function installedOnce(name, proof, make) {
  const folder = join(ROOT, ".tools", name);
  mkdirSync(join(ROOT, ".tools"), { recursive: true });
  using lock = Deno.openSync(`${folder}.lock`, { create: true, write: true });
  lock.lockSync(true);
  if (!existsSync(join(folder, proof))) make(folder);
  return folder;
}

/** The `node_modules` folder that holds a runner. */
export function installedRunner(name) {
  const make = (folder) => install(folder, PACKAGES[name]);
  const [version] = Object.values(PACKAGES[name]);
  return join(installedOnce(`${name}-${version}`, "", make), "node_modules");
}

/** Programs that Debian lacks, or has only in an old version. Gradle uses the machine's Java. */
const CONDA_PACKAGES = {
  bun: ["1.3.11"],
  "cargo-nextest": ["0.9.132"],
  gradle: ["9.3.1", "--no-deps"],
  nodejs: ["26.8.2"],
};

/** The `bin` folder of a program from conda-forge. */
export function installedProgram(name) {
  const [version, ...flags] = CONDA_PACKAGES[name];
  const make = (folder) => {
    const args = ["create", "-y", "-q", "-p", folder, "-c", "conda-forge", ...flags];
    execFileSync("micromamba", [...args, `${name}=${version}`]);
  };
  return join(installedOnce(`${name}-${version}`, "bin", make), "bin");
}

/** Programs that Debian 12 lacks, or has only in an old version. */
const PYPI_PACKAGES = { poetry: "2.5.4", tox: "4.71.1" };

/** A program from PyPI, in an environment of its own. */
export function installedFromPypi(name) {
  const make = (folder) => {
    execFileSync("/usr/bin/python3", ["-m", "venv", folder]);
    execFileSync(join(folder, "bin/pip"), ["install", "-q", `${name}==${PYPI_PACKAGES[name]}`]);
  };
  return join(installedOnce(`${name}-${PYPI_PACKAGES[name]}`, `bin/${name}`, make), "bin", name);
}
