// Guesses the command that runs a project's tests, from the files at its top.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isObject, parseJson } from "../../../base/json.ts";

/** A command, and the file that suggests it. */
export interface FoundVerify {
  command: string;
  from: string;
}

/** The command that one file suggests, given its text and the names beside it. */
type Clue = (text: string, names: readonly string[]) => string | undefined;

const PACKAGE_MANAGERS = {
  "pnpm-lock.yaml": "pnpm test",
  "yarn.lock": "yarn test",
  "bun.lock": "bun run test",
  "bun.lockb": "bun run test",
};
const PYTHON_LAUNCHERS = {
  "uv.lock": "uv run pytest",
  "poetry.lock": "poetry run pytest",
  ".venv": ".venv/bin/python -m pytest",
};

function firstPresent(table: Record<string, string>, names: readonly string[]): string | undefined {
  return Object.entries(table).find(([name]) => names.includes(name))?.[1];
}

const npmScript: Clue = (text, names) => {
  const manifest = parseJson(text);
  const script = isObject(manifest) && isObject(manifest.scripts) ? manifest.scripts.test : null;
  // "npm init" writes a script that only fails.
  if (typeof script !== "string" || /no test specified/.test(script)) return undefined;
  return firstPresent(PACKAGE_MANAGERS, names) ?? "npm test";
};
const deno: Clue = (text) => /"test"\s*:\s*"/.test(text) ? "deno task test" : "deno test";
const pytest: Clue = (_, names) => firstPresent(PYTHON_LAUNCHERS, names) ?? "python3 -m pytest";
const mentionsPytest: Clue = (text, names) => /pytest/.test(text) ? pytest(text, names) : undefined;

/** In order: the first file that suggests a command decides. */
const CLUES: Record<string, Clue> = {
  "package.json": npmScript,
  "deno.json": deno,
  "deno.jsonc": deno,
  "Cargo.toml": () => "cargo test",
  "go.mod": () => "go test ./...",
  "pytest.ini": pytest,
  "conftest.py": pytest,
  "pyproject.toml": mentionsPytest,
  "setup.cfg": mentionsPytest,
  "tox.ini": mentionsPytest,
  "requirements-dev.txt": mentionsPytest,
  "requirements.txt": mentionsPytest,
  "pom.xml": (_, names) => names.includes("mvnw") ? "./mvnw test" : "mvn test",
  "gradlew": () => "./gradlew test",
  "Makefile": (text) => /^test\s*:/m.test(text) ? "make test" : undefined,
};

/** The likely verify command of the project in `folder`. Nothing is run. */
export async function findVerify(folder: string): Promise<FoundVerify | undefined> {
  const names = await readdir(folder);
  for (const [from, clue] of Object.entries(CLUES)) {
    const bytes = await readFile(join(folder, from)).catch(() => undefined);
    const command = bytes && clue(new TextDecoder().decode(bytes), names);
    if (command) return { command, from };
  }
  return undefined;
}
