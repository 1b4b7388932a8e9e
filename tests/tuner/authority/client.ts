// A caller of the embedded authority, as the tuner is one.
import { embeddedAuthority } from "../../../lib/app/authority.ts";
import { memoryStore } from "../../../lib/store/memory.ts";

export const ENGLISH = { REPLY_POLICY_TUNER_LOCALE: "en" };

export function inputFor(
  candidateMessage,
  { tenantId = "demo", username = "demo-recruiter", ...rest } = {},
) {
  const recruiterBinding = { platform: "zhipin", username };
  const target = {
    platform: "zhipin",
    tenantId,
    recruiterBinding,
    conversationId: "c",
    candidateId: "c",
  };
  return { candidateMessage, target, ...rest };
}

/** Options are the authority's own, plus the `tenantId` and `username` to act as. */
export function client({ tenantId = "demo", username = "demo-recruiter", ...options } = {}) {
  const handler = embeddedAuthority({ env: {}, store: memoryStore(), ...options });
  const route = `/tenants/${tenantId}/reply-policy`;
  async function call(method, path, body, init = {}) {
    const response = await handler(
      new Request(`http://authority.invalid${path}`, {
        method,
        headers: { authorization: "Bearer any" },
        body: body && JSON.stringify(body),
        ...init,
      }),
    );
    return { http: response.status, ...await response.json() };
  }
  const read = () => call("GET", route);
  const onBase = async (method, action, body, init) =>
    call(
      method,
      route + action,
      { basePolicyVersion: (await read()).policyVersion, ...body },
      init,
    );
  const input = (message, rest) => inputFor(message, { tenantId, username, ...rest });
  return {
    route,
    call,
    read,
    onBase,
    validate: (patch) => onBase("POST", ":validate-patch", { patch }),
    save: (patch, body) => onBase("PATCH", "", { patch, reason: "test", ...body }),
    preview: (patch, message, rest) =>
      onBase("POST", ":preview", { patch, input: input(message, rest) }),
    /** The first message is the primary case, and the others are regressions. */
    evaluate(patch, messages, init) {
      const cases = messages.map((message, index) => (
        { caseId: `case-${index}`, role: index ? "regression" : "primary", input: input(message) }
      ));
      return onBase("POST", ":evaluate", { patch, cases, judge: { enabled: true } }, init);
    },
  };
}
