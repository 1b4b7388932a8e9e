// Passes by tree, so that one can be found without knowing the task that earned it.
import { sha256 } from "../../base/digest.ts";
import type { Redact } from "../../base/redact.ts";
import type { RuleSet, SignalAction } from "../checks/rules.ts";
import type { SignalKind } from "../git/signal.ts";
import type { Store } from "../../store/store.ts";
import type { Base } from "../git/base.ts";
import { appendLog, readLines } from "./stored.ts";
import { maskRecord } from "./masking.ts";
import type { Raised, Waiver } from "./decisions.ts";
import type { Explanation } from "./summary.ts";
import { outcomeShape } from "./shapes.ts";

/** The rules and the examination that a pass was made under. */
export interface PassSettings {
  /** Null when none were named. */
  rules: RuleSet | null;
  /** The project file's `signals`. */
  signals: Partial<Record<string, SignalAction>>;
  /** The project file's `tests`. */
  tests: string[];
  /** The project file's `test_report`. */
  test_report: string | null;
  /** False under `--no-examine`. */
  examine: boolean;
  /** Set when a test that fails without the change was required. */
  require_tests?: true;
}

/** Everything that a pass was made with. It holds for nothing else. */
export interface Pass {
  /** The git tree that passed. */
  tree: string;
  /** The digest of the ignore rules from outside the tree. */
  excludes: string;
  /** Where its diff starts. */
  base: Base;
  /** The Profile's id, or several with commas. Empty when the project file asks for no Role here. */
  profile: string;
  /** The digest of those Profiles and their Roles. */
  snapshot_digest: string;
  /** With secrets masked. Several commands are joined by `&&`. */
  verify_command: string | null;
  /** The kinds of signal that were allowed. Null in a task whose Roles weighed them all. */
  allowed_signals?: SignalKind[] | null;
  /** The kinds of signal that were raised. */
  signals?: SignalKind[];
  /** What may be work and was outside the tree, by new or personal ignore rules. */
  hidden?: string[];
  /** Passes of the first release have none. */
  settings?: PassSettings;
  /** What a person let through. */
  waivers?: Waiver[];
  /** The signals that a Role cleared, each with its quote and reason. */
  cleared?: (Raised & Explanation)[];
  /** Why the examination could not show all that it is meant to. */
  not_examined?: string[];
}

/** A pass as it is kept, with when and where it was earned. */
export interface RecordedPass extends Pass {
  /** When it was earned. */
  at: string;
  /** The top of the work tree. */
  root: string;
  /** The folder that the verify command ran in. */
  cwd: string;
  /** Tells the verify command when its text had a secret masked. */
  verify_digest?: string;
}

/** What a review was made with, as far as a refusal cares. */
export type Likeness = Pick<RecordedPass, "profile" | "verify_command" | "verify_digest">;

/**
 * A later review of the same tree that found a fault. It voids the like passes before it in `root`.
 * One of the first release names no Profile, and voids them all.
 */
export interface Refusal extends Partial<Likeness> {
  /** The reason. */
  refused: string;
  at: string;
  root: string;
}

/** What a cycle says of its tree. */
export interface Outcome {
  tree: string;
  pass: Pass | null;
  /** Why it was refused, if it was. */
  refused: string | null;
  profile: string;
  verify_command: string | null;
}

const keyOf = (tree: string): string => `passes/${tree}.jsonl`;

/** A verify command in the form in which it is kept and compared. */
export function keptCommand(command: string | null, redact: Redact): Omit<Likeness, "profile"> {
  if (command === null) return { verify_command: null };
  return { verify_command: redact(command), verify_digest: sha256(command.trim()) };
}

/** Whether two records were made with one verify command. */
export function sameCommand(a: Partial<Likeness>, b: Partial<Likeness>): boolean {
  if (a.verify_digest && b.verify_digest) return a.verify_digest === b.verify_digest;
  return a.verify_command?.trim() === b.verify_command?.trim();
}

function voids(refusal: Refusal, pass: RecordedPass): boolean {
  if (pass.root !== refusal.root) return false;
  if (refusal.profile === undefined) return true;
  return pass.profile === refusal.profile && sameCommand(pass, refusal);
}

/** What is kept about a tree. Each list is oldest first. */
export interface Standing {
  /** The passes that stand. */
  passes: RecordedPass[];
  /** The refusals that voided others. */
  refusals: Refusal[];
  /** Whether a line could not be read. It may be a refusal, so it voids the passes before it. */
  isDamaged: boolean;
}

/** The folder that a pass is looked for in, and how its path would have been masked. */
interface Reader {
  cwd: string;
  redact: Redact;
}

/** The first release masked secrets in the paths that it kept. This finds the folders again. */
function withRealPaths(line: RecordedPass | Refusal, { cwd, redact }: Reader): typeof line {
  function real(kept: string): string {
    const above = cwd.split("/").slice(0, kept.split("/").length).join("/");
    return redact(above) === kept ? above : kept;
  }
  return { ...line, root: real(line.root), ..."cwd" in line && { cwd: real(line.cwd) } };
}

/** Reads what is kept about a tree. */
export async function standingOf(store: Store, tree: string, reader?: Reader): Promise<Standing> {
  const standing: Standing = { passes: [], refusals: [], isDamaged: false };
  for (const kept of await readLines<RecordedPass | Refusal>(store, keyOf(tree), outcomeShape)) {
    const line = kept && reader ? withRealPaths(kept, reader) : kept;
    if (line === null) {
      standing.isDamaged = true;
      standing.passes = [];
    } else if ("refused" in line) {
      standing.refusals.push(line);
      standing.passes = standing.passes.filter((pass) => !voids(line, pass));
    } else if (line.tree === tree) {
      standing.passes.push(line);
    }
  }
  return standing;
}

/** The passes of a tree that stand, oldest first. */
export async function passesOf(store: Store, tree: string): Promise<RecordedPass[]> {
  return (await standingOf(store, tree)).passes;
}

/**
 * Keeps what a cycle says of its tree: a pass, or a fault that voids earlier passes.
 * Paths are kept as they are, because `check` must find them again.
 */
export async function recordOutcome(
  store: Store,
  { tree, pass, refused, profile, verify_command }: Outcome,
  { root, cwd, at }: Pick<RecordedPass, "root" | "cwd" | "at">,
  redact: Redact,
): Promise<void> {
  const command = keptCommand(verify_command, redact);
  if (pass) {
    const { waivers = [], cleared, not_examined } = pass;
    const texts = maskRecord({ waivers, cleared, not_examined }, redact);
    return appendLog(store, keyOf(tree), { ...pass, ...command, ...texts, root, cwd, at });
  }
  if (refused === null) return;
  // A pass that cannot be read lets nothing through, so it needs no voiding.
  const passes = await passesOf(store, tree).catch(() => []);
  // The first release masked the work tree's path in a pass.
  for (const keptRoot of new Set([root, redact(root)])) {
    const refusal = { refused: redact(refused), at, root: keptRoot, profile, ...command };
    if (passes.some((pass) => voids(refusal, pass))) await appendLog(store, keyOf(tree), refusal);
  }
}
