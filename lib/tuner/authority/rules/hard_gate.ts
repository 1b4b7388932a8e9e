// The output guards: what a reply must keep to whatever the facts are.
import { clip, oneLine } from "../../../base/text/escape.ts";
import { type Claim, plain } from "../facts/claim.ts";
import { masked, namesOf } from "../facts/names.ts";
import type { Tenant } from "../tenants/tenant.ts";
import { type Policy, voiceOf } from "../policy.ts";
import type { Text } from "../../locales/authority_words.ts";
import type { Turn } from "../turn.ts";

const MAX_SHOWN_LENGTH = 200;
const QUESTION_END = /(?:吗|[你您]呢)(?=[\s,.。!~;?]|$)[\s!]*[?!]*|\?[?!]*/g;

/** Words of a reply that break one of `hardConstraints.rules`. */
export interface Breach {
  /** The rule's text. */
  rule: string;
  quote: string;
}

/** A breach as one of a reply's `gateViolations`. */
export function breachViolation({ rule, quote }: Breach): string {
  const shown = (words: string): string => clip(oneLine(words), MAX_SHOWN_LENGTH);
  return `hard_rule: “${shown(quote)}” (${shown(rule)})`;
}

/** How many questions a reply may ask: few while there is no rapport yet. */
export function questionLimit(policy: Policy, { history, stage }: Turn): number {
  const early = history.length === 0 || stage === "trust_building" || stage === "private_channel";
  return policy.outputGuards.maxQuestionsByMode[early ? "minimal" : "focused"];
}

/** Questions are told by their mark or, in Chinese, by a closing 吗 or 你呢. */
export function countQuestions(reply: string): number {
  return plain(reply).match(QUESTION_END)?.length ?? 0;
}

/** Text without spacing, and with each English word fenced so that only a whole word can match it. */
function fold(text: string): string {
  return plain(text).replace(/[a-z\d]+/g, "\0$&\0").replace(/[\s*_·-]/g, "");
}

/** The phrases that occur, whatever their case, width and spacing. English ones as whole words. */
export function phrasesIn(reply: string, phrases: readonly string[]): string[] {
  if (phrases.length === 0) return [];
  const folded = fold(reply);
  return [...new Set(phrases)].filter((phrase) => {
    const wanted = fold(phrase);
    return wanted !== "" && folded.includes(wanted);
  });
}

/** Whether a claim repeats a word of the question, other than a name, as 加班费20元 does of 加班怎么算. */
function echoes(quote: string, message: string, tenant: Tenant): boolean {
  const { anyPlace, anyJob } = namesOf(tenant);
  const asked = masked(masked(plain(message), anyPlace), anyJob);
  const words = new Intl.Segmenter("zh", { granularity: "word" }).segment(asked);
  // Words such as 我们 and 可以 are in any sentence, and name no subject.
  const subjects = [...words].map(({ segment }) => segment)
    .filter((word) =>
      /^\p{sc=Han}{2,}$|^[a-z]{5,}$/u.test(word) && !/[我你您这那可是的]/.test(word)
    );
  return subjects.some((word) => plain(quote).includes(word));
}

function volunteered({ kind }: Claim, { topics }: Turn): boolean {
  if (kind === "salary") return !topics.includes("pay");
  return kind === "schedule" && !topics.includes("hours") && !topics.includes("interview");
}

/** Every guard that `reply` breaks, each as `code: detail`. `claims` are the reply's own. */
export function gateViolations(
  reply: string,
  claims: readonly Claim[],
  { policy, tenant, turn, text }: { policy: Policy; tenant: Tenant; turn: Turn; text: Text },
): string[] {
  const { blockedAuditPhrases, blockFirstTurnSpecificFacts } = policy.outputGuards;
  const asked = countQuestions(reply);
  const limit = questionLimit(policy, turn);
  const early = blockFirstTurnSpecificFacts && turn.history.length === 0
    ? claims.filter((claim) => volunteered(claim, turn)).map(({ quote }) => quote)
      .filter((quote) => !echoes(quote, turn.message, tenant))
    : [];
  const details = {
    too_many_questions: asked > limit ? [text.questions(asked, limit)] : [],
    audit_tone: phrasesIn(reply, blockedAuditPhrases),
    taboo_phrase: phrasesIn(reply, voiceOf(policy, turn.voiceId).tabooPhrases),
    first_turn_specific_facts: [...new Set(early)],
  };
  return Object.entries(details)
    .filter(([, found]) => found.length > 0)
    .map(([code, found]) => `${code}: ${text.list(found)}`);
}
