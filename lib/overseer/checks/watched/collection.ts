// Whether a test file is still run under its new name.
import { posix } from "node:path";
import { languageOf } from "../../languages/list.ts";
import { followCommand } from "../../verify/verify_files.ts";
import type { BaseFiles } from "../../verify/packages.ts";
import type { Command } from "../../../platform/shell.ts";

/** Whether a command runs every script in a test folder, whatever its name. */
async function runsWholeFolder(
  { program, args, inner }: Command,
  base: BaseFiles,
): Promise<boolean> {
  const picksByName = args.some((word) => /[._-](test|spec)\b/.test(word.replace(/^--test.*/, "")));
  if (picksByName) return false;
  if (program === "node") return args.includes("--test");
  if (!/^(mocha|ava)$/.test(program)) return /^(uvu|tape?)$/.test(program);
  // These two may be given a pattern in their settings.
  const manifest = await base.read(posix.join(inner, "package.json")) ?? "";
  const hasSettingsFile = (await base.list()).some((path) =>
    /(^|\/)(\.mocharc|ava\.config)/.test(path)
  );
  return !hasSettingsFile && !/"(mocha|ava)"\s*:\s*\{/.test(manifest);
}

/** Tells whether a rename keeps a file among those that the tests' runner collects. */
export function collectionOf(
  verify: string | undefined,
  folder: string,
  base: BaseFiles,
): (from: string, to: string) => Promise<boolean> {
  let answer: Promise<boolean> | undefined;
  async function collectsFolders(): Promise<boolean> {
    const { commands } = await followCommand(verify ?? "npm test", folder, base);
    const answers = await Promise.all(commands.map((command) => runsWholeFolder(command, base)));
    return answers.includes(true);
  }
  return async (from, to) => {
    const testName = languageOf(from)?.testName;
    if (!testName?.test(from) || testName.test(to)) return true;
    const isBeside = posix.dirname(from) === posix.dirname(to) &&
      posix.extname(from) === posix.extname(to);
    if (!isBeside || !/(^|\/)test\/[^_/][^/]*\.[cm]?[jt]s$/.test(to)) return false;
    return await (answer ??= collectsFolders());
  };
}
