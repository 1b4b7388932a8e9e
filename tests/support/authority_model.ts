// A scripted model behind the embedded authority, on loopback.
import { stageByKeywords } from "../../lib/tuner/evaluation/questions/stage_signs.ts";

/** A checker's answer: `verdictOn(rule, reply)` for each rule, and `statementsIn(reply)`. */
export const ruling = (verdictOn, statementsIn = () => [], doubts = []) => ({ rules, replies }) =>
  JSON.stringify({
    statements: { first: statementsIn(replies.first), second: statementsIn(replies.second ?? "") },
    doubts,
    rules: rules.map(({ rule, text }) => ({
      rule,
      first: verdictOn(text, replies.first),
      second: replies.second && verdictOn(text, replies.second),
    })),
  });

/** A checker that finds no rule broken, and lists each of `statements` that a reply holds. */
export const listing = (statements, doubts) =>
  ruling(() => null, (reply) => statements.filter(({ quote }) => reply.includes(quote)), doubts);

export const stagesBy = (stageOf = stageByKeywords) => ({ chats }) =>
  JSON.stringify({ stages: chats.map(({ candidateMessage }) => stageOf(candidateMessage)) });

const USUAL = {
  stages: stagesBy(),
  writer: () => "你好。",
  checker: listing([]),
  judge: () => '{"winner":"tie","rationale":"差不多","meetsPurpose":{"A":true,"B":true}}',
};

/** Each part of `script` is given the request's record and its system prompt. It may be changed. */
export function authorityModel(parts = {}) {
  const script = { ...USUAL, ...parts };
  const calls = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { messages: [{ content: system }, user] } = await request.json();
    const record = JSON.parse(user.content);
    const part = record.chats ? "stages" : record.A ? "judge" : record.rules ? "checker" : "writer";
    calls.push({ part, record, system });
    return Response.json({ choices: [{ message: { content: script[part](record, system) } }] });
  });
  const url = `http://127.0.0.1:${server.addr.port}/v1`;
  return {
    script,
    calls,
    seen: (part) => calls.filter((call) => call.part === part),
    env: { COUNTERSIGN_MODEL_URL: url, COUNTERSIGN_MODEL: "scripted" },
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
