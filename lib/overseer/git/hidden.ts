import { Buffer } from "node:buffer";
import { gitBytes, gitMaybe } from "./git.ts";
import { gitRecords, type PrivateGit, shown } from "./private_git.ts";

/** A file or folder that is on disk but in no snapshot, by a rule that the base does not have. */
export interface Hidden {
  /** From the root of the work tree; a folder ends in `/`. */
  path: string;
  /** The pattern that ignores it. */
  rule: string;
  /** The `.gitignore` that holds the rule, or `personal` for the global file and `info/exclude`. */
  source: string;
}

const LITTER_FOLDERS = [
  String.raw`\.(claude|cursor|codex|gemini|opencode|pi)`,
  String.raw`\.(idea|vscode|vs|zed|history|jj|direnv|husky/_|aider[^/]*)`,
  String.raw`\.(venv|tox|nox|pixi|hypothesis|gradle|next|turbo|cache|[^/]*_cache|nyc_output)`,
  String.raw`node_modules|venv|__pycache__|[^/]*\.egg-info|htmlcov`,
  // Among sources these are as likely the names of modules.
  String.raw`(?<!(^|/)(src|tests?)/.*)(coverage|dist|build|target|out)`,
].join("|");
const LITTER_FILES = [
  String.raw`\.DS_Store|Thumbs\.db|desktop\.ini|tags|\.coverage|\.eslintcache|\.aider[^/]*`,
  String.raw`\.env(rc|\.[^/]*)?|[^/]*(~|\.(sw[a-p]|bak|orig|log|iml|pyc|tsbuildinfo|md))`,
  String.raw`\.(tool-versions|(python|node|ruby)-version|nvmrc)|\.?mise(\.local)?\.toml`,
].join("|");
const LITTER = new RegExp(`(^|/)((${LITTER_FOLDERS})/|(${LITTER_FILES})$)`);

/** What is made again by an install, a build or an editor. Notes and `.env` files are not. */
const REMADE = new RegExp(
  String
    .raw`(^|/)(${LITTER_FOLDERS})/|\.(DS_Store|coverage|eslintcache|sw[a-p]|log|pyc|tsbuildinfo)$`,
);

/** Whether nothing is lost with an ignored file, or with a folder whose path ends in `/`. */
export function isRemade(path: string): boolean {
  return REMADE.test(path);
}
const SELF_IGNORING = new RegExp(`(^|/)(${LITTER_FOLDERS})/\\.gitignore$`);

/** Whether it could be part of a change: it is not what editors, installs and builds leave. */
export function mayBeWork({ path }: Hidden): boolean {
  return !LITTER.test(path);
}

/** Whether one of `names` is its rule or its path, however a folder's path is typed. */
export function isNamed({ path, rule }: Hidden, names: readonly string[]): boolean {
  const bare = (name: string): string => name.replace(/^\.\/|\/$/g, "");
  return names.some((name) => name === rule || bare(name) === bare(path));
}

/** What is ignored now by rules that the tree `from` does not hold. */
export async function listHidden(privateGit: PrivateGit, from: string): Promise<Hidden[]> {
  const { own } = privateGit;
  const list = ["ls-files", "-z", "-o", "-i", "--directory", "--exclude-standard"];
  const paths = await gitRecords(list, own);
  if (paths.length === 0) return [];
  // "./" keeps a name that starts with a colon from being read as pathspec magic.
  const input = Buffer.from(paths.map((path) => `./${path}\0`).join(""), "latin1");
  const check = ["check-ignore", "-z", "-v", "--no-index", "--stdin"];
  const fields = (await gitMaybe(check, { ...own, input }) ?? "").split("\0");
  const inBase = new Set(
    (await gitRecords(["ls-tree", "-r", "-z", "--name-only", from], own))
      .filter((path) => path.endsWith(".gitignore")).map(shown),
  );
  const rules = new Map<string, Set<string>>();
  const hidden = [];
  // Git answers with four fields for each path: the file of rules, the line, the rule and the path.
  for (let at = 0; at + 3 < fields.length; at += 4) {
    const [file = "", , rule = "", path = ""] = fields.slice(at, at + 4);
    if (inBase.has(file) && !rules.has(file)) {
      const text = (await gitBytes(["cat-file", "blob", `${from}:${file}`], own)).toString();
      rules.set(file, new Set(text.split("\n").map((line) => line.trim())));
    }
    if (rule.startsWith("!") || rules.get(file)?.has(rule.trim())) continue;
    // A cache or an environment that ignores itself, as pytest's and Python's do, is nobody's news.
    if (rule === "*" && SELF_IGNORING.test(file)) continue;
    hidden.push({
      path: path.slice(2),
      rule,
      source: file.endsWith(".gitignore") ? file : "personal",
    });
  }
  return hidden;
}
