import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { refusal, TOKEN } from "../support/ras.ts";
import { CHEERFUL, failure, filesUnder, tunerWorld } from "../support/tuner.ts";

const TEA = { tenantId: "tea" };

Deno.test("a tenant's id stays one segment of the URL, or is refused", async () => {
  await using w = await tunerWorld({ tools: { reset_policy: { policy: "log" } } });
  for (
    const tenantId of [
      "..",
      ".",
      "../admin/tenants/tea?",
      "a\\b",
      "a\nb",
      "\ud800",
      "x".repeat(201),
    ]
  ) {
    await failure(w.tuner.resetPolicy({ ...w.reset(), tenantId }), "invalid_input");
  }
  assert.deepEqual(w.ras.requests, []);
  for (const tenantId of ["茶 店?x#y", "%2e%2e"]) {
    assert.equal((await w.tuner.getPolicy({ tenantId })).tenantId, tenantId);
  }
});

Deno.test("a wrong argument is named, for the operator in words and for the caller by its path", async () => {
  await using w = await tunerWorld();
  const error = await failure(
    w.tuner.validatePatch({ tenantId: true, patch: "[1]" }),
    "invalid_input",
  );
  assert.match(error.message, /the tenant, the policy version, the change/);
  assert.deepEqual(error.details.issues.map(({ path }) => path), [
    "tenantId",
    "basePolicyVersion",
    "patch",
  ]);
});

Deno.test("a patch past 1 MiB or 32 levels is refused at once", async () => {
  await using w = await tunerWorld();
  const nested = (levels) => JSON.parse(`${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`);
  for (const patch of [nested(33), nested(20_000), { a: "字".repeat(350_000) }]) {
    assert.match(
      (await failure(w.tuner.validatePatch(w.change(patch)), "invalid_input")).message,
      /1 MiB or 32 levels/,
    );
  }
  assert.deepEqual(w.ras.requests, []);
  assert.equal((await w.tuner.validatePatch(w.change(nested(32)))).valid, true);
});

Deno.test("objects and lists that arrive as JSON strings are decoded", async () => {
  await using w = await tunerWorld();
  const { patch, cases, ...rest } = w.evaluation();
  await w.tuner.submitEvaluatePolicyPatch({
    ...rest,
    patch: JSON.stringify(patch),
    cases: JSON.stringify(cases),
  });
  const { details } = await failure(w.tuner.updatePolicy(w.update()), "needs_confirmation");
  const toolActionApproval = JSON.stringify(details.approvalRequest.retryInput.toolActionApproval);
  await w.tuner.updatePolicy({ ...w.update(), toolActionApproval });
  assert.deepEqual(w.ras.writes().map(({ body }) => body.patch), [CHEERFUL]);
});

Deno.test("a missing or unusable variable is named, and no missing URL means the embedded authority", async () => {
  await using w = await tunerWorld();
  const wrong = {
    REPLY_AUTHORITY_URL: [
      undefined,
      " ",
      "ras.internal",
      "file:///etc",
      w.ras.url.replace("//", "//me:hunter2@"),
    ],
    REPLY_AUTHORITY_BEARER_TOKEN: [undefined, "hunter2\nx", "令牌hunter2"],
  };
  for (const [variable, values] of Object.entries(wrong)) {
    for (const value of values) {
      const tuner = w.tunerWith({ [variable]: value });
      const error = await failure(tuner.getPolicy(TEA), "configuration_error");
      assert.ok(error.message.includes(variable));
      assert.doesNotMatch(JSON.stringify([error, await tuner.diagnosticStatus()]), /hunter2/);
    }
  }
  assert.deepEqual(w.ras.requests, []);
});

Deno.test("a token that the service repeats reaches no result, error or file", async () => {
  await using w = await tunerWorld();
  w.ras.on(
    "evaluate",
    () => refusal(500, `bad header Bearer ${TOKEN} via https://proxy:hunter2@host`),
  );
  w.ras.bend("GET", (answer) => answer.warnings.push(`seen ${TOKEN}`));
  const shown = [await failure(w.evaluate(), "ras_error"), await w.tuner.getPolicy(TEA)];
  const all = JSON.stringify(shown) + filesUnder(w.s.dir).map((path) => readFileSync(path, "utf8"));
  assert.match(all, /bad header/);
  assert.ok(!all.includes(TOKEN) && !all.includes("hunter2"));
});

Deno.test("a dead, slow or garbled service gives an error that says which", async () => {
  await using w = await tunerWorld({}, { REPLY_AUTHORITY_TIMEOUT_MS: "2000" });
  for (
    const [answer, code, message] of [
      ["drop", "ras_unreachable", /connection broke/],
      ["hang", "ras_timeout", /within 2 s/],
      [{ body: "<html>" }, "ras_bad_answer", /unreadable/],
      [{ body: { policy: 1 } }, "ras_bad_answer", /unreadable/],
      [{ body: `"${"x".repeat(8 * 1024 * 1024)}"` }, "ras_bad_answer", /8 MiB/],
      [{ status: 502, body: "<html>Bad gateway</html>" }, "ras_error", /502/],
      [{ status: 302, headers: { location: "/health" }, body: "" }, "ras_redirect", /302/],
      [refusal(429, "slow down", { "retry-after": "17" }), "rate_limited", /in 17 s/],
      [refusal(429, "Rate limit exceeded, retry in 1 minute"), "rate_limited", /in 60 s/],
    ]
  ) {
    w.ras.on("GET", () => answer);
    const error = await failure(w.tuner.getPolicy(TEA), code);
    assert.match(error.message, message);
    assert.equal(error.details.requestId, w.ras.requests.at(-1).headers["x-request-id"]);
  }
  assert.deepEqual(w.ras.seen("health"), []);
});

Deno.test("unfamiliar values and fields are kept, and do not make a saved write look failed", async () => {
  await using w = await tunerWorld();
  const input = await w.approved();
  w.ras.policy.newModule = { level: 1 };
  w.ras.bend("PATCH", (answer) => Object.assign(answer, { source: "database", auditId: "a1" }));
  const { source, auditId } = await w.tuner.updatePolicy(input);
  assert.deepEqual([source, auditId], ["database", "a1"]);
  assert.deepEqual((await w.tuner.getPolicy(TEA)).policy.newModule, { level: 1 });
});

Deno.test("only the recruiter who was named is tried, and each failure reads as what it is", async () => {
  await using w = await tunerWorld({}, { REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME: "小林" });
  const preview = (recruiterUsername) =>
    w.tuner.previewPolicyEffect({ ...w.change(), recruiterUsername });
  await failure(preview("nobody"), "not_found");
  await failure(preview("老周"), "recruiter_mismatch");
  assert.deepEqual(w.ras.requests.map(({ body }) => body.username), ["nobody", "老周"]);
  for (
    const [status, code] of [[401, "unauthorized"], [403, "forbidden"], [409, "conflict"], [
      429,
      "rate_limited",
    ], [500, "ras_error"]]
  ) {
    w.ras.on("resolve-recruiter-binding", () => refusal(status));
    assert.equal((await failure(preview(), code)).details.status, status);
  }
  const unnamed = w.tunerWith({ REPLY_POLICY_TUNER_PREVIEW_RECRUITER_USERNAME: "" });
  await failure(unnamed.previewPolicyEffect(w.change()), "recruiter_required");
});

Deno.test("a recruiter's tenant is remembered only for the cache's time", async () => {
  await using w = await tunerWorld();
  const asked = [];
  for (w.skew of [0, 1000, 120_000]) {
    await w.tuner.resolveRecruiterBinding({ recruiterUsername: "小林" });
    asked.push(w.ras.seen("resolve-recruiter-binding").length);
  }
  assert.deepEqual(asked, [1, 1, 2]);
});

Deno.test("a missing judge scope is named by diagnostics and by the refused evaluation", async () => {
  await using w = await tunerWorld();
  w.ras.scopes.pop();
  const { ras: { authContext }, warnings } = await w.tuner.diagnosticStatus();
  assert.deepEqual([authContext.capabilities.canEvaluate, authContext.missingScopes], [true, [
    "reply-policy:judge",
  ]]);
  for (const message of [warnings[0], (await failure(w.evaluate(), "forbidden")).message]) {
    assert.match(message, /lack the right to use the quality judge\./);
  }
});

Deno.test("a 409 is a version conflict only where it can be nothing else", async () => {
  await using w = await tunerWorld();
  await failure(
    w.tuner.validatePatch({ ...w.change(), basePolicyVersion: "v0" }),
    "version_conflict",
  );
  w.ras.on("evaluate", () => refusal(409, "tenant data is syncing"));
  assert.match(
    (await failure(w.evaluate(), "conflict")).message,
    /not ready.*tenant data is syncing/,
  );
});

Deno.test("a token that may not validate still gets the real change to confirm", async () => {
  await using w = await tunerWorld();
  w.ras.on("validate-patch", () => refusal(403));
  assert.match((await w.asked()).details.summary, /Tone: calm → cheerful/);
});

Deno.test("diagnostics name the parts of the policy JSON that do nothing", async () => {
  await using w = await tunerWorld({
    aproval: "operator",
    tools: { reset: { policy: "deny" }, get_policy: { policy: "confirm" } },
  });
  assert.deepEqual(
    (await w.tuner.diagnosticStatus()).policyWarnings.map(({ message }) => message),
    [
      '"aproval" is ignored: did you mean "approval"?',
      '"reset" is ignored: did you mean "reset_policy"?',
      '"confirm" has no effect on get_policy, which writes no policy',
    ],
  );
});

Deno.test("a safeguard that is misspelt or names no Profile does not go unnoticed", async () => {
  await using misspelt = await tunerWorld({ overseerProfile: "hiring" });
  assert.match((await misspelt.evaluate()).evaluationSummaryMarkdown, /unknown.*overseerProfile/);
  await using missing = await tunerWorld({ overseeProfile: "hiring" });
  const [warning] = (await missing.tuner.diagnosticStatus()).policyWarnings;
  assert.match(warning.message, /^overseeProfile: there is no Profile "hiring"/);
});
