// A person lets one signal or finding through.
import { countersignHome } from "../../base/env.ts";
import { CountersignError } from "../../base/errors.ts";
import { redactor, secretsIn } from "../../base/redact.ts";
import { fileStore } from "../../store/files.ts";
import type { GitOptions } from "../git/git.ts";
import { DecisionStore, type Raised, type RaisedIn, type Waiver } from "../records/decisions.ts";

/** Something that blocked a change, ready to be waived. */
export interface Waivable {
  raised: Raised & RaisedIn;
  /** The waiver that it has already, if any. */
  earlier: Waiver | undefined;
  waive(reason: string): Promise<Waiver>;
}

/** Finds what an id stands for in the repository at `place.cwd`. Throws `unknown_id`. */
export async function findWaivable(id: string, place: GitOptions): Promise<Waivable> {
  const home = fileStore(countersignHome(place.env));
  const decisions = await DecisionStore.open(home, place, redactor(secretsIn(place.env)));
  const raised = await decisions.findRaised(id);
  if (!raised) {
    const message = `no recent review of this repository was blocked by ${id}: run "overseer ` +
      'review" here, and copy the id from what it says blocks';
    throw new CountersignError("invalid", "unknown_id", message, { id });
  }
  return {
    raised,
    earlier: (await decisions.waivers()).findLast((waiver) => waiver.id === id),
    async waive(reason) {
      const { what, role } = raised;
      const at = new Date().toISOString();
      const waiver: Waiver = { id, what, role, reason, at, by: "terminal" };
      await decisions.waive(waiver);
      return waiver;
    },
  };
}
