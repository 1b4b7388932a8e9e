// A person lets signals and findings through.
import { countersignHome } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { fileStore } from "../../store/files.ts";
import { type GitOptions, gitRoot } from "../git/git.ts";
import { DecisionStore, type Raised, type RaisedIn, type Waiver } from "../records/decisions.ts";

/** Something that blocked a change, ready to be waived. */
export interface Waivable {
  raised: Raised & RaisedIn;
  /** The waiver that it has already, if any. */
  earlier: Waiver | undefined;
  waive(reason: string, by: "terminal" | "chat"): Promise<Waiver>;
}

async function raisedAs(
  ids: readonly string[],
  decisions: DecisionStore,
): Promise<(Raised & RaisedIn)[]> {
  const known = await decisions.raisedById();
  return [...new Set(ids)].map((id) => {
    const raised = known.get(id);
    if (raised) return raised;
    const message = `no recent review of this repository was blocked by ${id}: run "overseer ` +
      'review" here, and copy the id from what it says blocks';
    throw new CountersignError("invalid", "unknown_id", message, { id });
  });
}

/**
 * Finds what ids stand for in the repository at `place.cwd`. Throws `unknown_id`.
 * `"all"` stands for those of the last verdict on that work tree, which may have none.
 */
export async function findWaivable(
  ids: readonly string[] | "all",
  place: GitOptions,
): Promise<Waivable[]> {
  const home = fileStore(countersignHome(place.env));
  const decisions = await DecisionStore.open(home, place, redactor(secretsIn(place.env)));
  const found = ids === "all"
    ? await decisions.lastRaised(await gitRoot(place))
    : await raisedAs(ids, decisions);
  const waivers = await decisions.waivers();
  return found.map((raised) => ({
    raised,
    earlier: waivers.findLast(({ id }) => id === raised.id),
    async waive(reason, by) {
      const { id, what, role, until_passing } = raised;
      const waiver = { id, what, role, until_passing, reason, at: new Date().toISOString(), by };
      await decisions.waive(waiver);
      return waiver;
    },
  }));
}
