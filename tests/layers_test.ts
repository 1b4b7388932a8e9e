import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { ROOT } from "./support/scratch.ts";
import { filesUnder } from "./support/tuner.ts";

const LIB = join(ROOT, "lib");

/** Every folder may import these, and they import only each other. */
const OPEN = ["core", "process", "text", "user_files"];

/** What else each folder may import. docs/architecture.md shows the same table. */
const ALLOWED = {
  model: [],
  store: [],
  gate: ["store"],
  tuner: ["gate", "store"],
  authority: ["store", "model"],
  workspace: [],
  evidence: ["workspace"],
  roles: ["workspace"],
  overseer: ["evidence", "roles", "workspace", "gate", "store"],
  agents: ["overseer", "roles", "model"],
};

/** These join the parts, so they may import any of them. */
const WIRING = ["app", "cli"];

const folderOf = (file) => file.split("/")[0];

function mayImport(from, to) {
  if (from === to) return true;
  if (OPEN.includes(from)) return OPEN.includes(to);
  if (WIRING.includes(from)) return to !== "cli";
  return [...OPEN, ...ALLOWED[from]].includes(to);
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

Deno.test("every folder of the library has a line in the table of layers", () => {
  const listed = [...OPEN, ...Object.keys(ALLOWED), ...WIRING];
  assert.deepEqual(readdirSync(LIB).sort(), listed.sort());
});

Deno.test("a folder imports only what its line allows", () => {
  assert.ok(graph.get("cli/main.ts").length > 0, "imports are found");
  const forbidden = [...graph].flatMap(([file, imports]) =>
    imports
      .filter((target) => !mayImport(folderOf(file), folderOf(target)))
      .map((target) => `${file} > ${target}`)
  );
  assert.deepEqual(forbidden, []);
});

Deno.test("no files import each other in a circle", () => {
  assert.deepEqual(circlesIn(new Map([["a", ["b"]], ["b", ["a"]]])), ["a > b > a"]);
  assert.deepEqual(circlesIn(graph), []);
});
