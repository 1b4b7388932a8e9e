// The fact check. It reads no policy, so no patch can loosen it.
import type { Tenant } from "../tenants/tenant.ts";
import type { Text } from "../text.ts";
import { type Claim, plain, tidy } from "./claim.ts";
import { locationClaims } from "./location.ts";
import { salaryClaims } from "./salary.ts";
import { scheduleClaims } from "./schedule.ts";

/** A claim that blocks. */
export interface Issue {
  code: string;
  claim: string;
  status: Claim["status"];
  expected: string;
}

/** What the fact check found in one reply. */
export interface FactReport {
  claims: { type: Claim["kind"]; claim: string; status: Claim["status"] }[];
  blockingIssues: Issue[];
  nonBlockingIssues: Issue[];
}

/** Every statement of pay, place or time in `reply`, checked against the tenant's facts. */
export function claimsIn(reply: string, tenant: Tenant, _question = ""): Claim[] {
  const [text, source] = [plain(reply), tidy(reply)];
  const claims = [salaryClaims, locationClaims, scheduleClaims].flatMap((find) =>
    find(text, source, tenant)
  );
  return [...new Map(claims.map((c) => [`${c.status} ${c.kind} ${c.quote}`, c])).values()];
}

/** Claims as the API reports them. Whatever the facts do not bear out blocks. */
export function factReport(claims: readonly Claim[], text: Text): FactReport {
  return {
    claims: claims.map(({ kind, quote, status }) => ({ type: kind, claim: quote, status })),
    blockingIssues: claims.filter(({ status }) => status !== "supported").map((claim) => ({
      code: `${claim.status}_${claim.kind}`,
      claim: claim.quote,
      status: claim.status,
      expected: text.sentences(claim.expected(text)) || text.nothingOnRecord,
    })),
    nonBlockingIssues: [],
  };
}
