// Builds `dist/`, the npm package's code, from the Deno source. It needs only Deno and tar.
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { LANGUAGES } from "../lib/overseer/languages/list.ts";
import { grammarFile, runtimeFile } from "../lib/overseer/languages/source/parser.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const DIST = join(ROOT, "dist");
const WASM = join(DIST, "wasm");
/** How the source finds a WebAssembly file in an npm package. The bundles find it in `WASM`. */
const NPM_FILE = /import\.meta\.resolve\(\s*"npm:[^"]*\/([\w-]+\.wasm)"\s*\)/g;
/** Replaced by `scripts/npm/mcp_shims.js`, which says why. */
const MCP_SHIMS = "@modelcontextprotocol/server/_shims";
const EXECUTABLES = ["countersign", "overseer", "delegate"];
/** Hosts run `overseer.cjs` after every tool call. */
const LARGEST_HOOK_BYTES = 40_000;

/** Nothing goes to stdout: `npm pack --json` runs this too. */
function run(program: string, args: string[], cwd = ROOT): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

function filesIn(folder: string, ending: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.filter((name) => name.endsWith(ending)).sort().map((name) => join(folder, name));
}

/** The types of the modules that `mod.ts` reaches. */
function buildTypes(stage: string): void {
  const { name, version, license, compilerOptions } = JSON.parse(
    readFileSync(join(ROOT, "deno.json"), "utf8"),
  );
  const config = { name, version, license, compilerOptions, exports: "./mod.ts" };
  writeFileSync(join(stage, "deno.json"), JSON.stringify(config));
  for (const part of ["mod.ts", "lib", "deno.lock"]) {
    cpSync(join(ROOT, part), join(stage, part), { recursive: true });
  }
  run(Deno.execPath(), ["pack", "--allow-dirty", "--no-source-maps", "-o", "library.tgz"], stage);
  run("tar", ["-xzf", "library.tgz"], stage);
  const packed = join(stage, "package");
  for (const file of filesIn(packed, ".d.ts")) {
    cpSync(file, join(DIST, "library", file.slice(packed.length)));
  }
}

/** Entries that are bundled together. */
interface Bundle {
  entries: string[];
  /** Where its files go. */
  folder: string;
  /** Packages that stay imports, under their plain names. */
  external: string[];
  minify: boolean;
}

/** Programs, by the names of their entries in `scripts/npm`. Redis is the user's optional peer. */
function programs(...names: string[]): Bundle {
  const entries = names.map((name) => join("scripts", "npm", `${name}.ts`));
  return { entries, folder: DIST, external: ["redis"], minify: true };
}

/** The library stays readable, and shares the packages that npm installs with its caller. */
const LIBRARY: Bundle = {
  entries: ["mod.ts"],
  folder: join(DIST, "library"),
  external: ["redis", "yaml", "zod"],
  minify: false,
};

/** Writes one bundle, and returns the folders of the npm packages that went in. */
function bundle(stage: string, { entries, folder, external, minify }: Bundle): string[] {
  const out = Deno.makeTempDirSync({ dir: stage });
  run(Deno.execPath(), [
    "bundle",
    ...minify ? ["--minify"] : [],
    "--code-splitting",
    "--sourcemap=external",
    `--outdir=${out}`,
    ...external.map((name) => `--external=npm:${name}@*`),
    `--external=${MCP_SHIMS}`,
    ...entries,
  ]);
  const specifier = new RegExp(`"npm:(${external.join("|")})@[^"/]*`, "g");
  for (const file of filesIn(out, ".js")) {
    const code = readFileSync(file, "utf8").replace(specifier, '"$1').replace(
      NPM_FILE,
      (_, name) => `new URL("${relative(folder, WASM)}/${name}", import.meta.url).href`,
    );
    const shimmed = code.replaceAll(`"${MCP_SHIMS}"`, '"./mcp_shims.js"');
    writeFileSync(join(folder, file.slice(out.length)), shimmed);
  }
  return filesIn(out, ".map").flatMap((map) => {
    const { sources } = JSON.parse(readFileSync(map, "utf8")) as { sources: string[] };
    // Deno's cache keeps a package in a folder that is named after its version.
    const folders = sources.map((source) =>
      /^.*[\\/]npm[\\/].*?[\\/]\d+\.\d+\.\d+[^\\/]*/.exec(source)?.[0]
    );
    return folders.flatMap((folder) => folder ? resolve(dirname(map), folder) : []);
  });
}

/** The `overseer` executable is one CommonJS file with no package in it. Its source says why. */
function buildOverseerExecutable(): void {
  const output = join(DIST, "overseer.cjs");
  const entry = join("scripts", "npm", "overseer_bin.ts");
  // A hook needs the list of agents, but none of the parts that an agent loads on demand.
  const onDemand = ["agent", "setup", "doctor"].map((name) => `--external=./${name}.ts`);
  const flags = ["--minify", "--format=cjs", ...onDemand, `--output=${output}`];
  run(Deno.execPath(), ["bundle", ...flags, entry]);
  if (readFileSync(output).length > LARGEST_HOOK_BYTES) {
    throw new Error("overseer.cjs has grown: an agent's mod.ts or host.ts imports too much");
  }
  chmodSync(output, 0o755);
}

/** Copies tree-sitter and the grammars in use, and returns the folder of the grammars' package. */
async function copyWasm(): Promise<string> {
  const names = new Set(LANGUAGES.flatMap(({ grammars }) => Object.values(grammars)));
  const grammars = await Promise.all([...names].map(grammarFile));
  for (const file of [await runtimeFile(), ...grammars].map((url) => fileURLToPath(url))) {
    cpSync(file, join(WASM, basename(file)));
  }
  return resolve(fileURLToPath(new URL("..", grammars[0])));
}

function licenceOf(folder: string): string {
  const { name, version } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  if (!file) throw new Error(`${name} is bundled and has no licence file`);
  return `## ${name} ${version}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

const stage = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "countersign-build-" }));
try {
  rmSync(DIST, { recursive: true, force: true });
  mkdirSync(DIST, { recursive: true });
  buildTypes(stage);
  // The server is bundled alone, so that what every start needs is not cut into many files.
  // So is the Pi package, whose entry every Pi loads.
  const groups = [programs("index"), programs("pi"), programs(...EXECUTABLES), LIBRARY];
  const bundled = new Set(groups.flatMap((group) => bundle(stage, group)));
  bundled.add(await copyWasm());
  cpSync(join(ROOT, "scripts", "npm", "mcp_shims.js"), join(DIST, "mcp_shims.js"));
  const licences = [...bundled].sort().map(licenceOf);
  writeFileSync(
    join(DIST, "THIRD_PARTY_LICENSES.md"),
    ["# Bundled packages\n", ...licences].join("\n"),
  );
  for (const name of EXECUTABLES) chmodSync(join(DIST, `${name}.js`), 0o755);
  buildOverseerExecutable();
} finally {
  rmSync(stage, { recursive: true });
}
