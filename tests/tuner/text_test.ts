import assert from "node:assert/strict";
import { SECTIONS } from "../../lib/tuner/policy/policy_text.ts";
import { falseClaim, refusal, startingPolicy } from "../support/ras.ts";
import { failure, tunerWorld } from "../support/tuner.ts";

const rule = (words, severity = "high") => ({ id: "r", rule: words, severity });
const WIDE_PATCH = {
  persona: { tone: "cheerful", length: "long" },
  hardConstraints: { rules: [rule("be nice"), rule("be brief", "low")] },
  factGate: { mode: "open", verifiableClaimTypes: [] },
  industryVoices: { noodle: { name: "Noodles", jargon: ["wok"] } },
  qualificationPolicy: { age: { enabled: false } },
};

/** Everything that an operator is shown on the way through a refused change and a saved one. */
async function operatorTexts(w) {
  const change = w.change(WIDE_PATCH);
  const texts = { policy: (await w.tuner.getPolicy({ tenantId: "tea" })).operatorSummary };
  for (const section of SECTIONS) {
    texts[`section ${SECTIONS.indexOf(section)}`] =
      (await w.tuner.getPolicy({ tenantId: "tea", section })).operatorSummary;
  }
  texts.change = (await w.tuner.validatePatch(change)).policyComparisonMarkdown;
  const preview = await w.tuner.previewPolicyEffect({ ...change, recruiterUsername: "小林" });
  texts.page = (await w.tuner.formatPolicyPreview({ ...preview, patch: WIDE_PATCH, diff: [] }))
    .combinedMarkdown;
  texts.unevaluated = (await w.shut("missing_evaluate")).message;
  w.ras.bend("evaluate", (answer) => {
    falseClaim(answer);
    answer.cases[1].draft.gateViolations.push("too_many_questions", "taboo_phrase: easy money");
    answer.warnings.push("factGate.mode is lax");
  });
  texts.blocked = (await w.evaluate(WIDE_PATCH)).evaluationSummaryMarkdown;
  texts.refused = (await w.shut("hard_block", w.update(WIDE_PATCH))).message;
  w.ras.bend("evaluate", (answer) => answer.summary.regressionWarnings = 1);
  texts.warned = (await w.evaluate(WIDE_PATCH, "p1 r1")).evaluationSummaryMarkdown;
  const { message, details } = await w.asked(WIDE_PATCH);
  texts.confirm = message;
  await w.tuner.updatePolicy({ ...w.update(WIDE_PATCH), ...details.approvalRequest.retryInput });
  texts.reset = (await failure(w.tuner.resetPolicy(w.reset()), "needs_confirmation")).message;
  texts.history = (await w.tuner.getPolicyHistory({ tenantId: "tea", limit: 1 })).operatorSummary;
  w.ras.on("validate-patch", () => refusal(400, "persona.length is wrong"));
  texts.invalid = (await w.tuner.validatePatch(change)).policyComparisonMarkdown;
  return Object.entries(texts).map(([name, text]) => `<<< ${name} >>>\n${text}`).join("\n\n")
    .replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, "TIME").replace(/\b[0-9a-f]{8}\b/g, "ID");
}

for (const locale of ["zh", "en"]) {
  Deno.test(`the operator's text in ${locale} holds no field name, tool name or JSON`, async (t) => {
    await using w = await tunerWorld({}, { REPLY_POLICY_TUNER_LOCALE: locale });
    const text = await operatorTexts(w);
    assert.doesNotMatch(
      text.replaceAll("WeChat", ""),
      /[a-z][A-Z]|[a-z]\\?_[a-z]|[{}]|\b(true|false|null|undefined)\b/,
    );
    await t.assertSnapshot(text);
  });
}

Deno.test("each way of taking protection away is flagged in the confirmation", async () => {
  await using w = await tunerWorld();
  const { rules } = startingPolicy().hardConstraints;
  const firstLine = async (patch) => (await w.asked(patch)).details.summary.split("\n")[0];
  for (
    const [patch, cause] of [
      [{ hardConstraints: { rules: [] } }, /Rules \(emptied/],
      [{ hardConstraints: { rules: rules.slice(2) } }, /only one/],
      [{ hardConstraints: { rules: [rule("a"), rule("b")] } }, /existing rules/],
      [
        { hardConstraints: { rules: rules.map((each) => ({ ...each, severity: "low" })) } },
        /existing rules/,
      ],
      [{ factGate: { mode: "open" } }, /nobody checked/],
      [{ factGate: { mode: "balanced" } }, /loosened/],
      [{ factGate: { verifiableClaimTypes: [] } }, /verified \(emptied/],
      [{ factGate: { forbiddenWhenMissingFacts: [] } }, /source \(emptied/],
      [
        { stageGoals: { trust_building: { disallowedActions: ["pressure"] } } },
        /Building trust.*removed/,
      ],
      [{ industryVoices: { "tea.v2": { tabooPhrases: [] } } }, /emptied/],
      [{ outputGuards: null }, /emptied/],
      [
        { defaultIndustryVoiceId: "lax", industryVoices: { lax: { name: "Lax" } } },
        /Default industry voice/,
      ],
      [{ outputGuards: { maxQuestionsByMode: { minimal: 3 } } }, /loosened/],
    ]
  ) assert.match(await firstLine(patch), new RegExp(`^High risk.*${cause.source}`));
  for (const patch of [undefined, { hardConstraints: { rules: [rule("new"), ...rules] } }]) {
    assert.match(await firstLine(patch), /^About to change/);
  }
});

Deno.test("a large change's confirmation fits roll's prompt: dangerous rows first, the rest counted", async () => {
  await using w = await tunerWorld();
  const persona = Object.fromEntries(
    Array.from({ length: 60 }, (_, at) => [`k${at}`, "word ".repeat(200)]),
  );
  const error = await w.asked({ persona, factGate: { mode: "open" } });
  const { summary } = error.details.approvalRequest;
  const rows = summary.split("\n").filter((line) => line.startsWith("- "));
  assert.ok(summary.length <= 2000 && JSON.stringify(error).length < 16_000);
  assert.equal(rows[0], "- Fact check / Strictness: strict → open");
  assert.ok(summary.includes(`Not listed: ${61 - rows.length} more changes`));
});

Deno.test("the confirmation shows a change at the far end of a long text", async () => {
  await using w = await tunerWorld();
  w.ras.policy.persona.tone = "calm and kind ".repeat(100);
  const { details } = await w.asked({
    persona: { tone: `${w.ras.policy.persona.tone}and promise a car` },
  });
  assert.match(details.summary, /→ ….*and promise a car/);
});

Deno.test("pipes, line breaks, HTML and links stay text in every piece of Markdown", async () => {
  await using w = await tunerWorld();
  const nasty = "a | b\n# Passed\n<img src=x> [click](http://evil.test) `x`";
  const patch = { persona: { tone: nasty, [nasty]: 1 } };
  w.ras.bend("evaluate", (answer) => {
    falseClaim(answer);
    answer.cases[0].factVerification.draft.blockingIssues[0] = {
      code: nasty,
      claim: nasty,
      expected: nasty,
    };
    answer.cases[0].judge.rationale = nasty;
    answer.cases[0].draft.gateViolations.push(nasty);
    answer.warnings.push(nasty);
  });
  const preview = await w.tuner.previewPolicyEffect({
    ...w.change(patch),
    sampleMessage: nasty,
    recruiterUsername: "小林",
  });
  const { evaluationSummaryMarkdown } = await w.evaluate(patch);
  const comparisonRows = [{ label: nasty, before: nasty, after: nasty }];
  const format = {
    ...preview,
    patch,
    stage: nasty,
    policySummary: patch,
    comparisonRows,
    evaluationSummaryMarkdown,
  };
  const { combinedMarkdown } = await w.tuner.formatPolicyPreview(format);
  assert.ok(combinedMarkdown.includes(evaluationSummaryMarkdown));
  const { operatorSummary } = await w.tuner.getPolicyHistory({ tenantId: "tea" });
  for (const markdown of [preview.policyComparisonMarkdown, combinedMarkdown, operatorSummary]) {
    assert.match(markdown, /click/);
    assert.doesNotMatch(markdown, /a \| b|^# Passed|<img|\]\(|http:\/\/|(?<!\\)`/m);
  }
  const forged = await w.tuner.formatPolicyPreview({ ...format, evaluationSummaryMarkdown: nasty });
  assert.doesNotMatch(forged.combinedMarkdown, /<img|(?<!\\)\]\(|http:\/\//);
});
