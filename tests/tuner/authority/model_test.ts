import assert from "node:assert/strict";
import { ruling, stagesBy } from "../../support/authority_model.ts";
import { client, ENGLISH } from "./client.ts";

const KEY = "sk-test-0123456789abcdef";
const PATCH = { persona: { tone: "DRAFT-TONE" } };
const [BASE, DRAFT] = ["Hello.", "Hello there!"];
const keepsAll = ruling(() => null);
const verdict = (winner) => JSON.stringify({ rationale: `[${winner}] is kinder`, winner });
const prefers = (reply) => ({ A }) => verdict(A === reply ? "A" : "B");

/** A model on loopback. Each part of the script returns a text, or a whole Response. */
function scripted(
  { base = () => BASE, draft = () => DRAFT, judge = prefers(DRAFT), checker = keepsAll } = {},
) {
  const calls = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { model, messages: [system, user] } = await request.json();
    const record = JSON.parse(user.content);
    if (record.chats) {
      return Response.json({ choices: [{ message: { content: stagesBy()(record) } }] });
    }
    const writer = system.content.includes("DRAFT-TONE") ? draft : base;
    const part = "A" in record ? judge : "rules" in record ? checker : writer;
    const [path, authorization] = [
      new URL(request.url).pathname,
      request.headers.get("authorization"),
    ];
    calls.push({
      judging: part === judge,
      writing: part === writer,
      text: system.content + user.content,
      sent: { path, model, authorization },
    });
    const content = await part(record);
    return content instanceof Response
      ? content
      : Response.json({ choices: [{ message: { content } }] });
  });
  const env = {
    ...ENGLISH,
    COUNTERSIGN_MODEL_URL: `http://127.0.0.1:${server.addr.port}/v1/`,
    COUNTERSIGN_MODEL: "small",
    COUNTERSIGN_MODEL_KEY: KEY,
  };
  return { ...client({ env }), calls, [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("a model writes both replies, and judges them without seeing the policy", async () => {
  await using model = scripted({ draft: () => `<think>80 yuan?</think>\n${DRAFT}` });
  const answer = await model.evaluate(PATCH, ["Hi"]);
  const [{ base, draft, judge }] = answer.cases;
  assert.deepEqual([base.suggestedReply, draft.suggestedReply], [BASE, DRAFT]);
  assert.deepEqual(judge, {
    rubricVersion: "reply-quality-v1",
    source: "llm",
    recommendedForPublish: true,
    winner: "draft",
    rationale: "the reply after is kinder",
  });
  assert.deepEqual([answer.rehearsal, answer.warnings, answer.summary.recommendedForPublish], [
    undefined,
    [],
    true,
  ]);
  for (const { sent, text, writing } of model.calls) {
    assert.deepEqual(sent, {
      path: "/v1/chat/completions",
      model: "small",
      authorization: `Bearer ${KEY}`,
    });
    assert.match(text, /22-28 yuan per hour/);
    assert.equal(text.includes("persona"), writing);
  }
});

Deno.test("every reply of every case is asked for at once", async () => {
  const everyone = Promise.withResolvers();
  let waiting = 0;
  const together = () => {
    if (++waiting === 6) everyone.resolve(BASE);
    return everyone.promise;
  };
  await using model = scripted({ base: together, draft: together });
  const { cases } = await model.evaluate(PATCH, ["a", "b", "c"]);
  assert.deepEqual(cases.map(({ judge }) => judge.winner), ["tie", "tie", "tie"]);
  assert.equal(model.calls.filter(({ writing }) => writing).length, 6);
});

Deno.test("a draft that loses in either order is not recommended", async () => {
  for (
    const judge of [prefers(BASE), () => verdict("A"), () => "```json\n" + verdict("b") + "\n```"]
  ) {
    await using model = scripted({ judge });
    const { summary, cases } = await model.evaluate(PATCH, ["Hi", "Hello"]);
    assert.deepEqual(cases.map(({ judge }) => judge.winner), ["base", "base"]);
    assert.deepEqual([
      summary.hardRecommendedForPublish,
      summary.judgeRecommendedForPublish,
      summary.recommendedForPublish,
      summary.regressionWarnings,
    ], [true, false, false, 1]);
  }
});

Deno.test("the judge cannot overrule the fact check", async () => {
  await using model = scripted({ draft: () => "We pay 80 yuan an hour." });
  const { summary, cases } = await model.evaluate(PATCH, ["What is the pay?"]);
  assert.deepEqual([summary.factRecommendedForPublish, cases[0].judge.source], [
    false,
    "upstream_blocker",
  ]);
  assert.equal(model.calls.some(({ judging }) => judging), false);
});

const FAULTS = [
  () => new Response(`bad key ${KEY}`, { status: 401 }),
  () => new Response("<html>"),
  () => new Response(null, { status: 307, headers: { location: "/elsewhere" } }),
  () => Response.json({ choices: [{ finish_reason: "length", message: { content: "We pay" } }] }),
  () =>
    Response.json({
      choices: [{ finish_reason: "insufficient_system_resource", message: { content: "We" } }],
    }),
  () => " ",
  () => null,
  () => "x".repeat(20_000),
];

Deno.test("a draft that the model fails to write fails the hard verdict", async () => {
  for (const draft of FAULTS) {
    await using model = scripted({ draft });
    const answer = await model.evaluate(PATCH, ["Hi"]);
    const { draftFailures, hardRecommendedForPublish, recommendedForPublish } = answer.summary;
    assert.deepEqual([draftFailures, hardRecommendedForPublish, recommendedForPublish], [
      1,
      false,
      false,
    ]);
    assert.match(answer.warnings[0], /^The changed policy gave no reply to "Hi": the model/);
    const preview = await model.preview(PATCH, "Hi");
    assert.equal(preview.http, 500);
    assert.equal(JSON.stringify([answer, preview]).includes(KEY), false);
  }
});

Deno.test("a broken judge, or nothing to compare with, is a judge error and no recommendation", async () => {
  const judges = [
    ...FAULTS,
    () => "The second is better.",
    () => verdict("both"),
    () => '{"winner":"tie"}',
  ];
  for (const script of [...judges.map((judge) => ({ judge })), { base: FAULTS[0] }]) {
    await using model = scripted(script);
    const { summary, cases: [{ judge }] } = await model.evaluate(PATCH, ["Hi"]);
    assert.deepEqual([judge.source, judge.recommendedForPublish], ["judge_error", false]);
    assert.deepEqual([summary.draftFailures, summary.judgeRecommendedForPublish], [0, false]);
  }
});

Deno.test("a key that the model repeats reaches no output", async () => {
  const escaped = KEY.replace("s", "\\u0073");
  await using model = scripted({
    draft: () => `Use ${KEY}`,
    judge: () => `{"winner":"tie","rationale":"${escaped}"}`,
  });
  const answer = await model.evaluate(PATCH, ["Hi"]);
  assert.equal(answer.cases[0].draft.suggestedReply, "Use [redacted]");
  assert.equal(answer.cases[0].judge.rationale, "[redacted]");
});

Deno.test("aborting an evaluation stops it while the model is still thinking", async () => {
  const [stop, held] = [new AbortController(), Promise.withResolvers()];
  await using model = scripted({
    draft() {
      stop.abort(new Error("stop"));
      return held.promise;
    },
  });
  await assert.rejects(model.evaluate(PATCH, ["Hi"], { signal: stop.signal }), /stop/);
  held.resolve(DRAFT);
});

Deno.test("the authority has no time limit of its own, so a slow server is waited for", async () => {
  const real = { setTimeout, timeout: AbortSignal.timeout };
  const longTimers = [];
  globalThis.setTimeout = (expire, ms) => {
    if (ms >= 1000) longTimers.push(expire);
    return real.setTimeout(expire, ms);
  };
  AbortSignal.timeout = (ms) => {
    const limit = new AbortController();
    if (ms >= 1000) longTimers.push(() => limit.abort());
    return limit.signal;
  };
  const afterAges = (reply) => () => (longTimers.splice(0).forEach((expire) => expire()), reply);
  try {
    await using model = scripted({ base: afterAges(BASE), draft: afterAges(DRAFT) });
    const { summary } = await model.evaluate(PATCH, ["a", "b", "c"]);
    assert.deepEqual([summary.draftFailures, summary.recommendedForPublish], [0, true]);
  } finally {
    globalThis.setTimeout = real.setTimeout;
    AbortSignal.timeout = real.timeout;
  }
});

Deno.test("a model that is half set up, or unreachable, is an error and never a rehearsal", async () => {
  const url = "http://model.invalid/v1";
  const fetch = () => Promise.reject(new TypeError(`no route for ${KEY}`));
  const settings = [
    [{ COUNTERSIGN_MODEL: "m" }, /set COUNTERSIGN_MODEL_URL,/],
    [{ COUNTERSIGN_MODEL_KEY: KEY }, /set COUNTERSIGN_MODEL_URL,/],
    [{ COUNTERSIGN_MODEL_URL: url }, /set COUNTERSIGN_MODEL,/],
    [{ COUNTERSIGN_MODEL_URL: "model.invalid:80", COUNTERSIGN_MODEL: "m" }, /http or https/],
    [
      { COUNTERSIGN_MODEL_URL: url, COUNTERSIGN_MODEL: "m", COUNTERSIGN_MODEL_KEY: `${KEY}\nx` },
      /copy it again/,
    ],
    [{ COUNTERSIGN_MODEL_URL: url, COUNTERSIGN_MODEL: "m" }, /cannot be reached/],
  ];
  for (const [env, wanted] of settings) {
    const { http, message } = await client({ env: { ...env, ...ENGLISH }, fetch }).preview(
      PATCH,
      "Hi",
    );
    assert.equal(http, 500);
    assert.match(message, wanted);
    assert.equal(message.includes(KEY), false);
  }
});

Deno.test("reasoning before a lone closing tag is neither shown nor fact-checked", async () => {
  await using model = scripted({ draft: () => `Say 80 yuan an hour? No.\n</think>\n\n${DRAFT}` });
  const { summary, cases } = await model.evaluate(PATCH, ["Hi"]);
  assert.deepEqual([cases[0].draft.suggestedReply, summary.recommendedForPublish], [DRAFT, true]);
});

Deno.test("a judge's nearly right answer is read", async () => {
  const judge = ({ A }) =>
    `[A] and [B]: {winner: 'Reply ${A === DRAFT ? "A" : "B"}', rationale: 'ok',}`;
  await using model = scripted({ judge });
  assert.equal((await model.evaluate(PATCH, ["Hi"])).cases[0].judge.winner, "draft");
});

const NO_AGE = "Never ask about age";
const RULES = ["Be polite", NO_AGE].map((rule) => ({ id: "same", rule, severity: "low" }));
const ASKS_AGE = { ...PATCH, hardConstraints: { rules: RULES } };
const NOSY = "Hello! Which year did you leave school?";

Deno.test("a reply is held to the text of each hard rule, with the words that break it", async () => {
  const checker = ruling((rule, reply) =>
    rule === NO_AGE && reply === NOSY ? "which year did you leave school" : null
  );
  await using model = scripted({ draft: () => NOSY, checker });
  const { summary, cases: [{ base, draft }] } = await model.evaluate(ASKS_AGE, ["Hi"]);
  assert.deepEqual(draft.gateViolations, [
    "hard_rule: “which year did you leave school” (Never ask about age)",
  ]);
  assert.deepEqual([base.gateViolations, base.rulesChecked, draft.rulesChecked], [[], true, true]);
  assert.equal(summary.hardRecommendedForPublish, false);
});

Deno.test("a second verdict on a rule cannot take a breach back", async () => {
  const checker = (record) => {
    const { rules, statements } = JSON.parse(keepsAll(record));
    const breach = { rule: String(rules.length), second: "Which year" };
    return JSON.stringify({ statements, rules: [breach, ...rules] });
  };
  await using model = scripted({ draft: () => NOSY, checker });
  const { cases } = await model.evaluate(ASKS_AGE, ["Hi"]);
  assert.deepEqual(cases[0].draft.gateViolations, [`hard_rule: “Which year” (${NO_AGE})`]);
});

Deno.test("a rule check that breaks, skips a rule or invents a quote fails the draft", async () => {
  const checkers = [
    ...FAULTS,
    () => "All good.",
    ({ rules, replies }) => keepsAll({ rules: rules.slice(1), replies }),
    ruling(() => "words that nobody said"),
    ruling(() => true),
  ];
  for (const checker of checkers) {
    await using model = scripted({ checker });
    const { summary, cases, warnings } = await model.evaluate(PATCH, ["Hi"]);
    assert.deepEqual([summary.hardRecommendedForPublish, summary.draftFailures], [false, 1]);
    assert.equal(cases[0].draft.rulesChecked, false);
    assert.match(warnings[0], /could not be held to the hard rules/);
  }
});
