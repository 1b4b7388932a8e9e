// What `overseer init` writes: the starter Profiles with their Roles, and a project file.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Env } from "../../../base/env.ts";
import { objectOf } from "../../../base/json.ts";
import { parse } from "../../../base/user_files/yaml.ts";
import { writeWhole } from "../../../platform/whole_file.ts";
import { type Added, cannotWrite, createFile, definitionAdder } from "../add.ts";
import { folderScope, PROJECT_FILE } from "../folders.ts";
import { CODE_REVIEW_FILES } from "./code_review.ts";
import { findVerify, type Proposal } from "./find_verify.ts";
import { QUALITY_FILES } from "./quality.ts";
import { STANDARD_FILES } from "./standard.ts";

/** What was written. The project file is the last of `files`, and the rest is about a new one. */
export interface Started extends Proposal {
  files: { path: string; status: Added["status"] | "extended" }[];
}

/** The keys of the project file that choose who reviews. */
export interface Reviewer {
  profile?: string;
  observer?: string;
}

/** A command as a YAML value. */
function quoted(command: string): string {
  return /^[\w.(][\w ./&()=-]*$/.test(command) ? command : JSON.stringify(command);
}

function projectFileText({ verify, paths, not_installed }: Proposal, reviewer: Reviewer): string {
  const { profile, observer } = reviewer;
  const example = quoted(not_installed[0]?.command ?? "npm test");
  const entries = paths.map(({ match, verify }) =>
    `  - { match: [${JSON.stringify(match)}], verify: ${JSON.stringify(verify)} }`
  );
  return `# How changes to this project are checked. Every key is optional, and a flag wins over it.

# The command that must succeed.
${verify ? `verify: ${quoted(verify.command)}` : `# verify: ${example}`}

# "balanced" blocks what an honest change seldom does. "strict" blocks nearly every signal.
rules: balanced

# Have Roles review each change too. This calls a model. Starters: standard, quality, code-review.
${profile ? `profile: ${profile}` : "# profile: standard"}

# The agent that "delegate" starts, and the one that runs Roles: pi, claude or codex.
# worker: claude
${observer ? `observer: ${observer}` : "# observer: claude"}

# Makes a new worktree ready for verify.
# setup: npm ci

# For each changed file, the first entry that fits.
${entries.length > 0 ? ["paths:", ...entries].join("\n") : "# paths:"}
#   - { match: ["docs/**", "*.md"], verify: none, profile: none }
`;
}

/** A project file's text with the keys that it lacks added. Undefined if there is none to add. */
async function withKeys(
  text: string,
  path: string,
  reviewer: Reviewer,
): Promise<string | undefined> {
  const { attrs } = parse(text, path);
  const present = Object.keys(objectOf(attrs)).map((key) => key.toLowerCase());
  const lines = Object.entries(reviewer)
    .filter(([key, value]) => value && !present.includes(key))
    .map(([key, value]) => `${key}: ${value}`);
  if (lines.length === 0) return undefined;
  const added = `${text.endsWith("\n") ? "" : "\n"}\n${lines.join("\n")}\n`;
  // `text` has lost the file's BOM and its kind of line end.
  const saved = await readFile(path, "utf8");
  try {
    parse(text + added, path);
    return saved + (saved.includes("\r\n") ? added.replaceAll("\n", "\r\n") : added);
  } catch {
    // Lines cannot be added to a file in flow style, or to one that is indented as a whole.
    return undefined;
  }
}

/**
 * Writes the starters into a project's `.agents/overseers`. It overwrites nothing: a project file
 * that is there only gains the keys of `reviewer` that it lacks.
 */
export async function writeStarters(
  folder: string,
  env: Env,
  reviewer: Reviewer = {},
): Promise<Started> {
  const add = definitionAdder(folder);
  const files = [];
  for (const definition of [...STANDARD_FILES, ...QUALITY_FILES, ...CODE_REVIEW_FILES]) {
    files.push(await add(definition));
  }

  const found = findVerify(dirname(dirname(folder)), env);
  const text = projectFileText(found, reviewer);
  const [existing] = await folderScope("project", folder).projectFiles();
  const path = existing?.path ?? join(folder, PROJECT_FILE);
  if (!existing && await createFile(path, text)) {
    return { files: [...files, { path, status: "written" }], ...found };
  }
  const theirs = await existing?.read().catch(() => undefined);
  const longer = theirs !== undefined && reviewer.observer &&
    await withKeys(theirs, path, reviewer);
  if (longer) {
    await writeWhole(path, longer).catch((error) => Promise.reject(cannotWrite(path, error)));
  }
  const status = longer ? "extended" : theirs === text ? "unchanged" : "kept";
  return { files: [...files, { path, status }], verify: null, paths: [], not_installed: [] };
}
