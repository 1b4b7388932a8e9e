// A remote Reply Authority Service on loopback, whose answers a test can bend.
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { diffOf, merged } from "../../lib/tuner/policy/policy_diff.ts";

export const TOKEN = "tok-4f1c9a77e0b2d6";

export function startingPolicy() {
  const stage = (goal, next) => (
    {
      primaryGoal: goal,
      successCriteria: ["replied"],
      ctaStrategy: next,
      disallowedActions: ["pressure", "haggling"],
    }
  );
  return {
    persona: { tone: "calm", length: "short", professionalIdentity: "tea shop recruiter" },
    stageGoals: {
      job_consultation: stage("answer", "offer a visit"),
      trust_building: stage("greet", "ask about the district"),
    },
    industryVoices: { "tea.v2": { name: "Tea", tabooPhrases: ["easy money"] } },
    defaultIndustryVoiceId: "tea.v2",
    hardConstraints: {
      rules: ["no made-up pay", "no job guarantee", "no ID numbers"]
        .map((rule, at) => ({ id: `r${at}`, rule, severity: "high" })),
    },
    factGate: {
      mode: "strict",
      verifiableClaimTypes: ["salary", "schedule"],
      fallbackBehavior: "handoff",
      forbiddenWhenMissingFacts: ["bonuses"],
    },
    qualificationPolicy: { age: { enabled: true, redirectPriority: "low" } },
    outputGuards: {
      maxQuestionsByMode: { minimal: 1, focused: 2 },
      blockFirstTurnSpecificFacts: true,
    },
  };
}

export const refusal = (status, message = "no", headers = {}) => (
  { status, headers, body: { statusCode: status, message } }
);

/** Marks one case of an evaluation's answer, and its summary, with a false claim. */
export function falseClaim(answer, at = 0, sides = ["draft"]) {
  for (const side of sides) {
    answer.cases[at].factVerification[side].blockingIssues
      .push({ code: "contradicted_salary", claim: "90 an hour", expected: "25 an hour" });
  }
  Object.assign(answer.summary, { factRecommendedForPublish: false, recommendedForPublish: false });
}

/** An evaluation's answer with nothing wrong in it. */
export function cleanAnswer(cases, before = "calm", after = "cheerful") {
  const side = (tone, { candidateMessage }, caseId) => (
    {
      suggestedReply: `(${tone}) ${candidateMessage}`,
      // A case that was added for a stage enters it.
      stage: /^stage-(.+)/.exec(caseId)?.[1] ?? "job_consultation",
      gateViolations: [],
    }
  );
  const noIssues = () => ({ blockingIssues: [], nonBlockingIssues: [] });
  const primaryCases = cases.filter(({ role }) => role === "primary").length;
  return {
    summary: {
      totalCases: cases.length,
      primaryCases,
      regressionCases: cases.length - primaryCases,
      draftFailures: 0,
      regressionWarnings: 0,
      hardRecommendedForPublish: true,
      factRecommendedForPublish: true,
      judgeRecommendedForPublish: true,
      recommendedForPublish: true,
    },
    cases: cases.map(({ caseId, role, input }) => ({
      caseId,
      role,
      base: side(before, input, caseId),
      draft: side(after, input, caseId),
      comparison: { draftIntroducedGateViolations: false },
      factVerification: { base: noIssues(), draft: noIssues() },
      judge: { source: "llm", winner: "draft", recommendedForPublish: true, rationale: "warmer" },
    })),
  };
}

/**
 * `on(route, script)` replaces a route's answer: the script gets `(request, usual)` and returns
 * `{status, body, headers}`, "hang" or "drop". `bend(route, edit)` edits the usual body.
 */
export async function startRas() {
  const scripts = new Map();
  const ras = {
    requests: [],
    policy: startingPolicy(),
    revision: 1,
    scopes: ["read", "validate", "preview", "write", "judge"],
    recruiters: { "小林": "tea", "老周": "noodles" },
    version: () => `v${ras.revision}`,
    seen: (route) => ras.requests.filter((request) => request.route === route),
    writes: () => ras.requests.filter(({ route }) => route === "PATCH" || route === "DELETE"),
    on: (route, script) => void scripts.set(route, script),
    bend: (route, edit) =>
      ras.on(route, (request, usual) => {
        const answer = usual();
        edit(answer.body, request);
        return answer;
      }),
  };

  function usual({ route, tenantId, body, headers }) {
    if (route === "health") return { body: { status: "ok", timestamp: "2030-01-01T00:00:00Z" } };
    if (headers.authorization !== `Bearer ${TOKEN}`) return refusal(401);
    if (route === "auth/context") {
      const scopes = ras.scopes.map((scope) => `reply-policy:${scope}`);
      return { body: { role: "client", clientId: "tests", tenantIds: ["tea"], scopes } };
    }
    if (route === "admin/tenants") return refusal(403);
    if (route === "resolve-recruiter-binding") {
      const bound = ras.recruiters[body.username];
      return bound ? { body: { tenantId: bound, recruiterBinding: body } } : refusal(404);
    }
    const common = { tenantId, source: "tenant-file", warnings: [] };
    const envelope = (policy) => ({
      body: { ...common, policyVersion: ras.version(), policy: structuredClone(policy) },
    });
    if (route === "GET" || route === "validate") return envelope(body?.policy ?? ras.policy);
    if (body.basePolicyVersion !== ras.version()) return refusal(409, "stale");
    const policy = body.patch ? merged(ras.policy, body.patch) : startingPolicy();
    if (route === "PATCH" || route === "DELETE") {
      Object.assign(ras, { policy, revision: ras.revision + 1 });
      return envelope(policy);
    }
    const head = { ...common, basePolicyVersion: ras.version(), draftPolicyVersion: "draft" };
    const diff = diffOf(ras.policy, policy);
    if (route === "validate-patch") return { body: { ...head, policy, diff } };
    const answer = cleanAnswer(body.cases ?? [body], ras.policy.persona.tone, policy.persona.tone);
    if (route === "preview") {
      return { body: { ...head, diff, base: answer.cases[0].base, draft: answer.cases[0].draft } };
    }
    return ras.scopes.includes("judge") ? { body: { ...head, ...answer } } : refusal(403);
  }

  const server = createServer(async (incoming, response) => {
    const { url, method, headers } = incoming;
    const raw = await readText(incoming).catch(() => "");
    const [, tenant, verb] = /^\/tenants\/([^/]+)\/reply-policy(?::(.+))?$/.exec(url) ?? [];
    const request = {
      url,
      headers,
      route: tenant ? verb ?? method : url.slice(1),
      tenantId: tenant && decodeURIComponent(tenant),
      body: raw ? JSON.parse(raw) : undefined,
    };
    ras.requests.push(request);
    const answer = await scripts.get(request.route)?.(request, () => usual(request)) ??
      usual(request);
    if (answer === "drop") response.destroy();
    else if (answer !== "hang") {
      response.writeHead(answer.status ?? 200, answer.headers);
      response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return Object.assign(ras, {
    url: `http://127.0.0.1:${server.address().port}`,
    close,
    [Symbol.asyncDispose]: close,
  });
}
