// Reads a call's input as models and command lines really send it.
import { Buffer } from "node:buffer";
import { deeperThan, isObject, type JsonObject, parseJson } from "../../base/json.ts";
import * as z from "../../base/zod.ts";
import { clip } from "../../base/text/escape.ts";
import { type Catalogue, wordFor } from "../locales/catalogue.ts";
import { checkTenantId, invalidInput } from "./arguments.ts";
import type { Tool } from "./tool.ts";

const MAX_BYTES = 1024 * 1024;
const MAX_LEVELS = 32;
const MAX_NAMED = 20;

/** Fields of our own results. Callers pass a result on whole, which is no mistake. */
const RESULT_FIELDS = new Set([
  "tenantId",
  "basePolicyVersion",
  "draftPolicyVersion",
  "baseConfidence",
  "draftConfidence",
  "policyComparisonMarkdown",
  "replyComparisonMarkdown",
  "rehearsal",
  "source",
  "valid",
  "warnings",
]);

/** An object's fields, each decoded. A null is a field left out. Unknown ones go into `unknown`. */
function decodedFields(
  given: JsonObject,
  shape: Record<string, z.ZodType>,
  unknown: Set<string>,
): JsonObject {
  const fields: JsonObject = {};
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || value === null) continue;
    if (Object.hasOwn(shape, name)) fields[name] = decoded(value, shape[name]!, unknown);
    else if (!RESULT_FIELDS.has(name)) unknown.add(clip(name, 60));
  }
  return fields;
}

/** A value in the type that its schema wants, where only the spelling differs. */
function decoded(given: unknown, schema: z.ZodType, unknown: Set<string>): unknown {
  const wanted = schema instanceof z.ZodOptional ? schema.unwrap() : schema;
  if (wanted instanceof z.ZodString) return Number.isSafeInteger(given) ? String(given) : given;
  if (wanted instanceof z.ZodNumber) {
    return typeof given === "string" && /^\s*\d+\s*$/.test(given) ? Number(given) : given;
  }
  if (!(wanted instanceof z.ZodObject || wanted instanceof z.ZodArray)) return given;

  // Models often send an object or a list as a JSON string.
  const value = typeof given === "string" ? parseJson(given) ?? given : given;
  if (wanted instanceof z.ZodArray) {
    const item = wanted.element as z.ZodType;
    return Array.isArray(value) ? value.map((each) => decoded(each, item, unknown)) : value;
  }
  // A patch or a policy has no fields of ours, and a null in it means something.
  const isFreeForm = Object.keys(wanted.shape).length === 0;
  return isObject(value) && !isFreeForm ? decodedFields(value, wanted.shape, unknown) : value;
}

function isTooLarge(value: unknown): boolean {
  return deeperThan(value, MAX_LEVELS) || Buffer.byteLength(JSON.stringify(value)) > MAX_BYTES;
}

/** A call's input as the tool takes it, and a warning of what was left out. Throws `invalid_input`. */
export function readInput<Input>(
  tool: Tool<Input>,
  sent: unknown,
  text: Catalogue,
): { input: Input; warnings: string[] } {
  const given = typeof sent === "string" ? parseJson(sent) : sent ?? {};
  if (!isObject(given)) {
    throw invalidInput(text.errors.inputNotObject, [{ path: "", message: "must be an object" }]);
  }
  const schema = tool.input();
  const label = (name: PropertyKey): string =>
    wordFor(text.arguments, String(name)) ?? String(name);
  const unknown = new Set<string>();
  const fields = decodedFields(given, schema.shape, unknown);
  const large = Object.keys(fields).find((name) => isTooLarge(fields[name]));
  if (large) {
    const issue = { path: large, message: "is over the limit of 1 MiB or 32 levels" };
    throw invalidInput(text.errors.inputTooLarge(label(large)), [issue]);
  }
  if (typeof fields.tenantId === "string") checkTenantId(fields.tenantId, text);

  const ignored = [...unknown].slice(0, MAX_NAMED);
  const warnings = ignored.length > 0 ? [text.errors.unknownArguments(ignored)] : [];
  const { data, error } = schema.safeParse(fields);
  if (!error) return { input: data, warnings };
  const issues = error.issues.slice(0, MAX_NAMED);
  const labels = [...new Set(issues.map(({ path }) => label(path[0] ?? "")))];
  throw invalidInput(
    text.sentences([text.errors.input(labels), ...warnings]),
    issues.map(({ path, message }) => ({ path: path.join("."), message: clip(message, 300) })),
  );
}
