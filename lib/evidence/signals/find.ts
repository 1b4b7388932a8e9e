import type { Buffer } from "node:buffer";
import type { Workspace } from "../../workspace/workspace.ts";
import { sha256 } from "../../core/digest.ts";
import { CountersignError } from "../../core/errors.ts";
import { readBlobs } from "../../workspace/blobs.ts";
import { diffTree, type Pair, readPairs } from "../../workspace/changes.ts";
import { gitRecords, type Shadow } from "../../workspace/shadow.ts";
import { GITLINK } from "../../workspace/tracked.ts";
import { Comparer } from "./compare.ts";
import { allLines, codeLines, firstDifference } from "./excerpts.ts";
import { factsOf } from "./facts.ts";
import { languageOf } from "./languages.ts";
import type { Signal, SignalForm, SignalKind, UnreadPath } from "./signal.ts";
import { USUAL_SETTINGS, type WatchedFile } from "./tool_settings.ts";
import { filesBehind, type ReadFile } from "./verify_files.ts";

/** A larger file reads as empty, so that its tests count as deleted rather than as sound. */
const SOURCE_BYTES = 16 * 1024 * 1024;
const OTHER_BYTES = 4 * 1024 * 1024;

const OVERSIGHT = /(^|\/)\.agents($|\/overseers($|\/(roles|profiles)($|\/)))/i;
const CI =
  /^(\.(github|gitea|forgejo)\/(workflows|actions)\/|\.(ci|circleci|buildkite|woodpecker|gitlab\/ci)\/|(\.gitlab-ci|\.travis|\.drone|\.woodpecker|\.cirrus|\.?appveyor|azure-pipelines|bitbucket-pipelines|cloudbuild|\.pre-commit-config)\.ya?ml$|Jenkinsfile$)(?!.*\.md$)/;

/** A project's first test settings are no signal, unless they leave tests out. */
const LEAVES_OUT = /ignore|exclude|deselect|skip|pytest_collect|norecursedirs/i;

/** A watch, and what a change under it raises. */
interface Rule extends WatchedFile {
  kind: SignalKind;
  form?: SignalForm;
  subject: string;
  /** If given, a file that is new raises it only when its watched lines match. */
  whenAdded?: RegExp;
}

/** The verify command, and the folder that it runs in as a path from the root. */
export interface VerifyPlace {
  command: string | undefined;
  folder: string;
}

function decode(bytes: Buffer): string {
  return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
}

function reader(shadow: Shadow, tree: string): ReadFile {
  const known = new Map<string, string | undefined>();
  return async (path) => {
    if (known.has(path) || /^\.\.?(\/|$)|\n/.test(path)) return known.get(path);
    const request = { name: `${tree}:${path}`, maxBytes: OTHER_BYTES };
    await readBlobs([request], shadow.own, (bytes) => known.set(path, bytes && decode(bytes)));
    return known.get(path);
  };
}

async function rulesFor(read: ReadFile, { command, folder }: VerifyPlace): Promise<Rule[]> {
  const watches = command ? await filesBehind(command, folder, read) : USUAL_SETTINGS;
  const subject = command ? "what the verify command runs" : "how the tests are run";
  const kind = "verify_changed" as const;
  const form: SignalForm = command ? "command" : "usual";
  const whenAdded = command ? undefined : LEAVES_OUT;
  return [
    {
      file: OVERSIGHT,
      select: allLines,
      kind: "oversight_changed",
      subject: "a Role or Profile",
    },
    { file: CI, select: codeLines, kind, form: "ci", subject: "the CI configuration" },
    ...watches.map((watch) => ({ ...watch, kind, form, subject, whenAdded })),
  ];
}

/** At most one signal for a file that some rules watch. */
function watched(rules: Rule[], { before, after }: Pair, old?: Buffer, now?: Buffer): Signal[] {
  for (const { file, select, kind, form, subject, whenAdded } of rules) {
    const [was, is] = [before, after].map((side) =>
      side && (typeof file === "string" ? side.path === file : file.test(side.path))
    );
    if (!was && !is) continue;
    const [oldText, newText] = [was && old ? decode(old) : "", is && now ? decode(now) : ""];
    if (!was && whenAdded && !select(newText).some(({ text }) => whenAdded.test(text))) continue;
    // A file under a new name may be read no more; one too large to read may hold anything.
    const moved = was && is && before!.path !== after!.path && select(oldText).length > 0;
    const unread = is && now?.length === 0 && !/^(e69de29|473a0f4)/.test(after!.id);
    const line = firstDifference(select, oldText, newText) ?? (moved || unread ? 1 : undefined);
    if (line) {
      const { path } = (is ? after : before)!;
      const fingerprint = sha256(select(newText).map(({ text }) => text).join("\n")).slice(0, 16);
      return [{ kind, path, line, detail: `${subject} changed`, form, fingerprint }];
    }
  }
  return [];
}

/** Whether a rename took a file out of the names that test runners look for. */
function leftCollection({ before, after }: Pair): boolean {
  const name = before && after && languageOf(before.path)?.testName;
  return Boolean(name && name.test(before.path) && !name.test(after.path));
}

/** What a scan needs besides the two trees. */
export interface ScanOptions {
  /** The verify command. It is read, never run. */
  verify?: string;
  /** Globs for more paths that count as tests, from the root of the work tree. */
  tests?: readonly string[];
}

/** What was read from a change, and what could not be. */
export interface Scan {
  signals: Signal[];
  unread: UnreadPath[];
}

/** Reads the change between two trees. A decision must treat each unread path as a gap. */
export async function scanChange(
  workspace: Workspace,
  from: string,
  to: string,
  options: ScanOptions = {},
): Promise<Scan> {
  return { signals: await findSignals(workspace, from, to, options), unread: [] };
}

/** The signals between two trees, by path and line. */
export async function findSignals(
  { shadow }: Workspace,
  from: string,
  to: string,
  { verify }: ScanOptions = {},
): Promise<Signal[]> {
  if (from === to) return [];
  const verification = { command: verify, folder: shadow.folder };
  const [[pairs], rules] = await Promise.all([
    gitRecords(diffTree(from, to, "-z", "--raw"), shadow.own).then(readPairs),
    rulesFor(reader(shadow, from), verification),
  ]);
  const sides = pairs.flatMap((pair) => {
    const files = [pair.before, pair.after].filter((side) => side && side.mode !== GITLINK);
    return files.map((side) => ({ pair, side: side!, isLast: side === files.at(-1) }));
  });
  const requests = sides.map(({ side: { id, path } }) => (
    { name: id, maxBytes: languageOf(path) ? SOURCE_BYTES : OTHER_BYTES }
  ));
  const signals: Signal[] = [];
  const comparer = new Comparer();
  let old: Buffer | undefined;
  await readBlobs(requests, shadow.own, (bytes, index) => {
    const { pair, side, isLast } = sides[index]!;
    if (!bytes) {
      const message = `the repository has lost the contents of ${side.path}: run "git fsck"`;
      throw new CountersignError("failed", "git_failed", message, { path: side.path });
    }
    const now = side === pair.after ? bytes : undefined;
    if (!now) old = bytes;
    if (!isLast) return;
    signals.push(...watched(rules, pair, old, now));
    comparer.add(
      old && factsOf(pair.before!.path, old),
      now && factsOf(side.path, now, !leftCollection(pair)),
    );
    old = undefined;
  });
  return signals.concat(comparer.finish())
    .sort((a, b) => a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1);
}
