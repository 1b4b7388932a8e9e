// Keeps baselines from one examination to the next.
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../../base/digest.ts";
import { countersignHome, type Env } from "../../base/env.ts";
import { newId } from "../../base/ids.ts";
import type { RunRecord } from "./runs.ts";

const FORMAT = 1;
/** A toolchain can change in ways that no digest here sees, so nothing is trusted for long. */
const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;
const MOST_FILES = 200;
/** Stands where a tree would, for the record that a copy was shown to be sound. */
const PROOF = "proof";

/** What has been shown about scratch copies of a project. */
export interface CopyProof {
  /** The verify command can pass in a copy. */
  works: boolean;
  /** It runs the copy's code, and not the original's. */
  runsOwnCode: boolean;
}

/**
 * The runs of one command, in one folder, with one set of installed dependencies.
 * It only saves time: whatever cannot be read or written is run again.
 */
export class KeptRuns {
  readonly #env: Env;
  readonly #setup: unknown;

  /** `setup` is everything but the tree that a run's result depends on. */
  constructor(env: Env, setup: unknown) {
    this.#env = env;
    this.#setup = setup;
  }

  async run(tree: string): Promise<RunRecord | undefined> {
    return (await this.#read(tree))?.run;
  }

  keepRun(tree: string, run: RunRecord): Promise<void> {
    return this.#write(tree, { run });
  }

  async proof(): Promise<CopyProof> {
    return (await this.#read(PROOF))?.proof ?? { works: false, runsOwnCode: false };
  }

  keepProof(proof: CopyProof): Promise<void> {
    return this.#write(PROOF, { proof });
  }

  #folder(): string {
    return join(countersignHome(this.#env), "baselines");
  }

  #file(name: string): string {
    return join(this.#folder(), `${digestOf(this.#setup, name)}.json`);
  }

  async #read(name: string): Promise<{ run?: RunRecord; proof?: CopyProof } | undefined> {
    try {
      const isFresh = Date.now() - (await stat(this.#file(name))).mtimeMs < LIFETIME_MS;
      const kept = JSON.parse(await readFile(this.#file(name), "utf8"));
      return isFresh && kept.schema_version === FORMAT ? kept : undefined;
    } catch {
      return undefined;
    }
  }

  async #write(name: string, fields: object): Promise<void> {
    try {
      await mkdir(this.#folder(), { recursive: true, mode: 0o700 });
      const draft = join(this.#folder(), newId());
      await writeFile(draft, JSON.stringify({ schema_version: FORMAT, ...fields }), {
        mode: 0o600,
      });
      await rename(draft, this.#file(name));
      await this.#dropOldest();
    } catch {
      // The next examination runs it again.
    }
  }

  async #dropOldest(): Promise<void> {
    const files = (await readdir(this.#folder())).map((name) => join(this.#folder(), name));
    if (files.length <= MOST_FILES) return;
    const dated = await Promise.all(files.map(async (file) => ({ file, ...await stat(file) })));
    dated.sort((a, b) => b.mtimeMs - a.mtimeMs);
    for (const { file } of dated.slice(MOST_FILES / 2)) await rm(file, { force: true });
  }
}
