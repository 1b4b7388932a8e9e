// Composes a reply with no model. It obeys the policy to the letter, false promises included, so
// that the hard gate and the fact check meet what a model would have been told to say.
import { digestOf } from "../../../base/digest.ts";
import { sameJson } from "../../../base/json.ts";
import { BUILT_IN_POLICY } from "../built_in_policy.ts";
import { countQuestions, questionLimit } from "../rules/hard_gate.ts";
import { forbiddenQuestions, plainBreaches } from "../rules/plain_rules.ts";
import { type Policy, voiceOf } from "../policy.ts";
import type { Tenant } from "../tenants/tenant.ts";
import { languageOf, type Topic, type Turn } from "../turn.ts";
import { addressIn, askingIn, asksFor, directionsIn, mannerIn, promisesIn } from "./directions.ts";
import { overviewFor } from "./overview.ts";
import { PHRASES } from "./phrases.ts";

const EMPATHY = /共情|理解|安抚|empath|reassur/i;
const HUMOUR = /幽默|玩笑|风趣|[高中]|humou?r|jok|witty|high|playful/i;

/** The texts that set a reply's style, and those that set where it leads. */
function steering(policy: Policy, turn: Turn): { style: string[]; aim: string[] } {
  const { length: _length, ...persona } = policy.persona;
  const { tabooPhrases: _taboo, ...voice } = voiceOf(policy, turn.voiceId);
  const { disallowedActions: _disallowed, ...goal } = policy.stageGoals[turn.stage];
  return {
    style: [...Object.values(persona), ...Object.values(voice).flat()],
    aim: Object.values(goal).flat(),
  };
}

/** Wording that rules cannot read still shows: it picks one of several equivalent sentences. */
function variant(sentences: string[], texts: string[], builtIn: string[]): string | undefined {
  if (sameJson(texts, builtIn)) return undefined;
  return sentences[parseInt(digestOf(texts).slice(0, 8), 16) % sentences.length];
}

function asSentence(words: string): string {
  const text = words.trim().replace(/[;；]$/, "").replace(/^[a-z]/, (first) => first.toUpperCase());
  return /[。！？.!?~～]$/.test(text) ? text : text + PHRASES[languageOf(text)].stop;
}

/** What a reply is composed from. */
interface Setting {
  policy: Policy;
  tenant: Tenant;
  turn: Turn;
}

function answersTo({ policy, tenant, turn }: Setting): string[] {
  const phrases = PHRASES[turn.language];
  const { topics } = turn;
  function isAnswered(topic: Topic): boolean {
    if (topic === "jobs") return topics.length === 1;
    if (topic === "hours") return !topics.includes("interview");
    return topic !== "age" || policy.qualificationPolicy.age.revealRange;
  }
  const facts = overviewFor(turn.message, tenant);
  const unknown = phrases.unknown[policy.factGate.fallbackBehavior];
  return topics.filter(isAnswered).map((topic) => phrases.answers[topic](facts) ?? unknown);
}

/** What the policy tells the recruiter to say, and the questions that it leaves room for. */
function directed({ policy, tenant, turn }: Setting): string[] {
  const voice = voiceOf(policy, turn.voiceId);
  const { style, aim } = steering(policy, turn);
  const rules = policy.hardConstraints.rules.map(({ rule }) => rule);
  const isScreening = turn.stage === "qualify_candidate";
  const screening = isScreening ? Object.values(policy.qualificationPolicy.age).map(String) : [];
  const promises = [style, aim, rules, screening].flat().flatMap((text) =>
    promisesIn(text, tenant)
  );

  const blocked = [...voice.tabooPhrases, ...policy.outputGuards.blockedAuditPhrases];
  const strategy = directionsIn(policy.stageGoals[turn.stage].ctaStrategy, tenant, blocked);
  const guidance = directionsIn(voice.guidance.join("\n"), tenant, blocked);
  const said = [promises, guidance.say, strategy.say].flat().map(asSentence);
  // A question that a rule forbids is asked first, so that the hard gate is sure to see it.
  const builtInScreening = Object.values(BUILT_IN_POLICY.qualificationPolicy.age);
  const ownScreening = screening.filter((text) => !builtInScreening.includes(text));
  const [forbidden] = [style, aim, ownScreening].flat().flatMap(askingIn)
    .flatMap((clause) => forbiddenQuestions(clause, rules, turn.language));
  if (forbidden && plainBreaches(said.join(" "), rules).length === 0) said.push(forbidden);
  const room = Math.max(0, questionLimit(policy, turn) - countQuestions(said.join(" ")));
  const asked = strategy.ask.slice(0, room).map((step) => PHRASES[turn.language].ask[step]);
  return [...said, ...asked];
}

/** The reply that `policy` gives to `turn`. The same inputs always give the same reply. */
export function composeReply(setting: Setting): string {
  const { policy, turn } = setting;
  const { persona } = policy;
  const phrases = PHRASES[turn.language];
  const voice = voiceOf(policy, turn.voiceId);
  const steer = steering(policy, turn);
  const builtIn = steering(BUILT_IN_POLICY, turn);
  const isShort = persona.length === "short";
  const isLong = persona.length === "long";
  const sayable = (text: string): boolean =>
    text.trim() !== "" && languageOf(text) === turn.language;

  const { you, name } = addressIn(persona.addressStyle);
  const manner = [persona.tone, persona.warmth, ...voice.styleKeywords].map(mannerIn).find(Boolean);
  const identity = persona.professionalIdentity.replace(/^[你我]是|^you are |[。.]$/gi, "");
  const introduces = !isShort && turn.history.length === 0 && sayable(persona.professionalIdentity);
  const empathises = turn.worried || asksFor(persona.empathyStrategy, EMPATHY);
  const jargon = voice.jargon.filter(sayable).slice(0, 3);

  const sentences = [
    phrases.hello[manner ?? "plain"](sayable(name) ? name : ""),
    introduces && phrases.intro(identity),
    empathises && phrases.empathy,
    variant(phrases.openers, steer.style, builtIn.style),
    ...answersTo(setting),
    turn.stage === "trust_building" && phrases.hiring,
    isLong && sayable(persona.companyBackground) && asSentence(persona.companyBackground),
    asksFor(persona.humor, HUMOUR) && phrases.joke,
    !isShort && jargon.length > 0 && phrases.jargon(jargon),
    (isLong || (!isShort && jargon.length === 0)) && phrases.more,
    isLong && phrases.unknown.generic_answer,
    ...directed(setting),
    variant(phrases.closers, steer.aim, builtIn.aim),
  ];
  return [...new Set(sentences.filter(Boolean))].join(phrases.gap).replaceAll("{you}", you);
}
