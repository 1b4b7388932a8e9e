// Guesses the commands that run a project's tests: at its top, and in the folders of its parts.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { shellCommand } from "../../../base/text/escape.ts";
import { type Detected, detectTests } from "../../runners/detect.ts";

/** A command, and the file that suggests it. */
export interface FoundVerify {
  command: string;
  from: string;
}

/** What `overseer init` proposes. */
export interface Proposal {
  /** For a change anywhere. It runs the tests of every part. */
  verify: FoundVerify | null;
  /** For a change inside one part. */
  paths: { match: string; verify: string }[];
  /** Commands that would fit, and are left out because their program is not installed. */
  not_installed: (FoundVerify & { program: string })[];
}

/** Folders that hold parts, and are none themselves. */
const GROUP = /^(apps|packages|services|libs)$/;
/** Projects in these are not the ones that a change is about. */
const NOT_A_PART =
  /^(\..*|node_modules|vendor|third[_-]party|external|deps|build|dist|target|venv|docs?|examples?|samples?|templates?|fixtures?|testdata|tests?|spec|bench\w*|fuzz)$/;
/** A name that a pattern can hold as it is. */
const PLAIN_NAME = /^[\p{L}\w][\p{L}\w .@-]*$/u;

function partsOf(root: string, folder = ""): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory()).map(({ name }) => name).sort()
    .filter((name) => PLAIN_NAME.test(name) && !NOT_A_PART.test(name))
    .flatMap((name) =>
      !folder && GROUP.test(name) ? partsOf(root, `${name}/`) : [`${folder}${name}`]
    );
}

function inParentheses(commands: string[]): string {
  return commands.length === 1 ? commands[0]! : commands.map((each) => `(${each})`).join(" && ");
}

/** The likely verify commands of the project in `root`. Nothing is run. */
export function findVerify(root: string, env: Env): Proposal {
  const top = detectTests(root, env);
  // A workspace's command covers its members, so only a part with other tools counts beside it.
  const parts = top?.coversAll ? [] : partsOf(root).flatMap((folder) => {
    const found = detectTests(join(root, folder), env);
    if (!found || found.runner === top?.runner) return [];
    const command = `cd ${shellCommand([folder])} && ${found.command}`;
    return [{ ...found, folder, command, from: `${folder}/${found.from}` }];
  });

  const all: Detected[] = [...top ? [top] : [], ...parts];
  const usable = all.filter(({ missing }) => !missing);
  const always = top && !top.missing ? [top.command] : [];
  const verify = usable.length === 0 ? null : {
    command: inParentheses(usable.map(({ command }) => command)),
    from: usable.map(({ from }) => from).join(", "),
  };
  return {
    verify,
    paths: usable.length - always.length < 2
      ? []
      : parts.filter(({ missing }) => !missing).map((part) => (
        { match: `/${part.folder}/`, verify: inParentheses([...always, part.command]) }
      )),
    not_installed: all.flatMap(({ command, from, missing }) =>
      missing ? [{ command, from, program: missing }] : []
    ),
  };
}
