import { jsonKeys, linesWith } from "../../../base/formats/excerpts.ts";
import type { ProjectFolder, Runner, Suggestion } from "../runner.ts";
import { memberOf } from "../common/detect.ts";
import { named } from "../common/settings.ts";

const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
};
/** The usual names of a script that runs the tests, best first. */
const SCRIPTS = ["test", "test:ci", "test:run", "test:once", "test:unit"];

function detect(project: ProjectFolder): Suggestion[] {
  const from = "package.json";
  const scripts = memberOf(project.text(from), "scripts");
  const manager = Object.entries(LOCK_FILES).find(([file]) => project.has(file))?.[1] ?? "npm";
  const commandOf = (name: string) =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  const usable = SCRIPTS.flatMap((name) => {
    const script = scripts[name];
    // "npm init" writes a script that only fails.
    if (typeof script !== "string" || /no test specified/.test(script)) return [];
    return [{ command: commandOf(name), watches: project.watches(script) }];
  });

  // The script of a workspace's top runs its members, whatever they are tested with.
  const coversAll = project.has("pnpm-workspace.yaml") ||
    /"workspaces"\s*:/.test(project.text(from));
  const ending = usable.find(({ watches }) => !watches);
  if (ending) return [{ command: ending.command, from, coversAll }];
  const endingInCi = usable.find(({ watches }) => watches === "outside_ci");
  return endingInCi ? [{ command: `CI=true ${endingInCi.command}`, from, needs: [manager] }] : [];
}

/** The scripts of a `package.json`. Results come from the runners that they start. */
export const npm: Runner = {
  name: "npm",
  projectFiles: /(^|\/)(package|[jt]sconfig[^/]*)\.jsonc?$/,
  packageLists: /(^|\/)((package(-lock)?|npm-shrinkwrap)\.json|pnpm-lock\.yaml|(yarn|bun)\.lock)$/,
  settings: [named("\\.npmrc", linesWith(/^\s*(script-shell|node-options)/))],
  staysInPackage: true,
  projectLists: /^package\.json$/,
  testScript: [named("package\\.json", jsonKeys(["scripts", "test"]))],
  detect,
};
