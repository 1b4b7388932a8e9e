// The service's answers. Only what the tuner relies on is required; everything else is kept.
import * as z from "../../base/zod.ts";

/** Builds a schema when it is first needed: a process mostly makes one call. */
function lazy<T>(build: () => T): () => T {
  let built: T | undefined;
  return () => built ??= build();
}

/** The service may say "nothing" with null. */
function maybe<T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | undefined>> {
  return schema.nullable().transform((value) => value ?? undefined).optional();
}

const object = () => z.record(z.string(), z.unknown());
const texts = () => z.array(z.string());
const count = () => z.int().min(0);
const diff = () =>
  z.array(z.looseObject({
    path: z.string(),
    before: z.unknown().optional(),
    after: z.unknown().optional(),
  }));
const draftOf = () => ({
  tenantId: z.string(),
  basePolicyVersion: z.string(),
  draftPolicyVersion: z.string(),
  warnings: texts().default([]),
  rehearsal: z.boolean().optional(),
  // The embedded authority's digest of all else that replies depend on: the facts and the model.
  replyBasis: z.string().optional().catch(undefined),
});

export const health = lazy(() => z.object({ status: z.string(), timestamp: maybe(z.string()) }));

export const authContext = lazy(() =>
  z.object({
    role: z.string(),
    clientId: z.string(),
    tenantIds: texts().nullable(),
    scopes: texts(),
  })
);

export const tenantList = lazy(() =>
  z.object({
    tenants: z.array(z.object({
      manifest: z.object({
        tenantId: z.string(),
        displayName: z.string(),
        bindings: z.object({ zhipin: z.array(z.object({ username: z.string() })) })
          .catch({ zhipin: [] }),
      }),
      hasLocalReplyPolicy: z.boolean(),
    })),
  })
);

export const binding = lazy(() =>
  z.object({ tenantId: z.string().min(1), recruiterBinding: z.object({ username: z.string() }) })
);

export const envelope = lazy(() =>
  z.looseObject({
    tenantId: z.string(),
    source: z.string(),
    policyVersion: z.string().min(1),
    policy: object(),
    warnings: texts().default([]),
  })
);

export const validatedPatch = lazy(() =>
  z.looseObject({ ...draftOf(), source: z.string(), policy: object(), diff: diff() })
);

export const preview = lazy(() => {
  const reply = z.object({
    suggestedReply: z.string(),
    stage: z.string(),
    confidence: maybe(z.number()),
  });
  return z.looseObject({ ...draftOf(), diff: diff(), base: reply, draft: reply });
});

export const evaluation = lazy(() => {
  const side = z.object({
    suggestedReply: z.string(),
    stage: z.string().optional().catch(undefined),
    gateViolations: maybe(texts()),
    // The embedded authority says this when it held the reply to the text of every hard rule.
    rulesChecked: z.boolean().optional().catch(undefined),
  });
  const issues = z.array(
    z.object({ code: z.string(), claim: maybe(z.string()), expected: maybe(z.string()) }),
  );
  const facts = z.object({ blockingIssues: issues, nonBlockingIssues: issues.default([]) });
  return z.looseObject({
    ...draftOf(),
    summary: z.looseObject({
      totalCases: count(),
      primaryCases: count(),
      regressionCases: count(),
      draftFailures: count(),
      regressionWarnings: count(),
      hardRecommendedForPublish: z.boolean(),
      factRecommendedForPublish: z.boolean(),
      judgeRecommendedForPublish: z.boolean(),
      recommendedForPublish: z.boolean(),
    }),
    // The embedded authority's fact check of the patch's own words.
    patchFacts: z.object({ blockingIssues: issues, checked: z.boolean() }).optional(),
    cases: z.array(z.object({
      caseId: z.string(),
      role: z.string(),
      base: side,
      draft: side,
      comparison: maybe(z.object({ draftIntroducedGateViolations: maybe(z.boolean()) })),
      factVerification: maybe(z.object({ base: facts, draft: facts })),
      judge: maybe(z.object({
        source: maybe(z.string()),
        winner: maybe(z.string()),
        recommendedForPublish: maybe(z.boolean()),
        rationale: maybe(z.string()),
        purposeMet: z.boolean().optional().catch(undefined),
        blockingIssues: maybe(z.array(z.unknown())),
      })),
    })),
  });
});

/** The type of an answer. */
export type Answer<Schema extends () => z.ZodType> = z.output<ReturnType<Schema>>;
export type EvaluationAnswer = Answer<typeof evaluation>;
export type CaseAnswer = EvaluationAnswer["cases"][number];
export type FactIssue = NonNullable<CaseAnswer["factVerification"]>["base"]["blockingIssues"][0];
