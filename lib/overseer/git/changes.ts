import { languageOf } from "../languages/list.ts";
import { encryptedPaths } from "./encrypted.ts";
import { isSecretPath } from "./secrets.ts";
import { gitRecords, type PrivateGit, shown } from "./private_git.ts";
import { entriesOf } from "./tracked.ts";

/** One file that differs between two trees. */
export interface Change {
  /** From the root of the work tree, with `/`. */
  path: string;
  /** Where a renamed file was. */
  oldPath?: string;
  /** A change of mode or of type is `modified`. */
  status: "added" | "modified" | "deleted" | "renamed";
  /** Lines added; 0 for a binary file. */
  added: number;
  /** Lines removed; 0 for a binary file. */
  removed: number;
  /** Whether the diff has no lines for it: it is not text, or is over 32 MiB. */
  binary: boolean;
  /** Whether its contents are withheld: it is a secret file, was one, or is a copy of one. */
  secret: boolean;
}

/** One side of a changed file. */
export interface Side {
  path: string;
  mode: string;
  id: string;
}

/** A changed file as git pairs it. An added file has no `before`, a deleted one no `after`. */
export interface Pair {
  before?: Side;
  after?: Side;
}

/** The command behind every view of a diff, so that all list the same files in the same order. */
export function diffTree(from: string, to: string, ...format: string[]): string[] {
  const always = ["-r", "-M", "-l2000", "--ignore-submodules=none"];
  return ["diff-tree", ...always, ...format, "--end-of-options", from, to, "--"];
}

/** Reads the `--raw` records that open `records`, and gives those that follow them too. */
export function readPairs(records: readonly string[]): [Pair[], string[]] {
  const pairs = [];
  let at = 0;
  while (records[at]?.startsWith(":")) {
    const [oldMode, mode, oldId, id, status] = records[at++]!.slice(1).split(" ") as string[];
    const oldPath = shown(records[at++]!);
    const path = status!.startsWith("R") ? shown(records[at++]!) : oldPath;
    pairs.push({
      before: status === "A" ? undefined : { path: oldPath, mode: oldMode!, id: oldId! },
      after: status === "D" ? undefined : { path, mode: mode!, id: id! },
    });
  }
  return [pairs, records.slice(at)];
}

/** The ids of the secret files in a tree. */
async function secretIds(privateGit: PrivateGit, tree: string): Promise<Set<string | undefined>> {
  const records = await gitRecords(
    ["ls-tree", "-r", "-z", "--end-of-options", tree],
    privateGit.own,
  );
  const secret = records.filter((record) => isSecretPath(record.slice(record.indexOf("\t") + 1)));
  return new Set([...entriesOf(secret).values()].map((entry) => entry.split(" ")[1]));
}

function statusOf({ before, after }: Pair): Change["status"] {
  if (!before) return "added";
  if (!after) return "deleted";
  return before.path === after.path ? "modified" : "renamed";
}

/** The files that differ between two trees, in git's order. */
export async function listChanges(
  privateGit: PrivateGit,
  from: string,
  to: string,
): Promise<Change[]> {
  if (from === to) return [];
  const records = await gitRecords(diffTree(from, to, "-z", "--raw", "--numstat"), privateGit.own);
  const [pairs, counts] = readPairs(records);
  const names = records.slice(0, -counts.length).filter((record) => !record.startsWith(":"));
  const [secrets, encrypted] = await Promise.all([
    secretIds(privateGit, from),
    encryptedPaths(privateGit, from, names).then((paths) => new Set(paths)),
  ]);
  let at = 0;
  const isSecret = (side?: Side) => side && (isSecretPath(side.path) || encrypted.has(side.path));
  function isCopyOfSecret({ id, path }: Side): boolean {
    // Anyone can put code in an ignored `.env` before a review, so that must not withhold the code.
    return secrets.has(id) || (!languageOf(path) && privateGit.secretIds.includes(id));
  }
  return pairs.map((pair) => {
    const { before, after } = pair;
    const status = statusOf(pair);
    const [added, removed] = counts[at]!.split("\t");
    // The counts of a renamed file are followed by its two paths.
    at += status === "renamed" ? 3 : 1;
    const isCopy = after && added !== "0" && isCopyOfSecret(after);
    return {
      path: (after ?? before)!.path,
      ...(status === "renamed" && { oldPath: before!.path }),
      status,
      added: Number(added) || 0,
      removed: Number(removed) || 0,
      binary: added === "-",
      secret: Boolean(isCopy || isSecret(before) || isSecret(after)),
    };
  });
}
