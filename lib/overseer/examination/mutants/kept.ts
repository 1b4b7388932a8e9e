// Results that a later cycle need not run again. The file is only a cache, of digests.
import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { sha256 } from "../../../base/digest.ts";
import { unlessMissing } from "../../../platform/whole_file.ts";
import { languageOf } from "../../languages/list.ts";
import { isSettings } from "../file_kinds.ts";
import type { SortedChange } from "../sort.ts";
import type { Edit } from "./edits.ts";
import type { Target } from "./targets.ts";

/** What became of a mutant. `by` is the test file that noticed it. */
export interface Result {
  outcome: "noticed" | "survived" | "not_run" | "no_result";
  by?: string;
}

/**
 * A noticed mutant is kept while its function and the tests that noticed it stay as they are.
 * Any file can make a test reach a line, so other results are kept only for the very same tree.
 */
export class KeptResults {
  readonly #file: string;
  readonly #entries: Set<string>;
  readonly #change: SortedChange;
  readonly #command: string;
  readonly #testFiles: string[];
  readonly #allTests: string;

  private constructor(file: string, text: string, change: SortedChange, command: string) {
    const { now, isTest } = change;
    this.#file = file;
    this.#entries = new Set(text.split("\n"));
    this.#change = change;
    this.#command = command;
    this.#testFiles = [...now.files.keys()]
      .filter((path) => isTest(path) || isSettings(path) || languageOf(path)?.hasInlineTests);
    this.#allTests = sha256(this.#testFiles.map((path) => now.files.get(path)!.id).join());
  }

  static async open(folder: string, change: SortedChange, command: string): Promise<KeptResults> {
    const file = join(folder, "mutants.cache");
    return new KeptResults(
      file,
      await unlessMissing(readFile(file, "utf8")) ?? "",
      change,
      command,
    );
  }

  find(target: Target, edit: Edit): Result | undefined {
    const mutant = this.#identify(target, edit);
    const possible: Result[] = [
      ...(["not_run", "noticed", "survived", "no_result"] as const).map((outcome) => ({ outcome })),
      ...this.#testFiles.map((by) => ({ outcome: "noticed" as const, by })),
    ];
    return possible.find((result) => this.#entries.has(this.#entryOf(mutant, result)));
  }

  async keep(target: Target, edit: Edit, result: Result): Promise<void> {
    const entry = this.#entryOf(this.#identify(target, edit), result);
    await appendFile(this.#file, `${entry}\n`, { mode: 0o600 });
  }

  #identify({ file, scope }: Target, edit: Edit): string {
    const mutated = [edit.start - scope.start, edit.end - scope.start, edit.text];
    const written = file.source.textOf(scope);
    // A file may hold the same function twice.
    const copy = file.text.slice(0, scope.start).split(written).length;
    return sha256(JSON.stringify([this.#command, file.path, copy, written, mutated]));
  }

  #entryOf(mutant: string, { outcome, by = "" }: Result): string {
    const { files, tree } = this.#change.now;
    const basis = outcome === "noticed" ? files.get(by)?.id ?? this.#allTests : tree;
    return `${mutant} ${outcome} ${basis}`;
  }
}
