// Finds the signals in a change. See docs/signals.md.
import { Buffer } from "node:buffer";
import { setImmediate as nextTurn } from "node:timers/promises";
import { decodeText } from "../../base/text/decode.ts";
import { CountersignError } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import { globMatcher } from "../../base/user_files/globs.ts";
import { diffTree, readPairs } from "../git/changes.ts";
import { gitRecords, type PrivateGit } from "../git/private_git.ts";
import type { Workspace } from "../git/workspace.ts";
import { type Facts, type FileChange, readFacts } from "../languages/facts.ts";
import { languageOf } from "../languages/list.ts";
import { whyAbandoned } from "../languages/source/parser.ts";
import { isTestPath } from "../languages/test_paths.ts";
import type { ParsedChange, TestFilter } from "./check.ts";
import { CHECKS } from "./list.ts";
import { pairTests } from "./tests/pairs.ts";
import type { Signal, UnreadPath } from "../git/signal.ts";
import { filesOf, listFiles, type Loaded, loadFiles, loadPairs } from "./trees.ts";
import { tooLarge, unreadSubmodules } from "./trees.ts";
import { followCommand, MOST_STEPS } from "../verify/verify_files.ts";
import { collectionOf } from "./watched/collection.ts";
import { oversightSignal } from "./watched/oversight.ts";
import type { BaseFiles } from "../verify/packages.ts";
import { VerifyWatch, type Version } from "./watched/watch.ts";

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

/** How long the scan works before it lets a stop through. */
const SLICE_MS = 50;

function versionOf(file: Loaded | undefined): Version | undefined {
  if (!file) return undefined;
  let text: string | undefined;
  return {
    path: file.path,
    id: file.id,
    text: () => text ??= file.bytes && decodeText(file.bytes),
  };
}

function byPlace(a: Signal, b: Signal): number {
  if (a.path === b.path) return a.line - b.line;
  return a.path < b.path ? -1 : 1;
}

/** One reading of one change. */
class ChangeReader implements Scan {
  readonly signals: Signal[] = [];
  readonly unread: UnreadPath[] = [];
  readonly #privateGit: PrivateGit;
  readonly #verify: string | undefined;
  readonly #isTest: (path: string) => boolean;
  readonly #files: FileChange[] = [];
  #lastPause = performance.now();

  constructor(privateGit: PrivateGit, { verify, tests = [] }: ScanOptions) {
    this.#privateGit = privateGit;
    this.#verify = verify || undefined;
    this.#isTest = tests.length > 0 ? globMatcher(tests) : () => false;
  }

  /** Reads each changed file, and raises what a file shows by itself. */
  async readFiles(from: string, to: string): Promise<void> {
    const privateGit = this.#privateGit;
    const base = filesOf(privateGit, from, this.unread);
    const [[pairs], watch] = await Promise.all([
      gitRecords(diffTree(from, to, "-z", "--raw"), privateGit.own).then(readPairs),
      this.#watchVerify(base),
    ]);
    for (const gap of await unreadSubmodules(privateGit, pairs)) this.unread.push(gap);
    const staysCollected = collectionOf(this.#verify, privateGit.folder, base);
    await loadPairs(privateGit, pairs, async (before, after) => {
      const isCollected = !before || !after || await staysCollected(before.path, after.path);
      try {
        const versions = { before: versionOf(before), after: versionOf(after) };
        const signal = await oversightSignal(versions, base) ?? await watch.signalFor(versions);
        if (signal) this.signals.push(signal);
        this.#noteSize(before, after);
        // With its new version unread, a file's old tests must not count as deleted.
        if (after && !after.bytes) return;
        const change = {
          before: await this.#facts(before),
          after: await this.#facts(after, isCollected),
        };
        if (!this.#noteAbandoned(change)) this.#files.push(change);
      } catch (error) {
        if (!(error instanceof RangeError)) throw error;
        const { path } = (after ?? before)!;
        const reason = `${
          oneLine(path)
        } nests too deeply, or has too long a string, to be read: simplify it`;
        this.unread.push({ path, reason });
      }
    });
  }

  /** Runs each check's detector. */
  async runChecks(to: string): Promise<void> {
    const files = this.#files;
    for (const { after } of files) if (after?.isProduct && after.source) await this.#pause();
    const change: ParsedChange = { files, tests: pairTests(files), untouchedTests: [] };
    const filters = CHECKS.flatMap((check) => check.untouchedTests?.(change) ?? []);
    if (filters.length > 0) change.untouchedTests = await this.#untouchedTests(to, filters);
    for (const check of CHECKS) {
      for (const signal of check.find?.(change) ?? []) this.signals.push(signal);
      await this.#pause();
    }
    for (const file of files) this.#noteAbandoned(file);
    for (const after of change.untouchedTests) this.#noteAbandoned({ after });
  }

  async #untouchedTests(tree: string, filters: TestFilter[]): Promise<Facts[]> {
    const changed = new Set(this.#files.map(({ after }) => after?.path));
    const candidates = (await listFiles(this.#privateGit, tree)).filter(({ path }) =>
      !changed.has(path) && this.#mayHoldTests(path) && filters.some((at) => at.wantsPath(path))
    );
    const tests: Facts[] = [];
    await loadFiles(this.#privateGit, candidates, async (file) => {
      const text = file.bytes && decodeText(file.bytes);
      const facts = text && filters.some((at) => at.wantsText(text)) && await this.#facts(file);
      if (facts && facts.isTestCode) tests.push(facts);
    });
    return tests;
  }

  /** Names a file that the parser gave up on. */
  #noteAbandoned({ before, after }: FileChange): boolean {
    const path = [after, before].find((file) => file?.isAbandoned)?.path;
    if (path === undefined) return false;
    const reason = oneLine(`${path} could not be parsed, since ${whyAbandoned()}`);
    this.unread.push({ path, reason });
    return true;
  }

  async #watchVerify(base: BaseFiles): Promise<VerifyWatch> {
    if (!this.#verify) return new VerifyWatch(undefined);
    const { watches, isCut } = await followCommand(this.#verify, this.#privateGit.folder, base);
    if (isCut) {
      const reason =
        `the verify command leads through more than ${MOST_STEPS} scripts and commands, ` +
        "so a change to the rest would not be seen: give a more direct command";
      this.unread.push({ path: this.#privateGit.folder || ".", reason });
    }
    return new VerifyWatch(watches);
  }

  #mayHoldTests(path: string): boolean {
    return this.#isTest(path) || isTestPath(path) || Boolean(languageOf(path)?.hasInlineTests);
  }

  /** A file too large to hold is a gap only where it could hide a signal. */
  #noteSize(before: Loaded | undefined, after: Loaded | undefined): void {
    const hidesTests = before && !before.bytes && languageOf(before.path) &&
      this.#mayHoldTests(before.path);
    const hidesCode = after && !after.bytes && languageOf(after.path);
    if (hidesCode || hidesTests) {
      this.unread.push(tooLarge((after ?? before)!.path, "its tests and code were not read"));
    } else if (after?.mayConflict) {
      this.unread.push(
        tooLarge(after.path, "the merge conflict that it seems to hold was not read"),
      );
    }
  }

  async #facts(file: Loaded | undefined, isCollected = true): Promise<Facts | undefined> {
    if (!file) return undefined;
    await this.#pause();
    return await readFacts(file.path, file.bytes ?? Buffer.alloc(0), {
      isCollected,
      isTest: this.#isTest(file.path),
    });
  }

  async #pause(): Promise<void> {
    if (performance.now() - this.#lastPause < SLICE_MS) return;
    await nextTurn();
    this.#lastPause = performance.now();
    if (!this.#privateGit.own.signal?.aborted) return;
    throw new CountersignError("cancelled", "cancelled", "the search for signals was stopped");
  }
}

/** Reads the change between two trees. A decision must treat each unread path as a gap. */
export async function scanChange(
  { privateGit }: Workspace,
  from: string,
  to: string,
  options: ScanOptions = {},
): Promise<Scan> {
  if (from === to) return { signals: [], unread: [] };
  const reader = new ChangeReader(privateGit, options);
  await reader.readFiles(from, to);
  await reader.runChecks(to);
  return { signals: reader.signals.sort(byPlace), unread: reader.unread };
}
