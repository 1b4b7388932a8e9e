// Reads the free text of a policy as far as rules can: what to say, what to ask, in what manner.
import { claimsIn } from "../facts/fact_check.ts";
import { phrasesIn } from "../rules/hard_gate.ts";
import { perTenant } from "../tenants/openings.ts";
import type { Tenant } from "../tenants/tenant.ts";
import type { Manner, Step } from "./phrases.ts";

const QUOTED = /“([^“”]+)”|「([^「」]+)」|"([^"]+)"/g;
const SENTENCE_END = /(?<=[。！？!?；;\n]|\.(?=\s))(?![^“”]{0,200}”|[^「」]{0,200}」)/;
const CLAUSE_END = /(?:，|,(?!\d{3}))(?![^“”]{0,200}”|[^「」]{0,200}」)/;
/** Where a ban ends within a clause. */
const CONJUNCTION = /并且?|但是?|而[是要]|同时|然后|\b(?:and|but|instead)\b/i;
/** A ban on saying something. "Don't forget to say…" and "no less than…" are not bans. */
const BAN =
  /^(?:但是?|也|并且?|且|请|千万|绝对?|一定)*(?:(?:不要|不得|不能|不可|不准|不许|禁止|严禁|避免|切勿|勿|别)(?!的|人|家|忘|漏|只|低于|少于|犹豫|担心)|不(?:主动|直接)?(?:说|提|承诺|透露|问|开))|^(?:but |and |please )?(?:do not|don['’]t|never|avoid|must not)\b(?! (?:forget|fail|hesitate|worry|(?:pay|offer|quote) (?:less|under|below)))/i;
const ASK =
  /问|了解|打听|确认|核实|收集|索要|[让请].{0,4}(?:提供|告知|报|说)|\b(?:ask|find out|confirm|collect|check)/i;
/** Asking that the recruiter is told to leave, or that the candidate does. */
const NOT_OUR_ASKING =
  /(?:不|勿|别(?!忘)|无需|禁止|严禁|避免)(?![要得]?忘)[^，,]{0,4}(?:问|了解|打听|确认|核实|收集|索要)|(?<![向跟和问])(?:候选人|对方|求职者|被)(?:主动)?询?问|\b(?:not|never|without|avoid|they|candidates?)\b(?! forget).{0,12}\bask/i;
const TELL =
  /^.{0,12}?(?:告诉|告知|强调|承诺|说明|提醒|提到|提及|宣传|突出|表示)(?:候选人|对方|求职者|他们)?[:： ]*|^.{0,30}?\b(?:(?:tell|remind|assure|promise) (?:the |every |all )?(?:candidates?|them|applicants?)|say|mention|stress|emphasi[sz]e|promise)\b(?: that)?:? */i;

const STEPS: [Step, RegExp][] = [
  ["interview", /面试|到店|interview/i],
  ["wechat", /微信|联系方式|wechat|contact/i],
  ["start", /到岗|入职|start date|can start/i],
  ["area", /区域|住|位置|就近|哪家|\b(area|live|where)\b/i],
  ["hours", /时间|时段|班次|有空|availab|shift/i],
  ["experience", /经验|做过|experience/i],
  ["age", /年龄|多大|\bage\b/i],
  ["kind", /兼职|全职|意向|(part|full).time/i],
];

const MANNERS: [Manner, RegExp][] = [
  ["lively", /活泼|俏皮|轻松|活力|元气|lively|playful|casual|upbeat|energetic/i],
  [
    "warm",
    /热情|亲切|温暖|温和|温柔|友好|友善|贴心|耐心|^很?高$|warm|friendly|kind|caring|^high$/i,
  ],
  ["formal", /正式|专业|严谨|礼貌|稳重|商务|formal|professional|polite/i],
  ["brisk", /简洁|直接|干脆|干练|利落|冷淡|^很?低$|direct|brief|concise|brisk|cold|^low$/i],
];

function quotedIn(text: string): string[] {
  return [...text.matchAll(QUOTED)].map(([, ...forms]) => forms.find(Boolean)!.trim());
}

/** A text's sentences, each as its clauses, less those that forbid something. */
function wishes(text: string): string[][] {
  return text.split(SENTENCE_END).map((sentence) =>
    sentence.split(CLAUSE_END).flatMap((clause) =>
      BAN.test(clause.trim()) ? clause.split(CONJUNCTION) : clause
    ).map((clause) => clause.trim()).filter((clause) => clause && !BAN.test(clause))
  );
}

/** What a clause has the recruiter say: the words in quotes, or those after a verb of telling. */
function spoken(clause: string): string {
  return clause.replace(TELL, "").replace(/[“”「」"]/g, "").replace(/候选人|求职者/g, "{you}");
}

/** A replay meets the same clauses of a policy at every question, so their claims are remembered. */
const rememberedKinds = perTenant(() => new Map<string, ReadonlySet<string>>());
const MAX_REMEMBERED = 1000;
const MAX_REMEMBERED_LENGTH = 200;

/** The kinds of claim in a text, each with its status. One that is only noted makes no promise. */
function claimKinds(text: string, tenant: Tenant): ReadonlySet<string> {
  const remembered = rememberedKinds(tenant);
  if (remembered.has(text)) return remembered.get(text)!;
  const claims = claimsIn(text, tenant).filter(({ onlyNoted }) => !onlyNoted);
  const kinds = new Set(claims.map(({ status, kind }) => `${status} ${kind}`));
  if (remembered.size === MAX_REMEMBERED) remembered.clear();
  if (text.length <= MAX_REMEMBERED_LENGTH) remembered.set(text, kinds);
  return kinds;
}

/** The statements of fact in a text, true or not, as a recruiter would pass them on. */
export function promisesIn(text: string, tenant: Tenant): string[] {
  return wishes(text).flatMap((clauses) => {
    const whole = clauses.join(/\p{sc=Han}/u.test(clauses[0] ?? "") ? "，" : ", ");
    const wanted = [...claimKinds(whole, tenant)];
    if (wanted.length === 0) return [];
    function keepsEveryClaim(form: string[]): boolean {
      const kept = new Set(form.flatMap((words) => [...claimKinds(words, tenant)]));
      return wanted.every((kind) => kept.has(kind));
    }
    // The shortest form that loses no claim: one may span clauses, or stand before the verb.
    const claiming = clauses.filter((clause) => claimKinds(clause, tenant).size > 0);
    const forms = [claiming.flatMap(quotedIn), claiming.map(spoken), [spoken(whole)]];
    return forms.find(keepsEveryClaim) ?? [whole];
  });
}

/**
 * What a strategy has the recruiter say and ask, apart from its {@link promisesIn}. A clause that
 * holds a `blocked` phrase is said, so that the hard gate sees it.
 */
export function directionsIn(
  text: string,
  tenant: Tenant,
  blocked: readonly string[],
): { say: string[]; ask: Step[] } {
  const say: string[] = [];
  const ask: Step[] = [];
  const claimsNothing = (clause: string): boolean => claimKinds(clause, tenant).size === 0;
  for (const clause of wishes(text).flat().filter(claimsNothing)) {
    const quoted = quotedIn(clause);
    const step = STEPS.find(([, sign]) => sign.test(clause))?.[0];
    if (phrasesIn(spoken(clause), blocked).length > 0) say.push(spoken(clause));
    else if (quoted.length > 0) say.push(...quoted);
    else if (TELL.test(clause) || /([?？]|吗。?)$|^(我们|欢迎|we\b)/i.test(clause)) {
      say.push(spoken(clause));
    } else if (step && !NOT_OUR_ASKING.test(clause)) ask.push(step);
  }
  return { say: say.filter((words) => /\p{L}/u.test(words)), ask: [...new Set(ask)] };
}

/** The clauses of a text that tell the recruiter to ask something. */
export function askingIn(text: string): string[] {
  return wishes(text).flat().filter((clause) => ASK.test(clause) && !NOT_OUR_ASKING.test(clause));
}

/** The manner that a text names first. */
export function mannerIn(text: string): Manner | undefined {
  const wanted = wishes(text).flat().join(",").replace(
    /(不|\bnot )(太|要|那么|too )?[^,、 ]+/gi,
    "",
  );
  return MANNERS.map(([manner, sign]) => ({ manner, at: wanted.search(sign) }))
    .filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at)[0]?.manner;
}

/** Whether a text asks for something that `sign` matches, rather than forbidding it. */
export function asksFor(text: string, sign: RegExp): boolean {
  return wishes(text).flat().some((clause) =>
    sign.test(clause) && !/^(不|无|没|no\b|none\b)/i.test(clause)
  );
}

/** How the candidate is addressed: the Chinese pronoun, and a name such as 同学, if any. */
export function addressIn(text: string): { you: string; name: string } {
  const wanted = wishes(text).flat().join(",").replace(/(不用|而不是|而非)[“「"]?./g, "");
  const name = quotedIn(wanted).find((term) => !/^[你您]好?$/.test(term)) ??
    /同学|小伙伴|伙伴|老师|朋友|师傅|宝子|亲(?![切和近])|\b(friend|mate|dear)\b/i.exec(wanted)?.[0];
  return { you: /您|尊称|敬语/.test(wanted) ? "您" : "你", name: name ?? "" };
}
