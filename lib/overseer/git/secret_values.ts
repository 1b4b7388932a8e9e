// What the work tree's secret files hold, so that it can be masked where it turns up elsewhere.
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { LEAST_SECRET, secretsIn } from "../../base/redact.ts";
import { type GitOptions, gitRoot } from "./git.ts";
import { isSecretPath } from "./secrets.ts";
import { gitRecords, shown } from "./private_git.ts";

const MAX_FILES = 100;
const MAX_BYTES = 64 * 1024;
/** Its values are placeholders, which tests print and reviewers need to see. */
const TEMPLATE = /[.-](example|sample|template|dist)$/i;
/** `NAME=value`, `name: value` or `"name": "value",`, with or without quotes and a comment. */
const SETTING = /([\w-]+)"?\s*[=:]\s*(?:"([^"]*)"|'([^']*)'|(\S+))/;

/** The secrets of a work tree's secret files. */
export interface FileSecrets {
  /** The values of settings that are named like secrets. */
  values: string[];
  /** Every line, for where a file is printed whole. */
  lines: string[];
}

async function linesOf(path: string): Promise<string[]> {
  try {
    const info = await stat(path);
    if (!info.isFile() || info.size > MAX_BYTES) return [];
    return (await readFile(path, "utf8")).split("\n").map((line) => line.trim());
  } catch {
    // What cannot be read cannot be printed either.
    return [];
  }
}

/** Reads the secret files, ignored or not, but none inside an ignored folder. Throws as git does. */
export async function secretsInFiles(place: GitOptions): Promise<FileSecrets> {
  const root = { ...place, cwd: await gitRoot(place) };
  const listings = await Promise.all(
    [["-oi", "--directory"], ["-co"]]
      .map((which) => gitRecords(["ls-files", "-z", "--exclude-standard", ...which], root)),
  );
  const paths = listings.flat().map(shown)
    .filter((path) => isSecretPath(path) && !TEMPLATE.test(path)).slice(0, MAX_FILES);
  const lines = (await Promise.all(paths.map((path) => linesOf(join(root.cwd, path))))).flat()
    .filter((line) => line.length >= LEAST_SECRET);
  const values = lines.flatMap((line) => {
    const [, name = "", ...value] = SETTING.exec(line.slice(0, 4096)) ?? [];
    return secretsIn({ [name.replaceAll("-", "_")]: value.join("") });
  });
  return { values, lines };
}
