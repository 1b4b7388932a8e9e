// The two files that operators write: a change, and a list of cases.
import { resolve } from "node:path";
import { CountersignError } from "../../core/errors.ts";
import { choice, fields, list, names, readFields, text } from "../../user_files/fields.ts";
import { isObject, type JsonObject } from "../../core/json.ts";
import { invalidFile, type Problem } from "../../user_files/problems.ts";
import { readUserFile } from "../../user_files/text_file.ts";
import { parse, type YamlFile } from "../../user_files/yaml.ts";
import * as z from "../../core/zod.ts";
import { CASES_PER_REQUEST, faultIn } from "../../tuner/cases.ts";
import type { CaseIdentity, Conversation } from "../../tuner/inputs.ts";
import { valueAt } from "../../tuner/policy_diff.ts";
import type { Catalogue } from "../../tuner/text/catalogue.ts";

/** A change as `tune` runs it. */
export interface ChangeFile {
  patch: JsonObject;
  reason: string;
  cases: (CaseIdentity & Conversation)[];
  /** What the operator should know before anything else. */
  notes: string[];
}

type TypedCase = Partial<CaseIdentity> & Conversation;

/** A case is just the candidate's message, or a mapping with more. */
const typedCase = z.preprocess(
  (value) => isObject(value) ? value : { candidateMessage: value },
  fields({
    candidateMessage: text(),
    conversationHistory: list(text()).optional(),
    caseId: text().optional(),
    role: choice(["primary", "regression"]).optional(),
    regressionScope: choice(["related", "general"]).optional(),
    tags: names(text()).optional(),
  }),
);

/** A Chinese input method's colon after a key, which YAML takes as part of the text. */
function wideColons(source: string, path: string, { terminal }: Catalogue): Problem[] {
  return source.split("\n").flatMap((line, at) =>
    /^\s*(- )?[a-z]\w*：/.test(line) ? { path, line: at + 1, message: terminal.wideColon } : []
  );
}

/** Reads a file with `read`. Its mistakes are told in the operator's language. */
async function readYaml<T>(
  path: string,
  cwd: string,
  words: Catalogue,
  read: (file: YamlFile) => T,
): Promise<T> {
  let source = "";
  try {
    source = await readUserFile(resolve(cwd, path), path, words.terminal.files);
    return read(parse(source, path, { words: words.terminal.files }));
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    const colons = wideColons(source, path, words);
    const { kind, code, message, details } = colons.length > 0 ? invalidFile(...colons) : error;
    throw new CountersignError(kind, code, `${words.terminal.badFile}\n${message}`, details);
  }
}

/** Gives cases their ids and roles. Unless the file says otherwise, the last is the regression. */
function completeCases(typed: readonly TypedCase[], { samples }: Catalogue): ChangeFile["cases"] {
  const isRegression = ({ role, regressionScope }: TypedCase): boolean =>
    role === "regression" || !!regressionScope;
  const last = typed.length > 1 && !typed.some(isRegression) ? typed.at(-1) : undefined;
  const cases = typed.map((each) => (
    { role: each === last || isRegression(each) ? "regression" : "primary", ...each } as const
  ));
  if (!cases.some(isRegression)) {
    cases.push({ candidateMessage: samples.place, role: "regression" });
  }
  return cases.map((each, at) => ({ caseId: `case-${at + 1}`, ...each }));
}

/** Cases for a patch that came with none: first, a question for each stage that it touches. */
export function stockCases(
  patch: JsonObject,
  words: Catalogue,
): Pick<ChangeFile, "cases" | "notes"> {
  const { stages: questions } = words.samples;
  const all = Object.keys(questions) as (keyof typeof questions)[];
  const touched = all.filter((stage) =>
    valueAt(patch, ["stageGoals", stage]) !== undefined ||
    (stage === "qualify_candidate" && "qualificationPolicy" in patch)
  );
  const asked = [...new Set([...touched, ...all])].slice(0, CASES_PER_REQUEST);
  const untested = touched.slice(CASES_PER_REQUEST).map((stage) => words.settings[stage]);
  return {
    cases: completeCases(asked.map((stage) => ({ candidateMessage: questions[stage] })), words),
    notes: untested.length > 0 ? [words.terminal.untested(untested)] : [],
  };
}

function changeIn(file: YamlFile, words: Catalogue): ChangeFile {
  const { patch, reason, cases: typed = [] } = readFields(
    file,
    fields({
      patch: z.custom<JsonObject>(
        (value) => isObject(value) && Object.keys(value).length > 0,
        words.terminal.noPatch,
      ),
      reason: text(),
      cases: list(typedCase).optional(),
    }),
  );
  if (typed.length === 0) return { patch, reason, ...stockCases(patch, words) };
  const cases = completeCases(typed, words);
  const fault = faultIn(cases);
  const message = cases.length > CASES_PER_REQUEST
    ? words.terminal.tooManyCases
    : fault && words.caseFaults[fault];
  if (message) throw invalidFile({ path: file.path, line: file.lineOf(["cases"]), message });
  return { patch, reason, cases, notes: [] };
}

function casesIn(file: YamlFile, words: Catalogue): Conversation[] {
  const some = list(typedCase).refine((cases) => cases.length > 0, words.terminal.noCases);
  if (Array.isArray(file.attrs)) return readFields(file, some);
  const ignored = z.unknown().optional();
  return readFields(file, fields({ cases: some, patch: ignored, reason: ignored })).cases;
}

/** Reads the file for `tune`. Throws `invalid_file`. */
export function readChangeFile(path: string, cwd: string, words: Catalogue): Promise<ChangeFile> {
  return readYaml(path, cwd, words, (file) => changeIn(file, words));
}

/** Reads a list of cases, alone or under `cases:` as in a change's file. Throws `invalid_file`. */
export function readCasesFile(
  path: string,
  cwd: string,
  words: Catalogue,
): Promise<Conversation[]> {
  return readYaml(path, cwd, words, (file) => casesIn(file, words));
}
