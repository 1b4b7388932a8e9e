import { type JsonObject, sameJson } from "../../base/json.ts";
import type { BuiltCase, EvaluationRequest, PolicyChange } from "./inputs.ts";
import type { SavedPolicy } from "./outputs.ts";
import type { Catalogue } from "../locales/catalogue.ts";
import * as answers from "./answers.ts";
import type { Answer, EvaluationAnswer } from "./answers.ts";
import { type Connection, type Exchange, exchange } from "./transport.ts";

type Options = Partial<Pick<Exchange<unknown>, "timeoutMs" | "onRateLimit">>;
type Base = Omit<PolicyChange, "patch">;

function policyRoute(tenantId: string, verb = ""): string {
  return `tenants/${encodeURIComponent(tenantId)}/reply-policy${verb}`;
}

/** Names the first of `asked`'s fields that `answer` has another value for. */
function differing<T extends object>(asked: T, answer: T): string | undefined {
  return (Object.keys(asked) as (keyof T & string)[]).find((key) => asked[key] !== answer[key]);
}

function rollCall(cases: readonly { caseId: string; role: string }[]): string[] {
  return cases.map(({ caseId, role }) => `${role} ${caseId}`).sort();
}

/** The routes of the Reply Authority Service, for one call of a tool. Nothing is retried here. */
export class RasClient {
  readonly #connection: Connection;
  readonly #text: Catalogue;
  readonly #defaults: { timeoutMs: number; signal?: AbortSignal };

  constructor(
    connection: Connection,
    text: Catalogue,
    defaults: { timeoutMs: number; signal?: AbortSignal },
  ) {
    this.#connection = connection;
    this.#text = text;
    this.#defaults = defaults;
  }

  health(options: Options): Promise<Answer<typeof answers.health>> {
    const schema = answers.health();
    return this.#send({ operation: "health", method: "GET", route: "health", schema, ...options });
  }

  authContext(options?: Options): Promise<Answer<typeof answers.authContext>> {
    const [route, schema] = ["auth/context", answers.authContext()];
    return this.#send({ operation: "account", method: "GET", route, schema, ...options });
  }

  tenants(options?: Options): Promise<Answer<typeof answers.tenantList>> {
    const [route, schema] = ["admin/tenants", answers.tenantList()];
    return this.#send({ operation: "account", method: "GET", route, schema, ...options });
  }

  binding(username: string): Promise<Answer<typeof answers.binding>> {
    return this.#send({
      operation: "binding",
      method: "POST",
      route: "resolve-recruiter-binding",
      body: { platform: "zhipin", username },
      schema: answers.binding(),
      mismatch: (answer) => differing({ username }, answer.recruiterBinding),
    });
  }

  policy(tenantId: string, options?: Options): Promise<SavedPolicy> {
    return this.#envelope(tenantId, { operation: "read", method: "GET", ...options });
  }

  validatePolicy(tenantId: string, policy: JsonObject): Promise<SavedPolicy> {
    const route = policyRoute(tenantId, ":validate");
    return this.#envelope(tenantId, {
      operation: "validate",
      method: "POST",
      route,
      body: { policy },
    });
  }

  validatePatch(
    { tenantId, basePolicyVersion, patch, hypothesis }: PolicyChange & { hypothesis?: string },
  ): Promise<Answer<typeof answers.validatedPatch>> {
    return this.#send({
      operation: "validate",
      method: "POST",
      route: policyRoute(tenantId, ":validate-patch"),
      body: { basePolicyVersion, patch, hypothesis },
      schema: answers.validatedPatch(),
      mismatch: (answer) => differing<Base>({ tenantId, basePolicyVersion }, answer),
    });
  }

  preview(
    { tenantId, basePolicyVersion, patch }: PolicyChange,
    input: BuiltCase["input"],
  ): Promise<Answer<typeof answers.preview>> {
    return this.#send({
      operation: "preview",
      method: "POST",
      route: policyRoute(tenantId, ":preview"),
      body: { basePolicyVersion, patch, input },
      schema: answers.preview(),
      mismatch: (answer) => differing<Base>({ tenantId, basePolicyVersion }, answer),
    });
  }

  /** The answer holds exactly one result for each case that was sent. */
  evaluate(
    { tenantId, basePolicyVersion, patch, cases, purpose }: EvaluationRequest,
    { judged = true, ...options }: Options & { judged?: boolean },
  ): Promise<EvaluationAnswer> {
    const sent = cases.map(({ caseId, role, tags, input }) => ({ caseId, role, tags, input }));
    return this.#send({
      operation: "evaluate",
      method: "POST",
      route: policyRoute(tenantId, ":evaluate"),
      body: { basePolicyVersion, patch, cases: sent, judge: { enabled: judged }, purpose },
      schema: answers.evaluation(),
      mismatch(answer) {
        const sameCount = answer.summary.totalCases === sent.length;
        const sameCases = sameCount && sameJson(rollCall(sent), rollCall(answer.cases));
        return sameCases ? differing<Base>({ tenantId, basePolicyVersion }, answer) : "cases";
      },
      ...options,
    });
  }

  /** Saves a patch or, with none, resets. It cannot be cancelled: its outcome would be lost. */
  write(
    { tenantId, basePolicyVersion, reason, patch }: Base & { reason: string; patch?: JsonObject },
  ): Promise<SavedPolicy> {
    return this.#envelope(tenantId, {
      operation: "write",
      method: patch ? "PATCH" : "DELETE",
      body: { basePolicyVersion, reason, patch },
      signal: undefined,
    });
  }

  #envelope(
    tenantId: string,
    request: Pick<Exchange<SavedPolicy>, "operation" | "method"> & Partial<Exchange<SavedPolicy>>,
  ): Promise<SavedPolicy> {
    return this.#send<SavedPolicy>({
      route: policyRoute(tenantId),
      schema: answers.envelope(),
      mismatch: (answer) => differing<{ tenantId: string }>({ tenantId }, answer),
      ...request,
    });
  }

  #send<T>(request: Omit<Exchange<T>, "timeoutMs"> & Options): Promise<T> {
    return exchange(this.#connection, this.#text, { ...this.#defaults, ...request });
  }
}
