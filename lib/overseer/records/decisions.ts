// What outlasts a review in one repository: a person's waivers, and the blocks that wait for one.
import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { sha256 } from "../../base/digest.ts";
import { CountersignError } from "../../base/errors.ts";
import type { Redact } from "../../base/redact.ts";
import type { Store } from "../../store/store.ts";
import { within } from "../../store/views.ts";
import { git, type GitOptions } from "../git/git.ts";
import type { RoleFinding } from "../observers/findings.ts";
import { appendLog, readLines, readLog } from "./stored.ts";
import { maskRecord } from "./masking.ts";
import { blockShape, raisedShape, waiverLineShape, waiverShape } from "./shapes.ts";

/** A signal or a finding that blocked a change. */
export interface Raised {
  /** Its short id. */
  id: string;
  /** The signal or the finding, in one line. */
  what: string;
  /** The Role that made the finding. A signal has none. */
  role?: string;
  /** For a test that failed before the change too. Its waiver ends when this test passes. */
  until_passing?: { path: string; test: string };
}

/** A person's word that one signal or finding does not block. */
export interface Waiver extends Raised {
  /** Why, in their words. */
  reason: string;
  /** When it was given. */
  at: string;
  /**
   * `terminal` for `overseer waive` and `chat` for "overseer: accept", which both last.
   * `flag` for `--waive`, which is for one review.
   */
  by: "terminal" | "chat" | "flag";
}

/** The review or the task's cycle in which something was raised. */
export interface RaisedIn {
  /** What `overseer case add --from` takes. Null when no Role ran, so that nothing was kept. */
  from: string | null;
  attempt: number;
  cycle: number;
}

/** A line of `raised.jsonl`. `work_tree` is a digest of its path, which masking cannot alter. */
type RaisedLine = RaisedIn & { items: Raised[]; work_tree?: string };

function itemsOf({ items, from, attempt, cycle }: RaisedLine): (Raised & RaisedIn)[] {
  return items.map((item) => ({ ...item, from, attempt, cycle }));
}

/** How many blocked reviews back an id is looked for. */
const RAISED_REVIEWS = 200;
/** A review with more than this is fixed by a rule, not one waiver at a time. */
const RAISED_ITEMS = 500;

/** The waivers and the standing blocks of one repository. All its work trees share them. */
export class DecisionStore {
  readonly #store: Store;
  readonly #redact: Redact;

  private constructor(store: Store, redact: Redact) {
    this.#store = store;
    this.#redact = redact;
  }

  /** The decisions in `home` for the repository that holds `place.cwd`. */
  static async open(home: Store, place: GitOptions, redact: Redact): Promise<DecisionStore> {
    const gitFolder = resolve(place.cwd, await git(["rev-parse", "--git-common-dir"], place));
    const name = sha256(await realpath(gitFolder)).slice(0, 32);
    return new DecisionStore(within(home, `rulings/${name}`), redact);
  }

  /** The waivers of every repository in `home`. */
  static async allWaivers(home: Store): Promise<Waiver[]> {
    const waivers = [];
    for (const name of await home.list("rulings")) {
      waivers.push(await readLog<Waiver>(home, `rulings/${name}/waivers.jsonl`, waiverShape));
    }
    return waivers.flat();
  }

  /** Every waiver that has not ended, oldest first. */
  async waivers(): Promise<Waiver[]> {
    type Line = Waiver | { id: string; ended_at: string };
    let waivers: Waiver[] = [];
    for (const line of await readLog<Line>(this.#store, "waivers.jsonl", waiverLineShape)) {
      if ("ended_at" in line) waivers = waivers.filter(({ id }) => id !== line.id);
      else waivers.push(line);
    }
    return waivers;
  }

  endWaiver(id: string, at: string): Promise<void> {
    return this.#append("waivers.jsonl", { id, ended_at: at });
  }

  waive(waiver: Waiver): Promise<void> {
    return this.#append("waivers.jsonl", waiver);
  }

  /**
   * The findings with which Roles have blocked a tree, waived or not, each once.
   * Throws `unknown_format` if one cannot be read, because passing it over would lift the block.
   */
  async blocksOn(tree: string): Promise<RoleFinding[]> {
    type Line = { findings: RoleFinding[] };
    const key = `blocks/${tree}.jsonl`;
    const lines = await readLines<Line>(this.#store, key, blockShape);
    if (lines.includes(null)) {
      const message = "a Role blocked these files, and the record of it is damaged or is of a " +
        `later release: edit them, or remove ${key} from the rulings in COUNTERSIGN_HOME`;
      throw new CountersignError("failed", "unknown_format", message, { key });
    }
    const findings = lines.flatMap((line) => line!.findings);
    return [...new Map(findings.map((finding) => [finding.id, finding])).values()];
  }

  async keepBlocks(tree: string, findings: readonly RoleFinding[]): Promise<void> {
    if (findings.length > 0) await this.#append(`blocks/${tree}.jsonl`, { findings });
  }

  /** Remembers what blocked the work tree at `root`, so that `overseer waive` knows the ids. */
  async keepRaised(items: readonly Raised[], source: RaisedIn, root: string): Promise<void> {
    // A verdict with nothing to waive is written only to supersede one that had something.
    if (items.length === 0 && (await this.lastRaised(root)).length === 0) return;
    const line = { ...source, work_tree: sha256(root), items: items.slice(0, RAISED_ITEMS) };
    await this.#append("raised.jsonl", line);
  }

  /** What the last verdict on the work tree at `root` showed that can be waived. */
  async lastRaised(root: string): Promise<(Raised & RaisedIn)[]> {
    const digest = sha256(root);
    const last = (await this.#raised()).findLast(({ work_tree }) => work_tree === digest);
    return last ? itemsOf(last) : [];
  }

  /** What each known id stands for, and the last review that raised it. A kept one is preferred. */
  async raisedById(): Promise<Map<string, Raised & RaisedIn>> {
    const found = new Map<string, Raised & RaisedIn>();
    for (const item of (await this.#raised()).flatMap(itemsOf)) {
      if (item.from || !found.get(item.id)?.from) found.set(item.id, item);
    }
    return found;
  }

  #raised(): Promise<RaisedLine[]> {
    return readLog(this.#store, "raised.jsonl", raisedShape, RAISED_REVIEWS);
  }

  #append(key: string, record: object): Promise<void> {
    return appendLog(this.#store, key, maskRecord(record, this.#redact));
  }
}
