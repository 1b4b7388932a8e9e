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
import { blockShape, raisedShape, waiverShape } from "./shapes.ts";

/** A signal or a finding that blocked a change. */
export interface Raised {
  /** Its short id. */
  id: string;
  /** The signal or the finding, in one line. */
  what: string;
  /** The Role that made the finding. A signal has none. */
  role?: string;
}

/** A person's word that one signal or finding does not block. */
export interface Waiver extends Raised {
  /** Why, in their words. */
  reason: string;
  /** When it was given. */
  at: string;
  /** `terminal` for `overseer waive`, which lasts. `flag` for `--waive`, which is for one review. */
  by: "terminal" | "flag";
}

/** The review or the task's cycle in which something was raised. */
export interface RaisedIn {
  /** What `overseer case add --from` takes. Null when no Role ran, so that nothing was kept. */
  from: string | null;
  attempt: number;
  cycle: number;
}

/** How many blocked reviews back an id is looked for. */
const RAISED_REVIEWS = 200;
/** A review with more than this is mended by a rule, not one waiver at a time. */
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

  /** Every waiver, oldest first. */
  waivers(): Promise<Waiver[]> {
    return readLog(this.#store, "waivers.jsonl", waiverShape);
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

  /** Remembers what blocked a change, so that `overseer waive` can say what an id stands for. */
  async keepRaised(items: readonly Raised[], source: RaisedIn): Promise<void> {
    if (items.length === 0) return;
    await this.#append("raised.jsonl", { ...source, items: items.slice(0, RAISED_ITEMS) });
  }

  /** What an id stands for, and the last review that raised it. One that was kept is preferred. */
  async findRaised(id: string): Promise<Raised & RaisedIn | undefined> {
    type Line = RaisedIn & { items: Raised[] };
    const lines = await readLog<Line>(this.#store, "raised.jsonl", raisedShape, RAISED_REVIEWS);
    const found = lines.flatMap(({ items, from, attempt, cycle }) =>
      items.filter((item) => item.id === id).map((item) => ({ ...item, from, attempt, cycle }))
    );
    return found.findLast(({ from }) => from !== null) ?? found.at(-1);
  }

  #append(key: string, record: object): Promise<void> {
    return appendLog(this.#store, key, maskRecord(record, this.#redact));
  }
}
