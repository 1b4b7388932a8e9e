// What the task asks for, as the terminal Roles list it.
import { clip } from "../../base/text/escape.ts";
import { type RoleFinding, wordsOf } from "../observers/findings.ts";
import type { Review } from "../observers/reviews.ts";
import { shortIds } from "../observers/short_ids.ts";
import type { RoleRequirement } from "../records/summary.ts";

type Listing = Pick<Review, "role" | "verdict" | "requirements">;

function listedBy({ role, verdict, requirements = [] }: Listing): RoleRequirement[] {
  if (!verdict) return [];
  const idFor = shortIds();
  return requirements.map((each) =>
    each.status === "done"
      ? { ...each, role }
      : { ...each, role, id: idFor(role, "requirement", wordsOf(each.asked)) }
  );
}

/** The requirements of all the Roles, each once. Where they disagree, it is missing. */
export function requirementsOf(reviews: readonly Listing[]): RoleRequirement[] {
  const byWords = new Map<string, RoleRequirement>();
  for (const requirement of reviews.flatMap(listedBy)) {
    const words = wordsOf(requirement.asked);
    if (byWords.get(words)?.status !== "missing") byWords.set(words, requirement);
  }
  return [...byWords.values()];
}

/** Each requirement that a Role lists as missing, as a finding that can be sent and waived. */
export function missingAsFindings(review: Listing): RoleFinding[] {
  return listedBy(review).filter(({ status }) => status === "missing").map((missing) => ({
    role: missing.role,
    kind: "terminal",
    verdict: "revise",
    severity: "major",
    id: missing.id,
    title: `"${clip(missing.asked, 180)}" is missing`,
    detail: "The task asks for this, and the change does not do it.",
    path: missing.path,
    line: missing.line,
  }));
}
