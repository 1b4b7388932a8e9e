// One version of the project, read file by file.
import type { Buffer } from "node:buffer";
import { decodeText } from "../../base/text/decode.ts";
import { readBlobs } from "../git/blobs.ts";
import { gitMaybe } from "../git/git.ts";
import { filesOf, type TreeFile } from "../git/mixed_tree.ts";
import { GITLINK } from "../git/tracked.ts";
import type { PrivateGit } from "../git/private_git.ts";
import { type Facts, factsOf } from "../languages/facts.ts";
import { loadGrammars } from "../languages/source/parser.ts";

/** A larger file reads as empty, and is listed in `unread`. It is still swapped whole, and run. */
export const MOST_MIB = 4;
const MAX_BYTES = MOST_MIB * 1024 * 1024;

/** Whether the project names a path as one of its tests. */
type IsTest = (path: string) => boolean;

/** The files of one tree. What has been loaded can be read without waiting. */
export class Version {
  readonly tree: string;
  readonly files: ReadonlyMap<string, TreeFile>;
  /** The loaded files that were too large to hold. */
  readonly unread = new Set<string>();
  readonly #privateGit: PrivateGit;
  readonly #isTest: IsTest;
  readonly #bytes = new Map<string, Buffer | undefined>();
  readonly #facts = new Map<string, Facts>();

  private constructor(
    privateGit: PrivateGit,
    tree: string,
    files: Map<string, TreeFile>,
    isTest: IsTest,
  ) {
    this.#isTest = isTest;
    this.#privateGit = privateGit;
    this.tree = tree;
    this.files = files;
  }

  static async open(privateGit: PrivateGit, tree: string, isTest: IsTest): Promise<Version> {
    return new Version(privateGit, tree, await filesOf(privateGit, tree), isTest);
  }

  /** Loads some files in one go. Those that the tree does not hold are passed over. */
  async load(paths: Iterable<string>): Promise<void> {
    const wanted = [...new Set(paths)].filter((path) => {
      const mode = this.files.get(path)?.mode;
      return mode !== undefined && mode !== GITLINK && !this.#bytes.has(path);
    });
    const requests = wanted.map((path) => ({
      name: this.files.get(path)!.id,
      maxBytes: MAX_BYTES,
    }));
    await loadGrammars(wanted);
    await readBlobs(requests, this.#privateGit.own, (bytes, at, size) => {
      this.#bytes.set(wanted[at]!, bytes);
      if (size > MAX_BYTES) this.unread.add(wanted[at]!);
    });
  }

  /** Loads the files that fit `globs` and hold any of the words, and gives their paths. */
  async loadHolding(words: readonly string[], globs: readonly string[]): Promise<string[]> {
    if (words.length === 0) return [];
    const args = ["grep", "-l", "-z", "-w", "-F", "-f", "-", this.tree, "--", ...globs];
    const found = await gitMaybe(args, { ...this.#privateGit.own, input: words.join("\n") }) ?? "";
    const paths = found.split("\0").slice(0, -1).map((name) => name.slice(this.tree.length + 1));
    await this.load(paths);
    return paths;
  }

  /** The bytes of a loaded file. */
  bytes(path: string): Buffer | undefined {
    return this.#bytes.get(path);
  }

  /** The text of a loaded file, with plain line breaks. */
  text(path: string): string | undefined {
    const bytes = this.#bytes.get(path);
    return bytes && decodeText(bytes);
  }

  /** The tests that a loaded file defines, and its code apart from its comments. */
  facts(path: string): Facts | undefined {
    const bytes = this.#bytes.get(path);
    if (bytes && !this.#facts.has(path)) {
      this.#facts.set(path, factsOf(path, bytes, { isTest: this.#isTest(path) }));
    }
    return this.#facts.get(path);
  }
}
