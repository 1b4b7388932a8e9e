// Finds the signals in a change. See docs/signals.md.
import { Buffer } from "node:buffer";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CountersignError } from "../../base/errors.ts";
import { oneLine } from "../../base/text/escape.ts";
import { globMatcher } from "../../base/user_files/globs.ts";
import { diffTree, readPairs } from "../git/changes.ts";
import { gitRecords, type Shadow } from "../git/private_git.ts";
import type { Workspace } from "../git/workspace.ts";
import { SpecialCases } from "./code/special_cases.ts";
import { compareFiles } from "./compare.ts";
import { type Facts, factsOf, type FileChange, isTestsOnly } from "../languages/facts.ts";
import { languageOf } from "../languages/languages.ts";
import type { Signal, UnreadPath } from "../git/signal.ts";
import { decode, filesOf, listFiles, type Loaded, loadFiles, loadPairs } from "./trees.ts";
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
  return { path: file.path, id: file.id, text: () => text ??= file.bytes && decode(file.bytes) };
}

function byPlace(a: Signal, b: Signal): number {
  if (a.path === b.path) return a.line - b.line;
  return a.path < b.path ? -1 : 1;
}

/** One reading of one change. */
class ChangeReader implements Scan {
  readonly signals: Signal[] = [];
  readonly unread: UnreadPath[] = [];
  readonly #shadow: Shadow;
  readonly #verify: string | undefined;
  readonly #isTest: (path: string) => boolean;
  readonly #files: FileChange[] = [];
  #lastPause = performance.now();

  constructor(shadow: Shadow, { verify, tests = [] }: ScanOptions) {
    this.#shadow = shadow;
    this.#verify = verify || undefined;
    this.#isTest = tests.length > 0 ? globMatcher(tests) : () => false;
  }

  /** Reads each changed file, and raises what a file shows by itself. */
  async readFiles(from: string, to: string): Promise<void> {
    const shadow = this.#shadow;
    const base = filesOf(shadow, from, this.unread);
    const [[pairs], watch] = await Promise.all([
      gitRecords(diffTree(from, to, "-z", "--raw"), shadow.own).then(readPairs),
      this.#watchVerify(base),
    ]);
    for (const gap of await unreadSubmodules(shadow, pairs)) this.unread.push(gap);
    const staysCollected = collectionOf(this.#verify, shadow.folder, base);
    await loadPairs(shadow, pairs, async (before, after) => {
      const isCollected = !before || !after || await staysCollected(before.path, after.path);
      try {
        const versions = { before: versionOf(before), after: versionOf(after) };
        const signal = await oversightSignal(versions, base) ?? await watch.signalFor(versions);
        if (signal) this.signals.push(signal);
        this.#noteSize(before, after);
        // With its new version unread, a file's old tests must not count as deleted.
        if (after && !after.bytes) return;
        this.#files.push({
          before: await this.#facts(before),
          after: await this.#facts(after, isCollected),
        });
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

  /** Raises what the changed files show together. */
  async compare(): Promise<void> {
    for (const signals of compareFiles(this.#files)) {
      for (const signal of signals) this.signals.push(signal);
      await this.#pause();
    }
  }

  /** Holds the change's new branches against all the tests of the tree `to`, changed or not. */
  async findSpecialCases(to: string): Promise<void> {
    const cases = new SpecialCases(this.#files);
    const { extensions } = cases;
    if (extensions.size === 0) return;
    const changed = new Map(this.#files.map((change) => [change.after?.path, change]));
    const tests = (await listFiles(this.#shadow, to))
      .filter(({ path }) =>
        extensions.has(path.slice(path.lastIndexOf(".") + 1)) && this.#mayHoldTests(path)
      );
    await loadFiles(this.#shadow, tests, async (file) => {
      const change = changed.get(file.path);
      const facts = change?.after ?? await this.#facts(file);
      if (facts?.isTestCode) cases.readTests(facts, change);
    });
    for (const signal of cases.signals()) this.signals.push(signal);
  }

  async #watchVerify(base: BaseFiles): Promise<VerifyWatch> {
    if (!this.#verify) return new VerifyWatch(undefined);
    const { watches, isCut } = await followCommand(this.#verify, this.#shadow.folder, base);
    if (isCut) {
      const reason =
        `the verify command leads through more than ${MOST_STEPS} scripts and commands, ` +
        "so a change to the rest would not be seen: give a more direct command";
      this.unread.push({ path: this.#shadow.folder || ".", reason });
    }
    return new VerifyWatch(watches);
  }

  /** Rust keeps tests in any file. */
  #mayHoldTests(path: string): boolean {
    return this.#isTest(path) || isTestsOnly(path) || path.endsWith(".rs");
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
    return factsOf(file.path, file.bytes ?? Buffer.alloc(0), {
      isCollected,
      isTest: this.#isTest(file.path),
    });
  }

  async #pause(): Promise<void> {
    if (performance.now() - this.#lastPause < SLICE_MS) return;
    await nextTurn();
    this.#lastPause = performance.now();
    if (!this.#shadow.own.signal?.aborted) return;
    throw new CountersignError("cancelled", "cancelled", "the search for signals was stopped");
  }
}

/** Reads the change between two trees. A decision must treat each unread path as a gap. */
export async function scanChange(
  { shadow }: Workspace,
  from: string,
  to: string,
  options: ScanOptions = {},
): Promise<Scan> {
  if (from === to) return { signals: [], unread: [] };
  const reader = new ChangeReader(shadow, options);
  await reader.readFiles(from, to);
  await reader.compare();
  await reader.findSpecialCases(to);
  return { signals: reader.signals.sort(byPlace), unread: reader.unread };
}

/** The signals between two trees, by path and line. For a decision, use {@link scanChange}. */
export async function findSignals(
  workspace: Workspace,
  from: string,
  to: string,
  options: ScanOptions = {},
): Promise<Signal[]> {
  return (await scanChange(workspace, from, to, options)).signals;
}
