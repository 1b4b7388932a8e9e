// Finds the command that runs a folder's tests, by asking each runner. Nothing is run.
import { accessSync, constants, existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { decodeText } from "../../base/text/decode.ts";
import type { Env } from "../../base/env.ts";
import { RUNNERS } from "./list.ts";
import type { ProjectFolder, Suggestion } from "./runner.ts";

/** A command, and the file that suggests it. */
export interface Detected extends Suggestion {
  runner: string;
  /** The program that it needs and that is not installed, if there is one. */
  missing?: string;
}

const WATCH_FLAG = /--watch(All)?(?!\S*=false)\b|\bnodemon\b|\b\w+ watch\b/;

function watches(command: string): ReturnType<ProjectFolder["watches"]> {
  if (WATCH_FLAG.test(command)) return "always";
  if (/\bCI=|--watch\w*=false|--no-watch/.test(command)) return undefined;
  const mayWatch = RUNNERS.some(({ watchesByDefault }) => watchesByDefault?.test(command));
  return mayWatch ? "outside_ci" : undefined;
}

function projectAt(folder: string): ProjectFolder {
  function text(path: string): string {
    try {
      return decodeText(readFileSync(join(folder, path)));
    } catch {
      return "";
    }
  }
  const has = (path: string) => existsSync(join(folder, path));
  return { names: readdirSync(folder).sort(), has, text, watches };
}

function isReadable(folder: string): boolean {
  try {
    accessSync(folder, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** The first runner that suggests any command decides, with its first command that can be run. */
export function detectTests(folder: string, env: Env): Detected | undefined {
  if (!isReadable(folder)) return undefined;
  const project = projectAt(folder);
  const isInstalled = (program: string) =>
    program.includes("/")
      ? project.has(program)
      : (env.PATH ?? "").split(delimiter).some((each) => existsSync(join(each, program)));
  const missingFor = ({ command, needs = [command.split(" ")[0]!] }: Suggestion) =>
    needs.find((program) => !isInstalled(program));

  for (const runner of RUNNERS) {
    const suggestions = runner.detect?.(project) ?? [];
    const best = suggestions.find((each) => !missingFor(each)) ?? suggestions[0];
    if (best) return { ...best, runner: runner.name, missing: missingFor(best) };
  }
  return undefined;
}
