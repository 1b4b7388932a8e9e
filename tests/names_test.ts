// An agent, a runner or a language is one folder and a line in a list. Other code does not name it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { AGENTS } from "../lib/app/agents.ts";
import { LANGUAGES } from "../lib/overseer/languages/list.ts";
import { RUNNERS } from "../lib/overseer/runners/list.ts";
import { ROOT } from "./support/scratch.ts";
import { filesUnder } from "./support/tuner.ts";

const LIB = join(ROOT, "lib");

/** These names are also ordinary words, or the runtime and the registry of Countersign itself. */
const UNSEARCHABLE = ["api", "make", "go", "deno", "npm"];

/** `--pi` and `COUNTERSIGN_PI`: their way to the agent, and their member in `task.json`. */
const PI_SETTING = /^(cli\/|app\/|overseer\/(tasks|session)\/|tuner\/policy\/settings)/;

/** The other files that may name one. */
const EXCEPTIONS = [
  // Examples in help, messages and the starter project file.
  /cli\/overseer\/(doctor|import|init|mod)\./,
  /overseer\/config\/(schema|starters\/init)\./,
  // What tools leave on disk or are called. These tables cover many that are in no list.
  /overseer\/git\/(dependencies|hidden|secrets|source_files|working_tree)\./,
  /overseer\/(config\/command_lines|review\/conventions)\./,
  /overseer\/checks\/(watched\/(ci|collection|watch)|tests\/(helpers|mocks))\./,
  /overseer\/examination\/(file_kinds|split_files)\./,
  // Interpreters and package managers, which many runners share.
  /overseer\/(verify\/(install|verify_files)|git\/scratch_checkout)\./,
  // A batch of mutants is generated JavaScript.
  /overseer\/examination\/mutants\/batch\//,
  // One agent reads another's settings, or is built on a language's runtime.
  /overseer\/agents\/(copilot\/setup|codex\/calls|pi\/(preflight|package\/session))\./,
];

function codeOf(file) {
  return readFileSync(join(LIB, file), "utf8").replace(/^\s*(\/\/|\/?\*).*/gm, "");
}

const files = filesUnder(LIB).map((path) => relative(LIB, path))
  .filter((file) => file.endsWith(".ts") && !EXCEPTIONS.some((pattern) => pattern.test(file)));

/** Each file that names a member of the list, and is not at home there. */
function mentions(list, isAtHome) {
  const names = list.map(({ name }) => name.toLowerCase())
    .filter((name) => !UNSEARCHABLE.includes(name));
  assert.ok(names.length > 0);
  const pattern = new RegExp(`(?<![a-z])(${names.join("|")})(?![a-z])`, "gi");
  return files.flatMap((file) => {
    const found = new Set(codeOf(file).match(pattern)?.map((name) => name.toLowerCase()));
    return [...found].filter((name) => !isAtHome(file, name)).map((name) => `${file}: ${name}`);
  });
}

Deno.test("an agent is named only in its folder and in the lists", () => {
  const lists = ["app/agents.ts", "overseer/agents/watched/list.ts"];
  const isAtHome = (file, name) =>
    file.startsWith(`overseer/agents/${name}/`) || lists.includes(file) ||
    (name === "pi" && PI_SETTING.test(file));
  assert.deepEqual(mentions(AGENTS, isAtHome), []);
  assert.ok(mentions(AGENTS, () => false).includes("app/agents.ts: codex"), "names are found");
});

Deno.test("runners and languages are named only among themselves", () => {
  const isAtHome = (file) => /^overseer\/(runners|languages)\//.test(file);
  assert.deepEqual(mentions([...RUNNERS, ...LANGUAGES], isAtHome), []);
});
