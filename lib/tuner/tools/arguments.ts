// The tools' arguments: the shared schemas, and how a call's input is read.
import { Buffer } from "node:buffer";
import { CountersignError } from "../../core/errors.ts";
import { clip } from "../../text/escape.ts";
import { deeperThan, isObject, parseJson } from "../../core/json.ts";
import * as z from "../../core/zod.ts";
import type { CaseFault } from "../cases.ts";
import { type Catalogue, wordFor } from "../text/catalogue.ts";
import type { Tool } from "./tool.ts";

const MAX_BYTES = 1024 * 1024;
const MAX_LEVELS = 32;
/** Characters that could take a tenant's id out of its one URL segment, or hide in a prompt. */
const UNSAFE_TENANT = /^\.+$|[/\\\p{Cc}\p{Cs}]/u;

export const filled = (): z.ZodString => z.string().min(1);
export const texts = (): z.ZodArray<z.ZodString> => z.array(z.string());
export const object = (): z.ZodObject<Record<never, never>, z.core.$loose> => z.looseObject({});

export function tenantId(): z.ZodString {
  return filled().refine(
    (id) => id.length <= 200 && !UNSAFE_TENANT.test(id),
    "must be one plain name of at most 200 characters, with no slash",
  );
}

export function change() {
  return { tenantId: tenantId(), basePolicyVersion: filled(), patch: object() };
}

export function writeRequest() {
  return {
    reason: filled().refine((reason) => reason.trim() !== "", "must not be blank"),
    toolActionApproval: z.object({ id: z.string().trim().min(1) }).optional(),
  };
}

export function caseIdentity() {
  return {
    caseId: filled(),
    role: z.enum(["primary", "regression"]),
    regressionScope: z.enum(["related", "general"]).optional(),
    tags: texts().optional(),
  };
}

export function conversation() {
  return { candidateMessage: filled(), conversationHistory: texts().optional() };
}

export function caseList<Case extends z.ZodType>(each: Case): z.ZodArray<Case> {
  return z.array(each).min(2).max(10);
}

function invalidInput(message: string, issues: { path: string; message: string }[]): Error {
  return new CountersignError("invalid", "invalid_input", message, { issues });
}

/** The error for cases that are well-formed and still cannot be evaluated. */
export function caseError(fault: CaseFault, text: Catalogue): Error {
  return invalidInput(text.caseFaults[fault], [{ path: "cases", message: fault }]);
}

/** Models often send an object or a list as a JSON string. */
function decoded(value: unknown, schema: z.ZodType): unknown {
  const inner = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  const structured = inner instanceof z.ZodObject || inner instanceof z.ZodArray;
  return structured && typeof value === "string" ? parseJson(value) ?? value : value;
}

/** A call's input as the tool takes it. Unknown arguments are dropped. Throws `invalid_input`. */
export function readInput<Input>(tool: Tool<Input>, given: unknown, text: Catalogue): Input {
  if (!isObject(given)) {
    throw invalidInput(text.errors.inputNotObject, [{ path: "", message: "must be an object" }]);
  }
  const schema = tool.input();
  const label = (name: PropertyKey): string =>
    wordFor(text.arguments, String(name)) ?? String(name);
  const entries = Object.entries(schema.shape).flatMap(([name, field]) => {
    const value = decoded(given[name], field);
    if (value === undefined || value === null) return [];
    if (deeperThan(value, MAX_LEVELS) || Buffer.byteLength(JSON.stringify(value)) > MAX_BYTES) {
      const issue = { path: name, message: "is over the limit of 1 MiB or 32 levels" };
      throw invalidInput(text.errors.inputTooLarge(label(name)), [issue]);
    }
    return [[name, value] as const];
  });
  const { data, error } = schema.safeParse(Object.fromEntries(entries));
  if (!error) return data;
  const issues = error.issues.slice(0, 20);
  throw invalidInput(
    text.errors.input([...new Set(issues.map(({ path }) => label(path[0] ?? "")))]),
    issues.map(({ path, message }) => ({ path: path.join("."), message: clip(message, 300) })),
  );
}
