import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../lib/base/version.ts";
import { ROOT } from "./support/scratch.ts";
import { filesUnder } from "./support/tuner.ts";

const read = (name) => readFileSync(join(ROOT, name), "utf8");
const [deno, npm, lock] = ["deno.json", "package.json", "package-lock.json"].map((name) =>
  JSON.parse(read(name))
);

Deno.test("both manifests describe the same package", () => {
  const identity = ({ name, version, license }) => ({ name, version, license });
  for (const other of [npm, lock.packages[""], { ...deno, version: VERSION }]) {
    assert.deepEqual(identity(other), identity(deno));
  }
  assert.deepEqual(Object.keys(npm.exports), [...Object.keys(deno.exports), "./package.json"]);
});

Deno.test("the plugin has the package's version, for both hosts", () => {
  for (const host of ["claude", "codex"]) {
    const plugin = JSON.parse(read(`plugin/.${host}-plugin/plugin.json`));
    assert.equal(plugin.version, npm.version, host);
  }
});

Deno.test("each npm package is named in one module, and at the range that npm installs", () => {
  const modules = new Map();
  for (const path of filesUnder(join(ROOT, "lib"))) {
    for (const name of new Set(readFileSync(path, "utf8").match(/(?<="npm:)@?[^@"]+@[^/"]+/g))) {
      modules.set(name, [...modules.get(name) ?? [], path]);
    }
  }
  assert.deepEqual([...modules].filter(([, paths]) => paths.length > 1), []);
  const declared = Object.entries({ ...npm.dependencies, ...npm.peerDependencies });
  assert.deepEqual(declared.filter((pair) => !modules.has(pair.join("@"))), []);
});

Deno.test("every script fetches the same Deno", () => {
  const pinned = [JSON.stringify(npm.scripts), read(".ci/run")].join().match(/deno@[\d.]+/g);
  assert.equal(new Set(pinned).size, 1);
});
