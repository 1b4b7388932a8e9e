// Where a review with no Worker keeps its state. The layout is that of a task's folder.
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { datedId } from "../../base/ids.ts";
import { countersignHome, type Env } from "../../base/env.ts";
import { codeOf, CountersignError, messageOf } from "../../base/errors.ts";
import { readRecord, recordText } from "./stored.ts";
import { requireOutside } from "./outside.ts";
import { reviewShape } from "./shapes.ts";
import { fileStore } from "../../store/files.ts";
import { isName } from "../../store/store.ts";

/** `review.json`. */
export interface ReviewRecord {
  /** The folder that the verify command ran in. */
  cwd: string;
  profile: string;
  started_at: string;
}

/** Where reviews by Roles are kept. */
export function reviewsFolder(env: Env): string {
  return resolve(countersignHome(env), "reviews");
}

/** Makes the folder of a review in the work tree `root`, or says why none can be kept. */
export async function createReviewFolder(
  env: Env,
  root: string,
  record: ReviewRecord,
): Promise<string> {
  const parent = reviewsFolder(env);
  const dir = join(parent, datedId(record.started_at));
  try {
    await requireOutside(root, dir);
    await mkdir(dir, { recursive: true, mode: 0o700 });
    await fileStore(dir).replace("review.json", recordText(record));
    return dir;
  } catch (error) {
    const cause = codeOf(error) === "state_in_workspace"
      ? "it is inside the work tree"
      : codeOf(error) ?? messageOf(error);
    const message = `a review with a Profile is recorded in ${parent}, which cannot be used ` +
      `(${cause}): set COUNTERSIGN_HOME to a writable folder outside the work tree`;
    throw new CountersignError("failed", "configuration_error", message, { folder: parent });
  }
}

/** A review that was kept. */
export interface KeptReview {
  dir: string;
  record: ReviewRecord;
}

/** The review with this id, if this release can read it. */
export async function keptReview(env: Env, id: string): Promise<KeptReview | undefined> {
  if (!isName(id)) return undefined;
  const dir = join(reviewsFolder(env), id);
  const reading = readRecord<ReviewRecord>(fileStore(dir), "review.json", reviewShape);
  const record = await reading.catch(() => undefined);
  return record && { dir, record };
}

/** The reviews that this release can read, oldest first. */
export async function keptReviews(env: Env): Promise<KeptReview[]> {
  const reviews = [];
  for (const id of await fileStore(reviewsFolder(env)).list("")) {
    reviews.push(await keptReview(env, id));
  }
  return reviews.filter((review) => review !== undefined);
}
