// Which earlier states of the files hold tests that are protected like committed ones.
import type { OpenTurn, SessionRecord } from "./record.ts";

/** Each costs a run if its tests differ. The oldest stay, so that waiting wears nothing out. */
const TREES_HELD = 3;

/** The trees for a turn that begins, oldest first: those that are held, and its own start. */
export function earlierTrees(
  record: SessionRecord,
  startTree: string | null,
  byPerson: boolean,
): string[] {
  if (byPerson) record.prompt_tree = startTree;
  const trees = [...record.held_trees, record.prompt_tree, startTree];
  return [...new Set(trees.filter((tree) => tree !== null))];
}

/**
 * After a turn whose work was not accepted, the tests that it began with stay protected.
 * Else one more prompt would make a test that the agent had edited to pass the new standard.
 */
export function holdTrees(record: SessionRecord, turn: OpenTurn): void {
  record.held_trees = (turn.earlier_trees ?? []).slice(0, TREES_HELD);
}

/** After work was accepted, its tests are the standard. */
export function releaseTrees(record: SessionRecord): void {
  record.held_trees = [];
  record.prompt_tree = null;
}
