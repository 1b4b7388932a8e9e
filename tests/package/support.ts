// Installs packages as users do, in folders outside the checkout.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { NODE_PACKAGE } from "../support/pi_install.ts";
import { ROOT, scratch } from "../support/scratch.ts";

const s = scratch();
globalThis.addEventListener("unload", () => s[Symbol.dispose]());

/** Runs npm or another tool that fetches packages, so with the user's own settings. */
export async function tool([program, ...args], cwd = ROOT) {
  const { success, stdout, stderr } = await new Deno.Command(program, { args, cwd }).output();
  const [out, err] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.ok(success, `${program} ${args.join(" ")}\n${out}\n${err}`);
  return out + err;
}

/** A new folder with these packages installed, by roll's own command. */
export async function install(name, ...specs) {
  mkdirSync(s.path(name));
  await tool([
    "npm",
    "install",
    "--prefix",
    s.path(name),
    ...specs,
    "--no-audit",
    "--no-fund",
    "--fetch-retries=3",
  ], s.dir);
  return s.path(name);
}

/** The path of that exact Node. */
export async function node(version) {
  const prefix = await install(`node-${version}`, `${NODE_PACKAGE}@${version}`);
  return join(prefix, "node_modules", NODE_PACKAGE, "bin", "node");
}

export async function pack() {
  await tool(["npm", "pack", "--pack-destination", s.dir]);
  return s.path([...Deno.readDirSync(s.dir)].find(({ name }) => name.endsWith(".tgz")).name);
}

export const packageIn = (prefix) => join(prefix, "node_modules", "@countersign", "agent");
