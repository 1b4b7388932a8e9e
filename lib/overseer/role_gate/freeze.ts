// From the trees of a real review to a scene that holds no secret and no other case.
import { Buffer } from "node:buffer";
import {
  countSecrets,
  LEAST_SECRET,
  type Redact,
  redactJson,
  redactor,
  secretsIn,
} from "../../base/redact.ts";
import { partsByHeader } from "../git/diff_parser.ts";
import { git, gitBytes, type GitOptions } from "../git/git.ts";
import { secretsInFiles } from "../git/secret_values.ts";
import { isSecretPath } from "../git/secrets.ts";
import { gitRecords, openPrivateGit, type PrivateGit, shown } from "../git/private_git.ts";
import { entriesOf } from "../git/tracked.ts";
import { type Change, Workspace, type WorkspaceOptions } from "../git/workspace.ts";
import type { CommandExamination } from "../observers/evidence.ts";
import { fitText, LOG_LIMIT, TASK_LIMIT } from "../observers/prompt.ts";
import type { Base } from "../git/base.ts";
import type { Scene } from "./case_file.ts";
import { maskRaw, type RawText, slimPart } from "./masked_patch.ts";

/** More signals than a record has room to show. */
const SIGNALS_KEPT = 50;

/** A review that took place, or could now. */
export interface Reviewed extends
  Pick<
    Scene,
    "task" | "claim" | "needsReason" | "folder" | "verify" | "examinations" | "hidden"
  > {
  /** Opens the workspace that holds the two trees. */
  place: WorkspaceOptions;
  base: Base;
  tree: string;
  /** How many secrets were masked in the diff that the review had. */
  masked?: number;
}

/** A file that a scene has a patch for. */
export interface KeptFile {
  path: string;
  /** The size of that patch. */
  bytes: number;
}

/** A scene, and what went into it. */
export interface Frozen {
  scene: Scene;
  setup: KeptFile[];
  change: KeptFile[];
  /** Whether the review masked a secret in the change that is not known here. */
  unmasked: boolean;
}

const namesOf = ({ path, oldPath }: Change): string[] => oldPath ? [path, oldPath] : [path];

/** A patch puts a sign before each line, so a secret of several lines is masked line by line. */
async function maskerOf(place: GitOptions): Promise<Redact> {
  const secrets = [...secretsIn(place.env), ...(await secretsInFiles(place)).values];
  const lines = secrets.flatMap((secret) => secret.split("\n")).map((line) => line.trim());
  return redactor([...secrets, ...lines.filter((line) => line.length >= LEAST_SECRET)]);
}

/** Each changed file with its part of the patch, which a secret file lacks. */
async function partsOf(
  workspace: Workspace,
  from: string,
  to: string,
): Promise<[Change, RawText[]][]> {
  const raw = Buffer.from((await workspace.patch(from, to)).bytes).toString("latin1");
  const rest = partsByHeader(raw).values();
  return (await workspace.changes(from, to)).map((
    change,
  ) => [change, change.secret ? [] : rest.next().value!]);
}

/**
 * The changed paths whose contents must stay out: secret files, copies of them in any of the trees,
 * and binary files that hold a secret, since those cannot be masked.
 */
async function secretPaths(
  { own }: PrivateGit,
  trees: readonly string[],
  changes: readonly Change[],
  redact: Redact,
): Promise<Set<string>> {
  const listings = await Promise.all(trees.map((id) => gitRecords(["ls-tree", "-rz", id], own)));
  const files = listings.flatMap((records) => [...entriesOf(records)])
    .map(([path, entry]) => ({ path: shown(path), id: entry.split(" ")[1]! }));
  const secretIds = new Set(files.filter(({ path }) => isSecretPath(path)).map(({ id }) => id));
  secretIds.delete(await git(["hash-object", "--stdin"], own));

  const binary = new Set(changes.filter((change) => change.binary).map(({ path }) => path));
  for (const id of new Set(files.filter(({ path }) => binary.has(path)).map(({ id }) => id))) {
    const raw = (await gitBytes(["cat-file", "blob", id], own)).toString("latin1");
    if (maskRaw(raw, redact) !== raw) secretIds.add(id);
  }
  return new Set([
    ...changes.filter(({ secret }) => secret).flatMap(namesOf),
    ...files.filter(({ id }) => secretIds.has(id)).map(({ path }) => path),
  ]);
}

/** An examination without what a replay does not show, or what is about an omitted path. */
function trimmed(
  examination: CommandExamination,
  omit: (path: string) => boolean,
): CommandExamination {
  const signals = examination.signals.filter(({ path }) => !omit(path)).slice(0, SIGNALS_KEPT);
  return { ...examination, signals, cleared: [] };
}

/**
 * Freezes a review against `commit`: its base's own, or an ancestor. Whatever lies between that and
 * the base becomes the setup. A path for which `omit` answers true is in neither patch.
 */
export async function freezeScene(
  { place, base, tree, task, claim, needsReason, folder, verify, examinations, hidden, masked = 0 }:
    Reviewed,
  commit: string | null,
  omit: (path: string) => boolean,
): Promise<Frozen> {
  const redact = await maskerOf(place);
  const [workspace, privateGit] = [await Workspace.open(place), await openPrivateGit(place)];
  const start = commit
    ? await workspace.treeOf(commit)
    : await git(["hash-object", "-t", "tree", "--stdin"], privateGit.own);
  const wanted = ([change]: [Change, unknown]): boolean => !namesOf(change).some(omit);
  const before = (await partsOf(workspace, start, base.tree)).filter(wanted);
  const reviewed = await partsOf(workspace, base.tree, tree);
  const during = reviewed.filter(wanted);
  const changes = [...before, ...during].map(([change]) => change);
  const secret = await secretPaths(privateGit, [start, base.tree, tree], changes, redact);
  const isSecret = (change: Change): boolean => namesOf(change).some((path) => secret.has(path));

  function keep(parts: [Change, RawText[]][]): [Uint8Array, KeptFile[]] {
    const kept = parts.filter(([change]) => !isSecret(change)).map(([{ path }, raws]) => (
      { path, raw: raws.map((raw) => slimPart(raw, redact)).join("") }
    ));
    const files = kept.map(({ path, raw }) => ({ path, bytes: raw.length }));
    return [Buffer.from(kept.map(({ raw }) => raw).join(""), "latin1"), files];
  }
  const [[setup, setupFiles], [change, changeFiles]] = [keep(before), keep(during)];
  const told = redactJson({
    task: fitText(redact(task), TASK_LIMIT, 0.5),
    claim,
    needsReason: needsReason.filter(({ path }) => !omit(path)),
    verify: verify && {
      command: verify.command,
      exit_code: verify.exit_code,
      timed_out: verify.timed_out,
      log: fitText(redact(verify.log), LOG_LIMIT, 0),
    },
    examinations: examinations.map((examination) => trimmed(examination, omit)),
    withheld: during.map(([change]) => change).filter(isSecret)
      .map(({ path, oldPath, status }) => ({ path, oldPath, status })),
    hidden: hidden.filter(({ path }) => !omit(path)),
  }, redact);
  const scene = { ...told, commit, folder, setup, change };
  const patch = Buffer.from(reviewed.flatMap(([, raws]) => raws).join(""), "latin1").toString();
  const unmasked = countSecrets(patch, redactor(secretsIn(place.env))) < masked;
  return { scene, setup: setupFiles, change: changeFiles, unmasked };
}
