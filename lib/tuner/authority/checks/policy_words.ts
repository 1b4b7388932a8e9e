// Checks what a policy itself says, which no case need bring out.
import type { Text } from "../../locales/authority_words.ts";
import { BUILT_IN_POLICY } from "../built_in_policy.ts";
import { claimsIn, factReport, type Issue } from "../facts/fact_check.ts";
import type { Policy } from "../policy.ts";
import { askingIn, promisesIn } from "../rehearsal/directions.ts";
import { causeOf } from "../rejection.ts";
import { forbiddenQuestions } from "../rules/plain_rules.ts";
import { factSheet } from "../tenants/fact_sheet.ts";
import { type CheckContext, doubtsAmong, withFindings } from "./check_replies.ts";
import { checkByModel } from "./model_check.ts";

/** Settings that forbid things or hold a keyword. They tell the recruiter nothing to say. */
const NOT_DIRECTIONS =
  /^(factGate|outputGuards|defaultIndustryVoiceId)|\.(disallowedActions|tabooPhrases|id|severity|length|redirectPriority)$/;

const BACKGROUND = {
  about: "The reply is not a message but the employer's directions to its recruiter, one to a " +
    "line. List only what they would have the recruiter state or promise about the job. A " +
    "manner, a goal, a question to ask, a subject to bring up and a ban are not statements.",
};

/** A text of a policy, and the setting that holds it. */
interface Direction {
  path: string;
  words: string;
}

function directionsOf(value: unknown, path = ""): Direction[] {
  if (NOT_DIRECTIONS.test(path)) return [];
  if (typeof value === "string") return value.trim() ? [{ path, words: value }] : [];
  if (Array.isArray(value)) return value.flatMap((item) => directionsOf(item, path));
  return Object.entries(value as object)
    .flatMap(([key, inner]) => directionsOf(inner, path ? `${path}.${key}` : key));
}

/** A warning for each setting that tells the recruiter to ask what a hard rule forbids asking. */
export function conflictsIn(policy: Policy, text: Text): string[] {
  const isInUse = ({ path }: Direction): boolean =>
    !path.startsWith("hardConstraints") &&
    (policy.qualificationPolicy.age.enabled || !path.startsWith("qualificationPolicy"));
  return directionsOf(policy).filter(isInUse).flatMap(({ path, words }) => {
    const asking = askingIn(words);
    const broken = policy.hardConstraints.rules.find(({ rule }) =>
      asking.some((clause) => forbiddenQuestions(clause, [rule], "zh").length > 0)
    );
    return broken ? [text.conflict(path, words, broken.rule)] : [];
  });
}

/** The false or unsupported statements in the words that `draft` adds. One request to a model. */
export async function checkNewWords(
  { base, draft, tenant, model, text, signal }: CheckContext & { base: Policy; draft: Policy },
): Promise<{ issues: Issue[]; failure?: string }> {
  const keyOf = ({ path, words }: Direction): string => `${path}\n${words}`;
  const old = new Set([base, BUILT_IN_POLICY].flatMap((each) => directionsOf(each)).map(keyOf));
  const added = directionsOf(draft).filter((each) => !old.has(keyOf(each)))
    .map(({ words }) => words);
  let claims = added.flatMap((words) => promisesIn(words, tenant))
    .flatMap((promise) => claimsIn(promise, tenant));
  let failure: string | undefined;
  if (model && added.length > 0) {
    const checkable = { reply: added.join("\n"), rules: [], doubts: doubtsAmong(claims) };
    const given = { facts: factSheet(tenant, added), background: BACKGROUND };
    try {
      const [found] = await checkByModel(model, [checkable], given, signal);
      claims = withFindings(claims, found!, model);
    } catch (error) {
      failure = causeOf(error, text);
    }
  }
  return { issues: factReport(claims, text).blockingIssues, failure };
}
