// What `overseer init` writes: the starter Profiles with their Roles, and a project file.
import { dirname, join } from "node:path";
import { type Added, createFile, definitionAdder } from "../add.ts";
import { folderScope, PROJECT_FILE } from "../folders.ts";
import { CODE_REVIEW_FILES } from "./code_review.ts";
import { findVerify, type FoundVerify } from "./find_verify.ts";
import { QUALITY_FILES } from "./quality.ts";
import { STANDARD_FILES } from "./standard.ts";

/** What was written. The project file is the last of `files`. */
export interface Started {
  files: Added[];
  /** The command in a project file that was written just now. */
  verify: FoundVerify | null;
}

function projectFileText(verify: string | undefined): string {
  return `# How changes to this project are checked. Every key is optional, and a flag wins over it.

# The command that must succeed.
${verify ? `verify: ${verify}` : "# verify: npm test"}

# "balanced" blocks what an honest change seldom does. "strict" blocks nearly every signal.
rules: balanced

# Have Roles review each change too. This calls a model. Starters: quality, code-review.
# profile: quality

# The agent that "delegate" starts, and the one that runs Roles: pi, claude or codex.
# worker: claude
# observer: claude

# Makes a new worktree ready for verify.
# setup: npm ci

# For each changed file, the first entry that fits.
# paths:
#   - { match: ["docs/**", "*.md"], verify: none, profile: none }
`;
}

/** Writes the starters into a project's `.agents/overseers`. It overwrites nothing. */
export async function writeStarters(folder: string): Promise<Started> {
  const add = definitionAdder(folder);
  const files = [];
  for (const definition of [...STANDARD_FILES, ...QUALITY_FILES, ...CODE_REVIEW_FILES]) {
    files.push(await add(definition));
  }

  const found = await findVerify(dirname(dirname(folder)));
  const text = projectFileText(found?.command);
  const [existing] = await folderScope("project", folder).projectFiles();
  const path = existing?.path ?? join(folder, PROJECT_FILE);
  if (!existing && await createFile(path, text)) {
    return { files: [...files, { path, status: "written" }], verify: found ?? null };
  }
  const isSame = await existing?.read().catch(() => undefined) === text;
  return { files: [...files, { path, status: isSame ? "unchanged" : "kept" }], verify: null };
}
