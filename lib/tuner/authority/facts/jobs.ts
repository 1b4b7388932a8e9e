// Finds the jobs that a reply says are open, and holds them against those of the shop that it names.
import { openingsOf } from "../tenants/openings.ts";
import { anyOf, type Claim, type Mention, mentions, onlyRaised } from "./claim.ts";
import { COMMON_JOBS, masked, namesOf } from "./names.ts";
import { factsShown, type Reading } from "./scope.ts";
import { nearest } from "./subjects.ts";

const ANY_COMMON_JOB = anyOf(
  COMMON_JOBS.flatMap((job) => /[a-z]$/.test(job) ? [job, `${job}s`] : job),
);
/** Words shaped like a title, straight after "hiring". Some such words are kinds of people. */
const ANY_TITLE =
  /(?<=[招缺](?!聘))(?:(?![的了人□])\p{sc=Han}){1,4}?(?:[师员]|医生|经理|主管|顾问|助理|教练)(?![工傅])(?<![人学成]员)/gu;
const HIRING =
  /(?:招聘?|招收|缺|需要)(?:[一两几\d]+[个名位]|[兼全]职)* ?$|\b(?:hiring|looking for|needs?)(?: an?| for)? $/;
const NOT_HIRING = /(?:不|没有?在?|暂停)(?:招|缺|需要)|招满|\b(?:not|no longer)\b|n['’]t/;

function isOnOffer(mention: Mention): boolean {
  const { before, after } = mention;
  if (NOT_HIRING.test(before + after) || onlyRaised(mention)) return false;
  return HIRING.test(before) ||
    /^(?:岗位?)?的?(?:[时日月]薪|工资|也在?招|一个?小时|一个月)/.test(after);
}

/** The jobs that a reply offers. Only a tenant that lists jobs shop by shop is held to them. */
export function jobClaims({ text, source, tenant, shops, jobs, scopeOf }: Reading): Claim[] {
  if (tenant.shops.every((shop) => shop.jobs.length === 0)) return [];
  const all = openingsOf(tenant);
  const names = namesOf(tenant);

  const listed = jobs.filter(({ first }) => isOnOffer(first)).map(({ first, items }): Claim => {
    const near = nearest(shops, first);
    const places = near && near.nearness !== "earlier" ? near.subjects.items : [];
    const there = all.filter(({ shop }) => places.some((place) => place.has(shop!)));
    const isOpen = (titles: ReadonlySet<string>): boolean =>
      there.some(({ job }) => job === undefined || titles.has(job));
    return {
      kind: "job",
      quote: first.quote,
      status: places.length === 0 || items.every(isOpen) ? "supported" : "contradicted",
      expected: (t) => [t.list([...new Set(there.flatMap(({ job }) => job ?? []))])],
    };
  });

  const withoutOurs = masked(masked(text, names.employer), names.anyJob);
  const unlisted = [ANY_COMMON_JOB, ANY_TITLE]
    .flatMap((pattern) => mentions(withoutOurs, pattern, source))
    .filter(isOnOffer);
  return listed.concat(unlisted.map((mention) => ({
    kind: "job",
    quote: mention.quote,
    status: "unsupported",
    expected: () => factsShown(scopeOf(mention), ({ job }) => job ? [job] : []),
  })));
}
