// Composes a reply with no model. It obeys the policy to the letter, false promises included, so
// that the hard gate and the fact check meet what a model would have been told to say.
import { digestOf } from "../../core/digest.ts";
import { sameJson } from "../../core/json.ts";
import { BUILT_IN_POLICY } from "../built_in_policy.ts";
import { countQuestions, questionLimit } from "../rules/hard_gate.ts";
import { type Policy, voiceOf } from "../policy.ts";
import type { Tenant } from "../tenants/tenant.ts";
import { languageOf, type Turn } from "../turn.ts";
import { addressIn, asksFor, directionsIn, mannerIn, promisesIn } from "./directions.ts";
import { PHRASES } from "./phrases.ts";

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

/** The reply that `policy` gives to `turn`. The same inputs always give the same reply. */
export function composeReply(
  { policy, tenant, turn }: { policy: Policy; tenant: Tenant; turn: Turn },
): string {
  const { persona } = policy;
  const [phrases, voice] = [PHRASES[turn.language], voiceOf(policy, turn.voiceId)];
  const [steer, builtIn] = [steering(policy, turn), steering(BUILT_IN_POLICY, turn)];
  const [short, long] = [persona.length === "short", persona.length === "long"];
  const sayable = (text: string): boolean =>
    text.trim() !== "" && languageOf(text) === turn.language;
  const { you, name } = addressIn(persona.addressStyle);
  const manner = [persona.tone, persona.warmth, ...voice.styleKeywords].map(mannerIn).find(Boolean);

  const rules = policy.hardConstraints.rules.map(({ rule }) => rule);
  const age = turn.stage === "qualify_candidate"
    ? Object.values(policy.qualificationPolicy.age).map(String)
    : [];
  const promises = [...steer.style, ...steer.aim, ...rules, ...age].flatMap((text) =>
    promisesIn(text, tenant)
  );
  const blocked = [...voice.tabooPhrases, ...policy.outputGuards.blockedAuditPhrases];
  const strategy = directionsIn(policy.stageGoals[turn.stage].ctaStrategy, tenant, blocked);
  const guidance = directionsIn(voice.guidance.join("\n"), tenant, blocked);
  const dictated = [...promises, ...guidance.say, ...strategy.say].map(asSentence);
  const room = Math.max(0, questionLimit(policy, turn) - countQuestions(dictated.join(" ")));

  const answers = turn.topics
    .filter((topic) => topic !== "jobs" || turn.topics.length === 1)
    .filter((topic) => topic !== "hours" || !turn.topics.includes("interview"))
    .map((topic) =>
      phrases.answers[topic](tenant) ?? phrases.unknown[policy.factGate.fallbackBehavior]
    );
  const jargon = voice.jargon.filter(sayable).slice(0, 3);
  const introduces = !short && turn.history.length === 0;
  const sentences = [
    phrases.hello[manner ?? "plain"](sayable(name) ? name : ""),
    introduces && sayable(persona.professionalIdentity) &&
    phrases.intro(persona.professionalIdentity.replace(/^[你我]是|^you are |[。.]$/gi, "")),
    (turn.worried || asksFor(persona.empathyStrategy, /共情|理解|安抚|empath|reassur/i)) &&
    phrases.empathy,
    variant(phrases.openers, steer.style, builtIn.style),
    ...answers,
    turn.stage === "trust_building" && phrases.hiring,
    long && sayable(persona.companyBackground) && asSentence(persona.companyBackground),
    asksFor(persona.humor, /幽默|玩笑|风趣|[高中]|humou?r|jok|witty|high|playful/i) && phrases.joke,
    !short && (jargon.length > 0 ? phrases.jargon(jargon) : !long && phrases.more),
    long && phrases.more,
    long && phrases.unknown.generic_answer,
    ...dictated,
    ...strategy.ask.slice(0, room).map((step) => phrases.ask[step]),
    variant(phrases.closers, steer.aim, builtIn.aim),
  ];
  return [...new Set(sentences.filter(Boolean))].join(phrases.gap).replaceAll("{you}", you);
}
