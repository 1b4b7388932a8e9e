// What several runners need in order to suggest a command.
import { isObject, parseJson } from "../../../base/json.ts";
import type { ProjectFolder, Suggestion } from "../runner.ts";

/** The commands, from the first of `files` that the folder has. None if it has none of them. */
export function suggest(
  project: ProjectFolder,
  files: readonly string[],
  ...commands: string[]
): Suggestion[] {
  const from = files.find(project.has);
  return from ? commands.map((command) => ({ command, from })) : [];
}

/** One member of a JSON file, such as its `scripts`. Empty if it is not an object. */
export function memberOf(text: string, key: string): Record<string, unknown> {
  const manifest = parseJson(text);
  return isObject(manifest) && isObject(manifest[key]) ? manifest[key] : {};
}

/** The command of a package that the project depends on. */
export function npmProgram(project: ProjectFolder, name: string, command: string): Suggestion[] {
  if (!(name in memberOf(project.text("package.json"), "devDependencies"))) return [];
  return [{
    command: `npx ${command}`,
    from: "package.json",
    needs: [`node_modules/.bin/${name}`],
  }];
}

/** The Python of the project's own environment. */
export function pythonOf(project: ProjectFolder): string {
  if (project.has("uv.lock")) return "uv run python";
  if (project.has("poetry.lock")) return "poetry run python";
  const environment = [".venv", "venv"].find((name) => project.has(`${name}/bin/python`));
  return environment ? `${environment}/bin/python` : "python3";
}
