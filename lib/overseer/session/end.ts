// The ways in which a turn ends. Each closes the turn and saves the Session's record.
import type { Summary } from "../records/summary.ts";
import type { Beginning } from "./begin.ts";
import type { CutShort, Ended } from "./calls.ts";
import { PAUSED } from "./lines.ts";
import { saveSession } from "./record.ts";
import { noteCutShort, noteEnding, notePause } from "./standing.ts";
import type { SessionTurn } from "./turn.ts";

type Place = Pick<Beginning, "folder" | "record">;

/** `tree` is the files as they are at the end. */
async function close(
  { folder, record }: Place,
  turn: SessionTurn,
  tree: string | null,
): Promise<void> {
  record.turn = null;
  record.last_tree = tree;
  record.last_head = await turn.work.workspace.head().catch(() => undefined) ?? null;
  if (turn.record.wrote) record.last_write_at = new Date().toISOString();
  await saveSession(folder, record);
}

async function closeAttempt(
  place: Place,
  turn: SessionTurn,
  summary: Summary,
  tree: string | null,
): Promise<Ended> {
  // The attempt holds them now.
  place.record.prompts = [];
  await close(place, turn, tree);
  return { ...summary, task_id: turn.work.task.id };
}

/** Ends a turn that has nothing to review. */
export async function endUnchanged(
  place: Place,
  turn: SessionTurn,
  tree: string | null,
): Promise<void> {
  await turn.end("cancelled", "no file was changed, so nothing was reviewed");
  // A question leaves no task behind, and the base is taken again at the next prompt.
  if (place.record.standing === null) {
    place.record.task_id = null;
    await turn.work.discard(place.folder);
  }
  await close(place, turn, tree);
}

/** Ends a turn whose review is over. */
export function endReviewed(
  place: Place,
  turn: SessionTurn,
  summary: Summary,
  tree: string | null,
): Promise<Ended> {
  noteEnding(place.record, turn.record, summary);
  return closeAttempt(place, turn, summary, summary.tree ?? tree);
}

/** Ends a turn that the agent paused. Its review stays owed. */
export async function endPaused(
  place: Place,
  turn: SessionTurn,
  tree: string | null,
): Promise<Ended> {
  const summary = await turn.endUnreviewed("cancelled", PAUSED);
  notePause(place.record, turn.record, summary);
  return closeAttempt(place, turn, summary, tree);
}

/** Ends a turn for which no stop will come. Gives undefined if it had nothing to review. */
export async function endCutShort(
  place: Place,
  turn: SessionTurn,
  { status, reason }: CutShort,
): Promise<Ended | undefined> {
  const tree = await turn.tree();
  if (!turn.record.review_owed && !await turn.differs(tree)) {
    await endUnchanged(place, turn, tree);
    return undefined;
  }
  const summary = await turn.endUnreviewed(status, reason);
  noteCutShort(place.record, turn.record, summary);
  return closeAttempt(place, turn, summary, tree);
}
