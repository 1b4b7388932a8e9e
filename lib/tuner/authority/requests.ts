// What each route accepts. Unknown members of a request are ignored; those of a policy are not.
import { isUtf8 } from "node:buffer";
import { isObject, parseJson } from "../../base/json.ts";
import { bytesUpTo } from "../../base/streams.ts";
import { Rejection } from "./rejection.ts";
import * as s from "./shape.ts";

/** Room for a patch at its limit, and the cases that go with it. */
const MAX_BODY_BYTES = 2 * 1024 * 1024;
const MAX_CASES = 10;
const open = { open: true };

/** The name of the judge's rubric. Any change to what it weighs needs a new name. */
export const RUBRIC_VERSION = "reply-quality-v1";

export const binding = s.group({ platform: s.oneOf("zhipin"), username: s.filledText }, open);

const input = s.group({
  candidateMessage: s.filledText,
  conversationHistory: s.orElse(s.listOf(s.anyText), []),
  industryVoiceId: s.optional(s.anyText),
  target: s.group({
    platform: s.oneOf("zhipin"),
    tenantId: s.filledText,
    recruiterBinding: binding,
    conversationId: s.filledText,
    candidateId: s.filledText,
  }, open),
}, open);

const oneCase = s.group(
  { caseId: s.filledText, role: s.oneOf("primary", "regression"), input },
  open,
);

const cases: s.Shape<Case[]> = (value, path, complain) => {
  const all = s.listOf(oneCase, { filled: true, max: MAX_CASES })(value, path, complain);
  const ids = all.map((each) => each?.caseId).filter(Boolean);
  if (new Set(ids).size < ids.length) complain((t) => t.repeated(`${path}.caseId`));
  return all;
};

const judge = s.group({
  enabled: s.orElse(s.flag, false),
  mode: s.optional(s.oneOf("pairwise")),
  rubricVersion: s.optional(s.oneOf(RUBRIC_VERSION)),
}, open);

const draft = { basePolicyVersion: s.filledText, patch: s.anyGroup };
const write = { basePolicyVersion: s.filledText, reason: s.filledText };

export const validate = s.group({ policy: s.anyGroup }, open);
export const validatePatch = s.group(draft, open);
export const preview = s.group({ ...draft, input }, open);
export const evaluate = s.group(
  { ...draft, cases, judge: s.orElse(judge, {}), purpose: s.optional(s.filledText) },
  open,
);
export const update = s.group({ ...write, patch: s.anyGroup }, open);
export const replace = s.group({ ...write, policy: s.anyGroup }, open);
export const reset = s.group(write, open);

export type Input = s.Shaped<typeof input>;
export type Case = s.Shaped<typeof oneCase>;

/** The request's JSON body in the given shape. Throws a 400. */
export async function bodyOf<T>(request: Request, shape: s.Shape<T>): Promise<T> {
  const bytes = await bytesUpTo(request.body, MAX_BODY_BYTES);
  if (!bytes) throw new Rejection(400, (t) => t.tooLarge);
  const value = isUtf8(bytes) && parseJson(new TextDecoder().decode(bytes));
  if (!isObject(value)) throw new Rejection(400, (t) => t.badBody);
  return s.checked(shape, value);
}
