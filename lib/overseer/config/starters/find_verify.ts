// Guesses the command that runs a project's tests, from the files at its top.
import { detectTests } from "../../runners/detect.ts";

/** A command, and the file that suggests it. */
export interface FoundVerify {
  command: string;
  from: string;
}

/** The likely verify command of the project in `folder`. Nothing is run. */
export function findVerify(folder: string): Promise<FoundVerify | undefined> {
  const found = detectTests(folder, {});
  return Promise.resolve(found && { command: found.command, from: found.from });
}
