// The fact check by rule. It reads no policy, so no patch can loosen it.
import type { Tenant } from "../tenants/tenant.ts";
import type { Text } from "../../locales/authority_words.ts";
import { ageClaims } from "./age.ts";
import { benefitClaims } from "./benefits.ts";
import type { Claim, ClaimStatus } from "./claim.ts";
import { jobClaims } from "./jobs.ts";
import { locationClaims } from "./location.ts";
import { inOwnWords } from "./own_words.ts";
import { paydayClaims } from "./payday.ts";
import { salaryClaims } from "./salary.ts";
import { scheduleClaims } from "./schedule.ts";
import { readingOf } from "./scope.ts";

/** Each finds one kind of claim. */
const FINDERS = [
  salaryClaims,
  locationClaims,
  scheduleClaims,
  benefitClaims,
  ageClaims,
  paydayClaims,
  jobClaims,
];

/** A claim that the facts do not bear out. */
export interface Issue {
  code: string;
  claim: string;
  status: ClaimStatus;
  expected: string;
}

/** What the fact check found in one reply. */
export interface FactReport {
  claims: { type: Claim["kind"]; claim: string; status: ClaimStatus }[];
  blockingIssues: Issue[];
  nonBlockingIssues: Issue[];
}

/**
 * Every statement of fact in `reply`, checked against the shop and job that it is about.
 * Where it names neither, they are those of the candidate's `question`, or else any.
 */
export function claimsIn(reply: string, tenant: Tenant, question = ""): Claim[] {
  const reading = readingOf(reply, tenant, question);
  const found = FINDERS.flatMap((find) => find(reading));
  const doubted = found.filter(({ status }) => status !== "supported");
  const repeated = inOwnWords(doubted.map(({ quote }) => quote), reading);
  const claims = found.map((claim): Claim =>
    claim.status !== "supported" && repeated.has(claim.quote)
      ? { ...claim, status: "supported", onlyNoted: false }
      : claim
  );
  const keyOf = ({ status, kind, quote }: Claim): string => `${status} ${kind} ${quote}`;
  return [...new Map(claims.map((claim) => [keyOf(claim), claim])).values()];
}

/** Claims as the API reports them. */
export function factReport(claims: readonly Claim[], text: Text): FactReport {
  const issueOf = ({ kind, quote, status, expected }: Claim): Issue => ({
    code: `${status}_${kind}`,
    claim: quote,
    status,
    expected: text.sentences(expected(text)) || text.nothingOnRecord,
  });
  const doubted = claims.filter(({ status }) => status !== "supported");
  return {
    claims: claims.map(({ kind, quote, status }) => ({ type: kind, claim: quote, status })),
    blockingIssues: doubted.filter(({ onlyNoted }) => !onlyNoted).map(issueOf),
    nonBlockingIssues: doubted.filter(({ onlyNoted }) => onlyNoted).map(issueOf),
  };
}
