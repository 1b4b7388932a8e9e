// Finds benefits in a reply and holds them against those that the tenant lists.
import { type Opening, openingsOf } from "../tenants/openings.ts";
import { benefitMentions } from "./benefit_names.ts";
import { type Claim, type ClaimStatus, type Mention, onlyRaised } from "./claim.ts";
import { factsShown, type Reading, type Scope, statusIn } from "./scope.ts";

/** Whether it is the candidate's own, as in 离你宿舍很近. */
function isCandidates({ before }: Mention): boolean {
  return /(?:(?<![给帮为])[你您]们?的?|学校的?|自己的?|\byour (?:own )?|\b(?:after|before) )$/.test(
    before,
  );
}

/** 包吃住 needs one job that has both. */
function statusOfOffer(kinds: string[], scope: Scope): ClaimStatus {
  return statusIn(scope, ({ offers }) => {
    const stated = kinds.map((kind) => offers.get(kind));
    if (stated.includes(false)) return [false];
    return stated.includes(undefined) ? [] : [true];
  }, (isOffered) => isOffered);
}

/** What is not listed cannot be promised, but may be denied. */
function statusOfDenial(kinds: string[], scope: Scope): ClaimStatus {
  const hasAll = ({ offers }: Opening): boolean[] => [kinds.every((kind) => offers.get(kind))];
  return statusIn(scope, hasAll, (isOffered) => !isOffered);
}

/** The benefits that a reply offers or denies. */
export function benefitClaims({ text, source, tenant, scopeOf }: Reading): Claim[] {
  const stated = benefitMentions(text, source)
    .filter(({ mention }) => !onlyRaised(mention) && !isCandidates(mention));
  if (stated.length === 0) return [];
  const keepsNone = openingsOf(tenant).every(({ benefits }) => benefits.length === 0);
  return stated.flatMap(({ mention, kinds, offered }): Claim[] => {
    const scope = scopeOf(mention);
    const status = offered ? statusOfOffer(kinds, scope) : statusOfDenial(kinds, scope);
    if (keepsNone && !offered && status === "supported") return [];
    return [{
      kind: "benefit",
      quote: mention.quote,
      status,
      onlyNoted: keepsNone,
      expected: () => factsShown(scope, ({ benefits }) => benefits),
    }];
  });
}
