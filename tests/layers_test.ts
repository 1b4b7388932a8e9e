import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "./support/scratch.ts";
import { filesUnder } from "./support/tuner.ts";

const LIB = join(ROOT, "lib");

const inside = (product, names) => names.split(" ").map((name) => `${product}/${name}`);

const SHARED = ["base", "platform", "store", "gate", "model"];
const OVERSEER = inside(
  "overseer",
  "languages git runners verify examination agents/watched checks config observers records " +
    "review supervisor tasks session role_gate reports agents",
);
const TUNER = inside(
  "tuner",
  "locales ras policy evaluation history change authority audit tools mcp console",
);

/** A folder imports only those before it, and neither product imports the other. */
const LAYERS = [...SHARED, ...OVERSEER, ...TUNER, "app", "cli"];

/** An agent's `watched.ts` is read by the checks, so it may import nothing else of the agent. */
function layerOf(file) {
  if (/^overseer\/agents\/\w+\/watched\.ts$/.test(file)) return "overseer/agents/watched";
  return LAYERS.find((layer) => file.startsWith(`${layer}/`));
}

function mayImport(from, to) {
  if (TUNER.includes(from) && OVERSEER.includes(to)) return false;
  return LAYERS.indexOf(to) <= LAYERS.indexOf(from);
}

/** The files that a file imports. Types and imports on demand count too. */
function importsOf(file) {
  const text = readFileSync(join(LIB, file), "utf8");
  const code = text.replace(/^\s*(\/\/|\/?\*).*/gm, "");
  const specifiers = code.matchAll(/(?:from |import ?\(?\s*)"(\.\.?\/[^"]+\.ts)"/g);
  return [...specifiers].map(([, specifier]) => join(file, "..", specifier));
}

const files = filesUnder(LIB).map((path) => relative(LIB, path));
const graph = new Map(files.map((file) => [file, importsOf(file)]));

/** One circle for each import that leads back to a file on the way to it. */
function circlesIn(imports) {
  const circles = [];
  const finished = new Set();
  function visit(file, way) {
    if (way.includes(file)) circles.push([...way.slice(way.indexOf(file)), file].join(" > "));
    if (way.includes(file) || finished.has(file)) return;
    for (const next of imports.get(file) ?? []) visit(next, [...way, file]);
    finished.add(file);
  }
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

Deno.test("every file of the library is in a layer, and every layer has files", () => {
  assert.deepEqual(new Set(files.map(layerOf)), new Set(LAYERS));
});

Deno.test("a folder imports only the layers before it", () => {
  assert.ok(graph.get("cli/main.ts").length > 0, "imports are found");
  const forbidden = [...graph].flatMap(([file, imports]) =>
    imports
      .filter((target) => !mayImport(layerOf(file), layerOf(target)))
      .map((target) => `${file} > ${target}`)
  );
  assert.deepEqual(forbidden, []);
});

Deno.test("no files import each other in a circle", () => {
  assert.deepEqual(circlesIn(new Map([["a", ["b"]], ["b", ["a"]]])), ["a > b > a"]);
  assert.deepEqual(circlesIn(graph), []);
});
