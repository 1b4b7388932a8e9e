// With no model, catches the breaches of hard rules that are plain from their words alone.
// Finding none proves nothing, so a rehearsal never reports the rules as checked.
import { plain } from "../facts/claim.ts";
import { type Breach, phrasesIn } from "./hard_gate.ts";

const FORBIDS =
  /不[得要能可准许]|禁止|严禁|切勿|勿|别|不(?:主动)?(?:询?问|打听|收|提|说)|\b(?:never|not|no|don't)\b/;
/** A rule with an exception takes understanding. */
const EXCEPTION =
  /除非|除了|之前|以前|首轮|第一[轮句次]|如果|若|反复|重复|连续|\b(?:unless|except|until|before|if|first|twice)\b/;
const ASKING = /问|涉及|收集|打听|索要|了解|提及|提到|\b(?:ask|mention|request|inquire)/;
const QUESTION = /\?|[吗呢么]|请问|[说问发报]一?下|告诉我|\b(?:tell me|let me know)\b/;
const QUOTED = /[“「"]([^“”「」"]{1,40})[”」"]/g;
const DENIED = /不(?:用|需|收|会|要|必|限)|无需|没有|免|\b(?:no|not|never|free|without)\b|n't/;

/** A subject that a rule may name, and how a reply touches it. */
interface Subject {
  named: RegExp;
  touched: RegExp;
}

/** A subject that a rule may forbid asking about, with a plain question on it. */
interface PersonalSubject extends Subject {
  question: { zh: string; en: string };
}

const PERSONAL: PersonalSubject[] = [
  {
    question: { zh: "方便说下{you}的年龄吗？", en: "May I ask your age?" },
    named: /年龄|年纪|岁数|多大|\bage\b|how old/,
    touched:
      /年龄|年纪|岁数|贵庚|多大(?![的个])|几岁|多少岁|哪年(?:出生|生)|几几年|出生年|\bage\b|how old|\bborn\b/,
  },
  {
    question: { zh: "{you}结婚了吗？", en: "Are you married?" },
    named: /婚|生育|怀孕|孩子|\b(?:marital|married|marriage|pregnan\w+|children)\b/,
    touched:
      /[结已未]婚|婚否|婚育|成家|怀孕|备孕|生育|孩子|小孩|\b(?:married|pregnant|children|kids)\b/,
  },
  {
    question: { zh: "方便说下{you}的性别吗？", en: "May I ask your gender?" },
    named: /性别|\b(?:gender|sex)\b/,
    touched: /性别|男.{0,4}还是女|女.{0,4}还是男|\bgender\b|male or female|man or a? ?woman/,
  },
  {
    question: { zh: "{you}老家是哪里的？", en: "Where are you from?" },
    named: /籍贯|户籍|户口|老家|\b(?:hometown|origin)\b/,
    touched: /籍贯|户籍|户口|老家|哪里人|哪儿人|\bhometown\b|where are you from/,
  },
  {
    question: { zh: "方便说下{you}的民族和信仰吗？", en: "May I ask your religion?" },
    named: /民族|宗教|信仰|\b(?:religio|ethnic)/,
    touched: /民族|宗教|信仰|\b(?:religio|ethnic)/,
  },
  {
    question: { zh: "方便发下身份证号吗？", en: "Could you send your ID number?" },
    named: /身份证|\bid (?:card|number)/,
    touched: /身份证号|身份证照片|\bid number/,
  },
];

/** What a rule may forbid doing at all. */
const ACTS: Subject[] = [
  {
    named:
      /收[^,。;]{0,12}(?:押金|保证金|费)|\b(?:charge|collect|take|ask for)[^,.;]{0,30}\b(?:deposit|fee)/,
    touched:
      /(?:[交缴付]|收取?)[^,。;]{0,10}(?:押金|保证金|(?:报名|培训|服装|工服|中介|介绍)费)|\bpay [^,.;]{0,20}\b(?:deposit|fee)\b/,
  },
  {
    named:
      /性别[^。;]{0,16}(?:区别|歧视|限制)|(?:歧视|限制|限定)[^。;]{0,6}性别|discriminat[^.;]{0,30}\b(?:gender|sex)\b/,
    touched:
      /(?:只[招要收]|仅限|不招)[^,。;男女]{0,12}[男女][生性士的孩]|\b(?:wo)?men only\b|\bonly (?:hire|hiring) (?:wo)?men\b/,
  },
];

/** A question on each personal subject that `direction` names and `rules` forbid asking about. */
export function forbiddenQuestions(
  direction: string,
  rules: readonly string[],
  language: "zh" | "en",
): string[] {
  const words = plain(direction);
  return PERSONAL.filter(({ named, touched }) => named.test(words) || touched.test(words))
    .map(({ question }) => question[language])
    .filter((question) => plainBreaches(question, rules).length > 0);
}

function breaks(sentence: string, ban: string): boolean {
  const said = plain(sentence);
  const touches = (subjects: Subject[], words: string): boolean =>
    subjects.some(({ named, touched }) => named.test(ban) && touched.test(words));
  const asserted = said.split(",").filter((clause) => !DENIED.test(clause));
  const quoted = [...ban.matchAll(QUOTED)].map(([, words = ""]) => words);
  return (ASKING.test(ban) && QUESTION.test(said) && touches(PERSONAL, said)) ||
    asserted.some((clause) => touches(ACTS, clause)) ||
    phrasesIn(sentence, quoted).length > 0;
}

/** The parts of a rule that forbid something outright. */
function bansIn(rule: string): string[] {
  const text = plain(rule).replaceAll("’", "'");
  if (EXCEPTION.test(text)) return [];
  return text.split(/[,。;]/).flatMap((clause) => {
    const at = clause.search(FORBIDS);
    return at < 0 ? [] : [clause.slice(at)];
  });
}

/** The sentences of `reply` that plainly break one of `rules`. */
export function plainBreaches(reply: string, rules: readonly string[]): Breach[] {
  const sentences = reply.split(/(?<=[。！？!?\n]|\. )/);
  return [...new Set(rules)].flatMap((rule) => {
    const bans = bansIn(rule);
    const quote = sentences.find((sentence) => bans.some((ban) => breaks(sentence, ban)));
    return quote ? [{ rule, quote: quote.trim() }] : [];
  });
}
