// Marks the reviews that are under way. One that is killed leaves copies of uncommitted files,
// secret ones too, so the next review clears its folder.
import { join } from "node:path";
import { countersignHome, type Env } from "../../base/env.ts";
import { removeFolder } from "../../platform/scratch.ts";
import { isAlive, type Owner, ownerOf } from "../../platform/owner.ts";
import { pidSpace } from "../../platform/pid_space.ts";
import { fileStore } from "../../store/files.ts";
import { reviewsFolder } from "./review_folder.ts";
import { openReviewShape } from "./shapes.ts";
import { readRecord, recordText } from "./stored.ts";

/** `open_reviews/ID`. */
interface OpenReview {
  owner: Owner;
  /** Where the owner's id is valid. Several machines or containers may share one home. */
  pid_space: string;
}

const MARKS = "open_reviews";

function readMark(env: Env, id: string): Promise<OpenReview | undefined> {
  const home = fileStore(countersignHome(env));
  return readRecord<OpenReview>(home, `${MARKS}/${id}`, openReviewShape).catch(() => undefined);
}

/** Says that this process is running the review `id`. */
export async function markOpen(env: Env, id: string): Promise<void> {
  const mark: OpenReview = { owner: await ownerOf(), pid_space: await pidSpace() };
  await fileStore(countersignHome(env)).replace(`${MARKS}/${id}`, recordText(mark));
}

/** Says that the review `id` has ended, and that its folder is no longer to be cleared. */
export async function markClosed(env: Env, id: string): Promise<void> {
  await fileStore(countersignHome(env)).take(`${MARKS}/${id}`);
}

/** Whether the review `id` may be under way. One of another machine cannot be told, so it counts. */
export async function isUnderWay(env: Env, id: string): Promise<boolean> {
  const mark = await readMark(env, id);
  return mark !== undefined && (mark.pid_space !== await pidSpace() || await isAlive(mark.owner));
}

/** Removes the folders of reviews whose process has died. */
export async function clearKilledReviews(env: Env): Promise<void> {
  const home = fileStore(countersignHome(env));
  for (const id of await home.list(MARKS)) {
    const mark = await readMark(env, id);
    if (mark?.pid_space !== await pidSpace() || await isAlive(mark.owner)) continue;
    // Its owner may have closed it and ended since the mark was read.
    if (await home.take(`${MARKS}/${id}`) === undefined) continue;
    await removeFolder(join(reviewsFolder(env), id));
  }
}
