import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { VERSION } from "../lib/core/version.ts";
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

Deno.test("npm's dependencies are the ranges that the source imports", () => {
  const source = filesUnder(join(ROOT, "lib")).map((path) => readFileSync(path, "utf8")).join("");
  const imported = new Set(source.match(/(?<="npm:)@?[^@"]+@[^/"]+/g));
  const declared = Object.entries({ ...npm.dependencies, ...npm.peerDependencies }).map((pair) =>
    pair.join("@")
  );
  const onlyBundled = [...imported].filter((specifier) => !declared.includes(specifier));
  assert.deepEqual(declared.filter((specifier) => !imported.has(specifier)), []);
  assert.deepEqual(onlyBundled.map((each) => each.replace(/@[^@]+$/, "")).sort(), [
    "@hono/node-server",
    "@modelcontextprotocol/sdk",
  ]);
});

Deno.test("every script fetches the same Deno", () => {
  const pinned = [JSON.stringify(npm.scripts), read(".ci/run")].join().match(/deno@[\d.]+/g);
  assert.equal(new Set(pinned).size, 1);
});
